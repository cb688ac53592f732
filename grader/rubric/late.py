"""A late policy, as a rubric states it."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta, timezone, tzinfo
from typing import Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from msgspec import Struct
from msgspec.structs import force_setattr

_NUMBER = r"(\d{1,5}(?:[.,]\d{1,2})?)"
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_SPAN = rf"{_NUMBER} *(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)"
_EXAMPLE = "as in 2025-02-03 23:59"


class LatePolicy(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """YAML gives a date as text or as a date, and an id as text or as a number. All are text once this is built."""

    due: Any
    timezone: str = ""  # such as America/Chicago; not needed if `due` has an offset
    grace: str | int = 0
    per_day: str | float = 0  # for each day begun: points, or a percentage such as "10%"
    cap: str | float = "100%"
    flat: str | float | None = None  # for an upload that is marked late with no time
    percent_of: Literal["maximum", "score"] = "maximum"
    extensions: dict[Any, Any] = {}  # by student: a new due date, or a span such as "2 days"
    submitted: dict[Any, Any] = {}  # by student: the time, where the download gives none or the wrong one

    def __post_init__(self) -> None:
        with _blaming("timezone"):
            _zone_named(self.timezone)
        with _blaming("due"):
            force_setattr(self, "due", _moment(self.due).isoformat())
            if not self.timezone and datetime.fromisoformat(self.due).tzinfo is None:
                raise ValueError("its time zone is not known. Add one, as in `timezone: America/Chicago`")
        with _blaming("grace"):
            _span(self.grace)
        for key in ("per_day", "cap", "flat"):
            with _blaming(key):
                self.points(getattr(self, key) or 0, 1, 1)
        if not self.per_day and self.flat is None:
            raise ValueError("per_day: a late policy needs a penalty, as in `per_day: 10%`")
        force_setattr(self, "extensions", _by_student("extensions", self.extensions, _extension))
        force_setattr(self, "submitted", _by_student("submitted", self.submitted, lambda v: _moment(v).isoformat()))

    @property
    def zone(self) -> tzinfo | None:
        return _zone_named(self.timezone) or datetime.fromisoformat(self.due).tzinfo

    @property
    def grace_period(self) -> timedelta:
        return _span(self.grace)

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.zone) if moment.tzinfo else moment.replace(tzinfo=self.zone)

    def deadline(self, extension: str | None = None) -> datetime:
        if extension and _is_span(extension):
            return self.deadline() + _span(extension)
        return self.local(datetime.fromisoformat(extension or self.due))

    def points(self, amount: str | float, score: float, max_score: float) -> float:
        match = re.fullmatch(rf"{_NUMBER} *(%|percent|points?|pts?|)", str(amount).strip().lower())
        if not match:
            raise ValueError(f"{amount!r} is not a penalty, as in 10% or 5 points")
        number = float(match[1].replace(",", "."))
        if not match[2] and 0 < number < 1:
            raise ValueError(f"{amount} could be {number * 100:g}% or {number:g} points. Write one of those")
        whole = score if self.percent_of == "score" else max_score
        return number / 100 * whole if match[2] in ("%", "percent") else number


@contextmanager
def _blaming(key: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{key}: {error}") from None


def _by_student(key: str, given: dict[Any, Any], spelled: Callable[[object], str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for student, value in given.items():
        with _blaming(f"{key}.{student}"):
            if str(student).strip().casefold() in map(str.casefold, values):
                raise ValueError("this student is listed twice")
            values[str(student).strip()] = spelled(value)
    return values


def _extension(value: object) -> str:
    if isinstance(value, int | float):
        raise ValueError(f"{value} needs a unit, as in {value} days")
    return str(value) if _is_span(str(value)) else _moment(value).isoformat()


def _is_span(text: str) -> bool:
    return bool(re.fullmatch(rf"\+? *(?:{_SPAN}[ ,]*)+", text.strip().lower()))


def _span(value: str | int) -> timedelta:
    if value != 0 and not _is_span(str(value)):
        raise ValueError(f"{value!r} is not a span of time, as in 15 minutes or 2 days")
    pairs = re.findall(_SPAN, str(value).lower())
    return sum((timedelta(**{_UNITS[unit[0]]: float(n.replace(",", "."))}) for n, unit in pairs), timedelta())


def _zone_named(name: str) -> tzinfo | None:
    if not name:
        return None
    if offset := re.fullmatch(r"(?:UTC|GMT)? *([+-])(\d\d?):?(\d\d)?", name, re.I):
        return timezone(int(f"{offset[1]}1") * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
    try:
        # EST and its like are zones too, but ones that ignore summer time.
        if "/" in name or name in ("UTC", "GMT"):
            return ZoneInfo(name.replace(" ", "_"))
    except (ZoneInfoNotFoundError, OSError, ValueError):
        pass
    raise ValueError(f"{name!r} is not a time zone, as in America/Chicago or UTC+1")


def _moment(value: object) -> datetime:
    """A day with no time lasts to its end, and a minute to its last second."""
    if isinstance(value, datetime):
        return value
    if not isinstance(value, str | date):
        raise ValueError(f"{value!r} is not a date, {_EXAMPLE}")
    text = str(value).strip()
    if re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\S*", text):
        return datetime.fromisoformat(text)
    return _typed_moment(text)


def _typed_moment(text: str) -> datetime:
    from dateutil import parser

    def offset_only(name: str | None, seconds: int | None) -> tzinfo | None:
        if name and seconds is None:
            raise ValueError(f"{name} could be several time zones. Leave it out, and set `timezone`")
        return None if seconds is None else timezone(timedelta(seconds=seconds))

    spelled = re.sub(r"(?i)(UTC|GMT) ?(?=[+-])", "", text)  # dateutil would turn the sign round
    spelled = re.sub(r"(?i)(12(:00)? *)?noon", "12:00", spelled)
    minute = 0 if re.search(r"(?i)\d *[ap]\.?m|\d[:h]", spelled) else 59
    first, second = datetime(2000, 1, 1, 23, minute, 59), datetime(2004, 3, 2, 23, minute, 59)
    try:
        moment, with_other_default = (parser.parse(spelled, default=d, tzinfos=offset_only) for d in (first, second))
        day_first = parser.parse(spelled, default=first, tzinfos=offset_only, dayfirst=True)
    except (parser.ParserError, OverflowError):
        raise ValueError(f"{text!r} is not a date, {_EXAMPLE}") from None
    if moment != with_other_default or str(moment.year) not in text:
        raise ValueError(f"{text!r} needs a day, a month and a year of four digits, {_EXAMPLE}")
    if day_first != moment and not re.search(rf"{moment.year}[-/.]\d", text):
        raise ValueError(f"{text!r} could be {moment:%d %B} or {day_first:%d %B}. Put the year first, {_EXAMPLE}")
    return moment
