"""Pure functions from evidence to points and findings."""

from grader.checks.program import run_findings

__all__ = ["run_findings"]
