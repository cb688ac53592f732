"""A written question, as a rubric states it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.rubric.formulas import FIELD, Formula, NoValue, is_dim3, is_ratio, names_in, value_of
from grader.wording import sentence

Points = Annotated[float, Meta(ge=0, le=10_000)]
Words = tuple[str, ...]
Units = str | Words | dict[str, Formula]  # the words for a unit, perhaps each with its worth: {load: 1, byte: 1 / 4}
Form = Literal["number", "ratio", "dim3"]

# What a formula may ask about the student's kernel. `measured` is 0 if nothing shows what it was meant to do.
COUNTS = ("loads_per_element", "global_loads_per_thread", "flops_per_thread")
LAUNCH_NAMES = ("threads_per_block", "block_x", "block_y")
KERNEL_NAMES = (*COUNTS, *LAUNCH_NAMES, "shared_bytes", "measured")
_SIDES = ("rows", "inner", "cols")
_UNIT_KEYS = ("unit", "per")


class NearMiss(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A wrong value that has feedback of its own."""

    value: Annotated[
        Formula | None, Meta(description="The wrong value. Without one, `if_says` sends any value to review.")
    ] = None
    feedback: Annotated[str, Meta(description="What the student is told.")]
    points: Annotated[Points, Meta(description="What it still earns.")] = 0
    review: Annotated[bool, Meta(description="Sends the answer to review.")] = False
    when: Annotated[Formula, Meta(description="It applies only when this formula holds.")] = 1
    if_says: Annotated[Words, Meta(description="It applies only if the answer or its `Why:` has one of these.")] = ()


