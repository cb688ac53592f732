"""What the button "Step through it" under a finding asks of `stepping/`."""

from collections.abc import Iterable

import msgspec
from msgspec import Struct

from grader.records import Place
from grader.result import Finding

IN_HOST_CODE = "host"  # which has no steps, but decides what the kernel is given
# The faults that stepping through a kernel can show, each with the code that it has there.
_FAULTS = {
    **{code: code for code in ("out-of-bounds", "uninitialized-read", "race", "divergent-barrier", "unwritten-output")},
    **{code: code for code in ("crash", "never-finishes", "host-pointer-on-device")},
    **dict.fromkeys(("transposed-result", "transposed-operand", "swapped-operands", "missing-terms"), "wrong-result"),
    **dict.fromkeys(("wrong-result", "size-dependent"), "wrong-result"),
    **dict.fromkeys(("bad-launch", "bad-copy", "missing-copy", "bad-allocation"), IN_HOST_CODE),
}
_ADVICE = ("threads-unused", "no-reuse", "uncoalesced", "bank-conflict", "divergence")
_MOST_CHARACTERS = 1000


class StepLink(Struct, frozen=True):
    """A finding of a check, as far as it decides where the steps open."""

    code: str  # that the fault has in the steps; empty for advice
    title: str
    message: str  # which names the size at which it showed
    place: Place | None  # the line to change
    seen_at: Place | None = None
    has_company: bool = False  # the check found faults on other lines too
    part: str = ""


def can_step_to(finding: Finding) -> bool:
    """Returns whether the steps have anything to show of this finding."""
    return finding.code in _FAULTS or finding.code in _ADVICE


def step_link(finding: Finding, findings: Iterable[Finding]) -> str:
    """Returns the link of one of a check's findings as JSON, or "" if it has none."""
    if not can_step_to(finding):
        return ""
    faults = (each for each in findings if each.severity != "note" and each.code in _FAULTS)
    place = Place(finding.file, finding.line) if finding.file and finding.line else None
    link = StepLink(
        code=_FAULTS.get(finding.code, ""),
        title=finding.title[:_MOST_CHARACTERS],
        message=finding.message[:_MOST_CHARACTERS],
        place=place,
        seen_at=finding.seen_at,
        has_company=any(
            (each.file, each.line) != (place.file, place.line) if place else each != finding for each in faults
        ),
        part=next(iter(finding.parts), ""),
    )
    return msgspec.json.encode(link).decode()
