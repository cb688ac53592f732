"""A written question, as a rubric states it. docs/written-answers.md explains each key."""

from collections.abc import Iterator, Mapping
from typing import Annotated

from msgspec import Meta, Struct

from grader.rubric.formulas import FIELD, Formula, NoValue, names_in, value_of

Points = Annotated[float, Meta(ge=0, le=10_000)]
Words = tuple[str, ...]
Units = Words | dict[str, Formula]  # the words for a unit, perhaps each with its worth: {byte: 1, KB: 1024}

# What a formula may ask about the student's kernel. `measured` is 0 if nothing shows what it was meant to do.
COUNTS = ("loads_per_element", "global_loads_per_thread", "flops_per_thread")
KERNEL_NAMES = (*COUNTS, "threads_per_block", "block_x", "block_y", "shared_bytes", "measured")


class NearMiss(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    value: Formula
    feedback: str
    points: Points = 0
    review: bool = False  # a person decides
    when: Formula = 1
    if_says: Words = ()  # it applies only to an answer with one of these words


class Part(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """One value that is asked for."""

    title: str = ""
    key: Formula | None = None
    also: tuple[Formula, ...] = ()  # other values that are right
    near_misses: tuple[NearMiss, ...] = ()
    unit: Units = ()  # what the value counts
    loose_unit: Units = ()  # words that may count it, or may be working
    per: Units = ()  # for a ratio, what the second term counts
    loose_per: Units = ()
    inverse_names: Words = ()  # names of the ratio the other way up
    working: tuple[Formula, ...] = ()  # for a ratio, the counts that sound working gives for the first term
    about: Words = ()  # what it is counted for: "16 times per element", "4 tiles in a block"
    together_with: str = ""  # another part: the two earn one share, and only if both are right


class Question(Part, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """It is its own only part, unless it lists `parts`."""

    points: Points
    text: str
    section: str = "report"
    manual: bool = False
    explains: str = ""  # for a manual question: the question whose answer holds this explanation
    parts: dict[str, Part] = {}
    topic: Words = ()  # words that tie an unnumbered paragraph to this question
    # Words that show a value to be of something else, such as another kernel; perhaps each with when that is so.
    asides: Words | dict[str, Formula] = ()
    symbols: dict[str, Formula] = {}  # names that students use for numbers
    where: dict[str, Formula] = {}  # names for this question's formulas, each in terms of those before
    needs_working: Formula | bool = False  # if so, a right value with no working goes to review
    textbook: dict[str, Formula] = {}  # what the textbook's kernel measures
    usual_when: Formula = 1  # unless this holds of what was measured, no value is marked wrong
    because: str = ""  # why the key is what it is, with formulas in braces

    @property
    def asked(self) -> dict[str, Part]:
        return self.parts or {"": self}


def without_keys(question: Question) -> Question:
    """For the hand-out: enough to find the answer, and nothing to mark it by."""

    def words(units: Units) -> Words:
        return tuple(units)

    parts = {
        name: Part(unit=words(p.unit), loose_unit=words(p.loose_unit), per=words(p.per), about=p.about, title=p.title)
        for name, p in question.asked.items()
    }
    return Question(
        points=question.points,
        text=question.text,
        title=question.title,
        section=question.section,
        manual=True,
        explains=question.explains,
        topic=question.topic,
        parts={name or "value": part for name, part in parts.items() if part != Part(title=part.title)},
    )


def check_questions(questions: Mapping[str, Question], parameters: Mapping[str, float]) -> None:
    """Raises ValueError("q1.key: cause") for the first fault."""
    for id, question in questions.items():
        for key, cause in (*_faults_of_form(question, questions), *_faults_of_formulas(question, parameters)):
            raise ValueError(f"{id}.{key}: {cause}")


def _faults_of_form(question: Question, questions: Mapping[str, Question]) -> Iterator[tuple[str, str]]:
    if question.explains and (question.explains not in questions or questions[question.explains].explains):
        yield "explains", f"{question.explains!r} is not a question with an answer of its own"
    if question.explains and not question.manual:
        yield "explains", "only a person can mark an explanation; add `manual: true`"
    if question.parts and question.key is not None:
        yield "key", "a question with `parts` has its keys in them"
    for name in question.textbook.keys() - set(KERNEL_NAMES):
        yield f"textbook.{name}", f"not something that is measured; choose from {', '.join(KERNEL_NAMES)}"
    for name, part in question.asked.items():
        path = f"parts.{name}." if name else ""
        if part.key is None and not question.manual:
            yield f"{path}key", "missing; give a key, or `manual: true`"
        if part.per and not part.unit:
            yield f"{path}unit", "a ratio needs the words for both of its terms"
        partner = question.parts.get(part.together_with)
        if part.together_with and (partner is None or partner.together_with):
            yield f"{path}together_with", f"{part.together_with!r} is not a part with a share of its own"
        for number, miss in enumerate(part.near_misses):
            if miss.points > question.points:
                yield f"{path}near_misses[{number}].points", "more than the question is worth"


def _faults_of_formulas(question: Question, parameters: Mapping[str, float]) -> Iterator[tuple[str, str]]:
    known = dict(parameters)
    unknown_yet = set(KERNEL_NAMES) if "rows" in parameters else set()  # a written-only rubric runs no kernel
    for key, formula in _formulas(question):
        defined = key.removeprefix("where.") if key.startswith("where.") else ""
        try:
            if strangers := names_in(formula) - known.keys() - unknown_yet:
                yield key, f"unknown name {min(strangers)!r}; known are {', '.join(sorted({*known, *unknown_yet}))}"
            elif names_in(formula) & unknown_yet:
                unknown_yet |= {defined} - {""}
            elif isinstance(value := value_of(formula, known), float):
                known |= {defined: value} if defined else {}
            elif not key.endswith(("key", "value")) and "also[" not in key:
                yield key, "must be one number"
        except (NoValue, ValueError) as error:
            yield key, str(error)


def _formulas(question: Question) -> Iterator[tuple[str, Formula]]:
    for table in ("where", "textbook", "symbols"):
        yield from ((f"{table}.{name}", formula) for name, formula in getattr(question, table).items())
    if isinstance(question.asides, dict):
        yield from ((f"asides.{word}", when) for word, when in question.asides.items())
    yield "needs_working", question.needs_working
    yield "usual_when", question.usual_when
    yield from (("because", formula) for formula in FIELD.findall(question.because))
    for name, part in question.asked.items():
        path = f"parts.{name}." if name else ""
        if part.key is not None:
            yield f"{path}key", part.key
        for row in ("also", "working"):
            yield from ((f"{path}{row}[{number}]", formula) for number, formula in enumerate(getattr(part, row)))
        for table in ("unit", "loose_unit", "per", "loose_per"):
            if isinstance(units := getattr(part, table), dict):
                yield from ((f"{path}{table}.{word}", worth) for word, worth in units.items())
        for number, miss in enumerate(part.near_misses):
            yield f"{path}near_misses[{number}].value", miss.value
            yield f"{path}near_misses[{number}].when", miss.when
