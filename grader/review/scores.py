"""Reads a typed score and its comment. Whatever could be read in two ways is refused, with the reason."""

import re
from collections.abc import Sequence

from msgspec import Struct

from grader.classroom.typed import NUMBER, parse_number
from grader.errors import UsageError
from grader.result import Criterion
from grader.totals import rounded

_SCORE = re.compile(
    rf"""(?P<number>{NUMBER})
         (?P<half>\ ?½ | \ 1/2(?=$|[:,;]))?
         (?:\ *(?:/|out\ of)\ *(?P<out_of>{NUMBER}))?
         (?:\ *(?:points?|pts?)\.?(?=$|[:,;]))?
         (?=$|[\s:,;]|\.(?!\d))\s*""",
    re.VERBOSE | re.IGNORECASE,
)
_SEPARATOR = re.compile(r"^[,;.\-–—]+(?:\s+|$)")
# A comment that starts like this may be more of the score, as in "7 and a half" or "12 or 13".
_MORE_OF_THE_SCORE = re.compile(
    r"[^\w\"'“‘(]*[\d¼½¾%] | (and\ )?(a\ |one\ )?(half|quarter)\b | (out|per\ ?cent)\b"
    r"| (and|or|to|of|plus|minus|point|less|x)\W*\d | (points?\ |pts?\ )?off\W*$",
    re.VERBOSE | re.IGNORECASE,
)
_ENDS_IN_A_NUMBER = re.compile(r"[\d½]\W*(points?|pts?)?\W*$", re.IGNORECASE)
_USE_A_COLON = "If the rest is all comment, put a colon before it."


class UnclearScore(UsageError):
    """What was typed is no score, or could be read in more than one way."""


class TypedScores(Struct, frozen=True):
    """A score for each criterion of an item, and the comment that they share."""

    scores: dict[str, float]
    comment: str | None = None  # None if there is none, and empty after a bare colon, which erases an earlier one
    accepts: bool = False  # these are the scores that were shown


def read_scores(typed: str, criteria: Sequence[Criterion]) -> TypedScores:
    """Reads `a` (accept), `f` (full marks), a total, or a score for each criterion, and then any comment."""
    typed = typed.strip()
    if letter := re.match(r"[af](?=$|[\s:,;])\s*", typed, re.IGNORECASE):
        accepts = letter[0][0].lower() == "a"
        scores = {criterion.id: criterion.score if accepts else criterion.max_score for criterion in criteria}
        return TypedScores(scores, _comment_after_letter(typed[letter.end() :], accepts), accepts)
    matches, rest = _leading_scores(typed, len(criteria))
    if len(matches) == len(criteria):
        scores = {c.id: _points(match, c.max_score) for c, match in zip(criteria, matches, strict=True)}
    elif len(matches) == 1:
        scores = _shared_out(_points(matches[0], round(sum(c.max_score for c in criteria), 6)), criteria)
    else:
        raise UnclearScore(f"Give one total, or {len(criteria)} scores: for {', '.join(c.id for c in criteria)}.")
    return TypedScores(scores, _comment_after_number(rest))


def read_points_off(typed: str, max_score: float) -> tuple[float, str]:
    """Reads the points and the comment of a penalty or a deduction. A minus sign in front changes nothing."""
    (match,), rest = _leading_scores(typed.strip().lstrip("-−"), 1)
    return _points(match, max_score), _comment_after_number(rest) or ""


def read_adjustment(typed: str, max_score: float) -> tuple[float, str, str]:
    """Reads the signed points, the name and the reason of a bonus or a penalty."""
    match = re.fullmatch(rf"([-+−]?) ?({NUMBER})\s+([^:]*[^:\s])\s*(?::(.*))?", typed.strip(), re.DOTALL)
    points = read_points_off(match[2], max_score)[0] if match else 0
    if not match or (points and not (match[1] and (match[4] or "").strip())):
        raise UnclearScore("Type + or - and the points, a name, a colon and the reason, as in: +5 Bonus: Found a bug.")
    return points if match[1] == "+" else -points, match[3], (match[4] or "").strip()


def _leading_scores(typed: str, most: int) -> tuple[list[re.Match[str]], str]:
    """Returns the scores that the text starts with, and the rest of it."""
    matches: list[re.Match[str]] = []
    while len(matches) < most and (match := _SCORE.match(typed)):
        matches.append(match)
        typed = typed[match.end() :]
    if not matches:
        raise UnclearScore("Start with a number, as in: 7.5 Slip in the last step.")
    return matches, typed


def _points(match: re.Match[str], max_score: float) -> float:
    points = (parse_number(match["number"]) or 0) + (0.5 if match["half"] else 0)
    if match["out_of"] and parse_number(match["out_of"]) != max_score:
        raise UnclearScore(f"This is out of {max_score:g}, not {match['out_of']}.")
    if not 0 <= points <= max_score or match["number"].startswith("-"):
        raise UnclearScore(f"The points must be from 0 to {max_score:g}.")
    if points not in (rounded(points), max_score):
        raise UnclearScore(f"Points go in tenths. The nearest to {points:g} is {rounded(points):g}.")
    return points


def _comment_after_number(rest: str) -> str | None:
    if rest.startswith(":") and not rest[1:2].isdigit():
        return rest[1:].strip()
    comment = _SEPARATOR.sub("", rest)
    if _MORE_OF_THE_SCORE.match(comment):
        raise UnclearScore(f'"{comment}" may be part of the score. Write one number, such as 7.5. {_USE_A_COLON}')
    return comment or None


def _comment_after_letter(rest: str, accepts: bool) -> str | None:
    if rest.startswith(":"):
        return rest[1:].strip()
    comment = _SEPARATOR.sub("", rest)
    starts_a_sentence = accepts and comment[:1].islower()  # as in "a good try"
    if starts_a_sentence or comment[:1].isdigit() or _ENDS_IN_A_NUMBER.search(comment):
        meaning = "a accepts the score shown" if accepts else "f gives full marks"
        raise UnclearScore(f"Here {meaning}. For another score, type the number first. {_USE_A_COLON}")
    return comment or None


def _shared_out(total: float, criteria: Sequence[Criterion]) -> dict[str, float]:
    """Splits a total among criteria.

    Points above the suggested total go to each in proportion to what it lost. Below it, each gives up the same share.
    """
    change = total - sum(criterion.score for criterion in criteria)
    room = {c.id: c.max_score - c.score if change > 0 else c.score for c in criteria}
    scores = {}
    for criterion in criteria:
        room_left = sum(room.values())
        share = rounded(change * room.pop(criterion.id) / room_left) if room_left else 0
        scores[criterion.id] = min(rounded(criterion.score + share), criterion.max_score)
        change -= share
    return scores
