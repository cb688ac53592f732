"""The `late` section of a rubric: its keys, and the parsing of their dates, spans and penalties."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta, timezone, tzinfo
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

_NUMBER = r"(\d{1,5}(?:[.,]\d{1,2})?)"
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_SPAN = rf"{_NUMBER} *(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)"
_EXAMPLE = "as in 2025-02-03 23:59"


class LatePolicy(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """What a late upload costs.

    YAML gives a date as text or as a date, and an id as text or as a number. All are text once this is built.
    """

    due: Annotated[
        Any, Meta(description="The due date, as in `2025-02-13 23:59`. A day with no time lasts to its end.")
    ]
    timezone: Annotated[
        str,
        Meta(description="As in `America/Chicago` or `UTC+1`. It is needed unless `due` has an offset."),
    ] = ""
    grace: Annotated[str | int, Meta(description="Time added to every due date, as in `15 minutes`.")] = 0
    per_day: Annotated[
        str | float,
        Meta(description="The penalty for each day begun, as in `10%` or `5 points`. This or `flat` is required."),
    ] = 0
    cap: Annotated[
        str | float, Meta(description="The most that lateness can cost. It never costs more than the score.")
    ] = "100%"
    flat: Annotated[
        str | float | None,
        Meta(description="The penalty for an upload that Canvas marks late. Without `per_day`, for any late upload."),
    ] = None
    percent_of: Annotated[
        Literal["maximum", "score"],
        Meta(description="Whether a percentage is of the `maximum` or of the student's `score`."),
    ] = "maximum"
    extensions: Annotated[
        dict[Any, Any],
        Meta(
            description="More time, as in `2 days`, or a new due date. By student ID, the name on the report, or an "
            "email address that the download or `--roster` gives."
        ),
    ] = {}
    submitted: Annotated[
        dict[Any, Any],
        Meta(description="By student: the time of the upload, where the download gives none or the wrong one."),
    ] = {}

    def __post_init__(self) -> None:
        with _naming_key("timezone"):
            _zone_named(self.timezone)
        with _naming_key("due"):
            force_setattr(self, "due", parse_time(self.due).isoformat())
            if not self.timezone and datetime.fromisoformat(self.due).tzinfo is None:
                raise ValueError("its time zone is not known. Add one, as in `timezone: America/Chicago`")
        with _naming_key("grace"):
            _parse_span(self.grace)
        for key in ("per_day", "cap", "flat"):
            with _naming_key(key):
                self.points(getattr(self, key) or 0, 1, 1)
        if not self.per_day and self.flat is None:
            raise ValueError("per_day: a late policy needs a penalty, as in `per_day: 10%`")
        force_setattr(self, "extensions", _by_student("extensions", self.extensions, _extension))
        force_setattr(self, "submitted", _by_student("submitted", self.submitted, lambda v: parse_time(v).isoformat()))

    @property
    def zone(self) -> tzinfo | None:
        """The course's time zone."""
        return _zone_named(self.timezone) or datetime.fromisoformat(self.due).tzinfo

    @property
    def grace_period(self) -> timedelta:
        """The value of `grace`, parsed."""
        return _parse_span(self.grace)

    def local(self, moment: datetime) -> datetime:
        """Returns the time in the course's zone. One with no zone is taken to be in it already."""
        return moment.astimezone(self.zone) if moment.tzinfo else moment.replace(tzinfo=self.zone)

    def deadline(self, extension: str | None = None) -> datetime:
        """Returns the due date, moved by a student's extension if there is one."""
        if extension and _is_span(extension):
            return self.deadline() + _parse_span(extension)
        return self.local(datetime.fromisoformat(extension or self.due))

    def points(self, amount: str | float, score: float, max_score: float) -> float:
        """Returns a penalty such as "10%" or "5 points" in points."""
        match = re.fullmatch(rf"{_NUMBER} *(%|percent|points?|pts?|)", str(amount).strip().lower())
        if not match:
            raise ValueError(f"{amount!r} is not a penalty, as in 10% or 5 points")
        number = float(match[1].replace(",", "."))
        if not match[2] and 0 < number < 1:
            raise ValueError(f"{amount} could be {number * 100:g}% or {number:g} points. Write one of those")
        whole = score if self.percent_of == "score" else max_score
        return number / 100 * whole if match[2] in ("%", "percent") else number


@contextmanager
def _naming_key(key: str) -> Iterator[None]:
    """Puts the rubric's key in front of any ValueError's message."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{key}: {error}") from None


def _by_student(key: str, given: dict[Any, Any], spelled: Callable[[object], str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for student, value in given.items():
        with _naming_key(f"{key}.{student}"):
            if str(student).strip().casefold() in map(str.casefold, values):
                raise ValueError("this student is listed twice")
            values[str(student).strip()] = spelled(value)
    return values


def _extension(value: object) -> str:
    if isinstance(value, int | float):
        raise ValueError(f"{value} needs a unit, as in {value} days")
    return str(value) if _is_span(str(value)) else parse_time(value).isoformat()


def _is_span(text: str) -> bool:
    return bool(re.fullmatch(rf"\+? *(?:{_SPAN}[ ,]*)+", text.strip().lower()))


def _parse_span(value: str | int) -> timedelta:
    if value != 0 and not _is_span(str(value)):
        raise ValueError(f"{value!r} is not a span of time, as in 15 minutes or 2 days")
    pairs = re.findall(_SPAN, str(value).lower())
    return sum((timedelta(**{_UNITS[unit[0]]: float(n.replace(",", "."))}) for n, unit in pairs), timedelta())


def _zone_named(name: str) -> tzinfo | None:
    if not name:
        return None
    if offset := re.fullmatch(r"(?:UTC|GMT)? *([+-])(\d\d?):?(\d\d)?", name, re.I):
        return timezone(int(f"{offset[1]}1") * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError  # slow to import, and most rubrics name no zone

    try:
        # EST and its like are zones too, but ones that ignore summer time.
        if "/" in name or name in ("UTC", "GMT"):
            return ZoneInfo(name.replace(" ", "_"))
    except (ZoneInfoNotFoundError, OSError, ValueError):
        pass
    raise ValueError(f"{name!r} is not a time zone, as in America/Chicago or UTC+1")


def parse_time(value: object) -> datetime:
    """Parses a date and time. A day with no time lasts to its end, and a minute to its last second."""
    if isinstance(value, datetime):
        return value
    if not isinstance(value, str | date):
        raise ValueError(f"{value!r} is not a date, {_EXAMPLE}")
    text = str(value).strip()
    if re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\S*", text):
        return datetime.fromisoformat(text)
    return _parse_typed_time(text)


def _parse_typed_time(text: str) -> datetime:
    """Parses a date as people type it, and refuses one that is incomplete or could mean two days."""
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
