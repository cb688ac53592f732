"""The few turns of phrase, and the order of findings, that pages and the terminal share."""

from collections.abc import Iterable

from grader.result import SEVERITIES, Finding

_ABOUT_THE_UPLOAD = ("bad-upload", "missing-file")


def points(value: float) -> str:
    return f"{round(value, 2) + 0:.10g}"  # adding 0 turns -0.0 into 0.0


def counted(count: float, noun: str) -> str:
    return f"{round(count, 2):,.10g} {noun}{'' if count == 1 else 's'}"


def clipped(text: str, characters: int) -> str:
    if len(text) <= characters:
        return text
    return f"{text[:characters]} [{counted(len(text) - characters, 'more character')} cut]"


def capitalised(title: str) -> str:
    """Leaves alone a title that starts with a name from the code, such as cudaFree or matrixmul.cu."""
    first_word = title.partition(" ")[0]
    return title[0].upper() + title[1:] if first_word.isalpha() and first_word.islower() else title


def cost_of(finding: Finding) -> float:
    return sum(cost.points for cost in finding.costs)


def title_of(finding: Finding) -> str:
    return finding.title or finding.code.replace("-", " ")


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    """An error in the upload itself leads, since the other errors may only follow from it."""

    def rank(finding: Finding) -> tuple[int, bool, float]:
        leads = finding.severity == "error" and finding.code in _ABOUT_THE_UPLOAD
        return SEVERITIES.index(finding.severity), not leads, -cost_of(finding)

    return sorted(findings, key=rank)
