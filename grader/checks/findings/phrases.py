"""Short phrases that several findings use."""

from grader.experiments.evidence import KernelRun
from grader.records import Shape
from grader.wording import sentence


def size_words(shape: Shape) -> str:
    """Returns "16 x 16", or "(19 x 50)(50 x 70)"."""
    return sentence("criteria.size", rows=shape[0], inner=shape[1], cols=shape[2])


def outcome_words(run: KernelRun | None, failed_to_build: bool = False) -> str:
    """Returns a few words on how a run went, such as "3 cells wrong, goes out of bounds"."""
    return sentence("criteria.outcome", run=run, failed_to_build=failed_to_build)