class Part(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """One value that is asked for."""

    title: Annotated[str, Meta(description="Its name in reports.")] = ""
    key: Annotated[Formula | None, Meta(description="The right value: a formula, `1:16` or `(32, 32)`.")] = None
    also: Annotated[tuple[Formula, ...], Meta(description="Other values that are right.")] = ()
    near_misses: Annotated[
        tuple[NearMiss, ...], Meta(description="Wrong values with their own feedback. The first that fits applies.")
    ] = ()
    form: Annotated[
        Form | None,
        Meta(description="`number`, `ratio` or `dim3`. By default it follows from `key`, `per` and `text`."),
    ] = None
    unit: Annotated[
        Units, Meta(description="What the value counts: a word, a list, or a mapping of words to their worth.")
    ] = ()
    per: Annotated[Units, Meta(description="For a ratio, what its second term counts.")] = ()
    inverse_names: Annotated[Words, Meta(description="Names of the ratio the other way up, such as CGMA.")] = ()
    about: Annotated[Words, Meta(description="More words for what the value is counted for.")] = ()
    together_with: Annotated[
        str, Meta(description="Another part. The two earn one share, and only if both are right.")
    ] = ""


class Question(Part, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A written question. It is its own only part, unless it lists `parts`."""

    points: Annotated[Points, Meta(description="What it is worth.")]
    text: Annotated[str, Meta(description="The question. A parameter in braces is filled in.")]
    section: Annotated[str, Meta(description="The section of the report that shows it.")] = "report"
    manual: Annotated[bool, Meta(description="A person marks it, with the upload in view.")] = False
    explains: Annotated[str, Meta(description="For a manual question, the question whose `Why:` answers it.")] = ""
    parts: Annotated[
        dict[str, Part],
        Meta(
            description="Several values, by name, in equal shares. Each takes the keys from `title` to `together_with`."
        ),
    ] = {}
    topic: Annotated[
        Words, Meta(description="Words that tie unlabelled text to it. By default, the words of `text`.")
    ] = ()
    symbols: Annotated[dict[str, Formula], Meta(description="Names that students may write for numbers.")] = {}
    where: Annotated[
        dict[str, Formula], Meta(description="Names for its formulas, each in terms of those before it.")
    ] = {}
    needs_working: Annotated[
        Formula | bool, Meta(description="If it holds, a right value with no working goes to review.")
    ] = False
    textbook: Annotated[
        dict[str, Formula], Meta(description="The textbook kernel's counts, for a kernel that is wrong or missing.")
    ] = {}
    intended: Annotated[
        dict[str, Formula], Meta(description="The counts that the student's kernel would have without a small slip.")
    ] = {}
    intended_when: Annotated[
        Formula, Meta(description="When this holds, the values that follow from `intended` are right too.")
    ] = 1
    usual_when: Annotated[
        Formula, Meta(description="Unless this holds of the measured or intended counts, a wrong value goes to review.")
    ] = 1
    because: Annotated[str, Meta(description='Ends the sentence "Your kernel ...", with formulas in braces.')] = ""

    @property
    def asked(self) -> dict[str, Part]:
        """The values that it asks for, by name. An only value has the name ""."""
        return self.parts if len(self.parts) > 1 else {"": next(iter(self.parts.values()), self)}

    def form_of(self, part: Part) -> Form | None:
        """Returns the kind of value that a part asks for, or None if it asks for words."""
        if part.form:
            return part.form
        if part.key is None and not part.unit and not self.parts:
            return None
        if part.key is not None and is_dim3(part.key):
            return "dim3"
        is_named_ratio = not self.parts and re.search(r"(?i)\bratio\b", self.text)
        return "ratio" if part.per or is_named_ratio or is_ratio(part.key or "") else "number"


def worths_of(units: Units) -> dict[str, Formula]:
    """Returns each word for a unit with its worth, however the rubric wrote them."""
    return units if isinstance(units, dict) else dict.fromkeys([units] if isinstance(units, str) else units, 1.0)


def with_definitions(names: Mapping[str, float], definitions: Mapping[str, Formula]) -> dict[str, float]:
    """Returns `names` and the definitions, worked out in order. One that has no value is left out."""
    known = dict(names)
    for name, formula in definitions.items():
        with suppress(NoValue):
            if isinstance(value := value_of(formula, known), float):
                known[name] = value
    return known


def names_in_key(question: Question) -> set[str]:
    """Returns the parameters and measurements that the question's key follows from."""
    names = {name for part in question.asked.values() if part.key is not None for name in names_in(part.key)}
    for name, formula in reversed(question.where.items()):
        names |= names_in(formula) if name in names else set()
    return names


def as_stated(question: Question, parameters: Mapping[str, float]) -> Question:
    """Returns the question with the parameters in its text filled in, and with any size that its key assumes."""
    text = FIELD.sub(lambda name: f"{parameters[name[1]]:.15g}" if name[1] in parameters else name[0], question.text)
    names = names_in_key(question)
    if names & {*KERNEL_NAMES, *_SIDES} and parameters.keys() >= {*_SIDES}:
        sides = {side: int(parameters[side]) for side in _SIDES}
        assumption = sentence("answers.assumes", uses_kernel=names & {*KERNEL_NAMES}, **sides)
        text = f"{text.removesuffix(assumption).strip()} {assumption}"  # a stored rubric has it already
    return replace(question, text=text)


def without_keys(question: Question, parameters: Mapping[str, float] | None = None) -> Question:
    """Returns the question for the hand-out: enough to read an answer back, and nothing to mark it by."""
    constants = with_definitions(parameters or {}, question.where)
    secret = {*question.where, *KERNEL_NAMES} - {*LAUNCH_NAMES}

    def public(formulas: Mapping[str, Formula]) -> dict[str, Formula]:
        kept: dict[str, Formula] = {}
        for word, formula in formulas.items():
            if not names_in(formula) & secret:
                kept[word] = formula
            elif (worth := with_definitions(constants, {"": formula}).get("")) is not None:
                kept[word] = worth
        return kept

    def readable(part: Part) -> dict[str, Any]:
        units = {name: public(worths_of(getattr(part, name))) for name in _UNIT_KEYS}
        return units | {"form": question.form_of(part), "about": part.about, "inverse_names": part.inverse_names}

    return Question(
        points=question.points,
        text=question.text,
        title=question.title,
        section=question.section,
        manual=True,
        explains=question.explains,
        topic=question.topic,
        symbols=public(question.symbols),
        parts={name: Part(title=part.title, **readable(part)) for name, part in question.parts.items()},
        **({} if question.parts else readable(question)),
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
    for table in ("textbook", "intended"):
        for name in getattr(question, table).keys() - set(KERNEL_NAMES):
            yield f"{table}.{name}", f"not something that is measured; choose from {', '.join(KERNEL_NAMES)}"
    for name, part in (question.parts or {"": question}).items():
        path = f"parts.{name}." if name else ""
        if part.key is None and not question.manual:
            yield f"{path}key", "missing; give a key, or `manual: true`"
        if part.per and not part.unit:
            yield f"{path}unit", "a ratio needs the words for both of its terms"
        partner = question.parts.get(part.together_with)
        if part.together_with and (partner is None or partner.together_with):
            yield f"{path}together_with", f"{part.together_with!r} is not a part with a share of its own"
        for number, miss in enumerate(part.near_misses):
            if miss.value is None and not (miss.if_says and miss.review):
                yield f"{path}near_misses[{number}].value", "missing; give a value, or `if_says` with `review: true`"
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
    for table in ("where", "textbook", "intended", "symbols"):
        yield from ((f"{table}.{name}", formula) for name, formula in getattr(question, table).items())
    yield "needs_working", question.needs_working
    yield "intended_when", question.intended_when
    yield "usual_when", question.usual_when
    yield from (("because", formula) for formula in FIELD.findall(question.because))
    for name, part in (question.parts or {"": question}).items():
        path = f"parts.{name}." if name else ""
        if part.key is not None:
            yield f"{path}key", part.key
        yield from ((f"{path}also[{number}]", formula) for number, formula in enumerate(part.also))
        for table in _UNIT_KEYS:
            if isinstance(units := getattr(part, table), dict):
                yield from ((f"{path}{table}.{word}", worth) for word, worth in units.items())
        for number, miss in enumerate(part.near_misses):
            if miss.value is not None:
                yield f"{path}near_misses[{number}].value", miss.value
            yield f"{path}near_misses[{number}].when", miss.when
