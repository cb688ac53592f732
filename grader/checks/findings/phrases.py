"""Short phrases that several findings use."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.experiments.evidence import KernelRun
from grader.records import Shape
from grader.result import Finding
from grader.wording import sentence


def size_words(shape: Shape) -> str:
    """Returns "16 x 16", or "(19 x 50)(50 x 70)". It is empty for the shape of zeros, which stands for one unknown."""
    return sentence("criteria.size", rows=shape[0], inner=shape[1], cols=shape[2]) if any(shape) else ""


def outcome_words(run: KernelRun | None, failed_to_build: bool = False) -> str:
    """Returns a few words on how a run went, such as "3 cells wrong, goes out of bounds"."""
    return sentence("criteria.outcome", run=run, failed_to_build=failed_to_build)


def at_size(found: Finding, shape: Shape, after: Sequence[Shape] = ()) -> Finding:
    """Returns a finding whose message says at which size it was seen."""
    if size_words(shape) in found.message:
        return found
    return replace(found, message=sentence("sizes.with-size", at=when_words(shape, after), message=found.message))


def when_words(shape: Shape, after: Sequence[Shape]) -> str:
    """Returns "At 64 x 64", with any calls that came before."""
    return sentence("sizes.at", size=size_words(shape), after=[size_words(each) for each in after])
