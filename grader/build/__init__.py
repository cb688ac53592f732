"""Builds a submission: a host side with g++ and a device side with NVRTC, each an artefact or diagnostics."""

from grader.build.nvrtc import compile_trusted

__all__ = ["compile_trusted"]
