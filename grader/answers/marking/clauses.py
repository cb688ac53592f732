"""Cuts a passage into clauses, and says how each is meant: concluded, supposed, taken back or plainly stated."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.marking.amounts import Amount, Item, with_amounts
from grader.answers.marking.keys import Key
from grader.answers.marking.tokens import Token, english, says, tokenise

_SENTENCE_ENDS = {".", "!", "?", "\n", ";", "{", "}"}
_PAUSES = {",", "(", ")", "-", ":"}


class Clause(Struct, frozen=True):
    items: tuple[Item, ...]
    sentence: int
    opener: str  # the sign or word that began it
    closer: str
    heading: tuple[Item, ...]  # the words that introduce it: "Loads per element:"
    lead: tuple[Item, ...]  # the clause before, if it is in the same sentence and has no amount
    concluded: bool  # after "so", "answer" and the like
    turned: bool  # after "but" or "actually"
    final: bool
    retracted: bool
    aside: bool  # supposed, or about something else
    unreal: bool  # "would be"
    bracketed: bool

    @property
    def amounts(self) -> list[Amount]:
        return [item for item in self.items if isinstance(item, Amount)]


def key_in(item: Item) -> str:
    """An amount stands as #, with its noun."""
    return item.key if isinstance(item, Token) else f"# {item.noun}".strip()


def keys_in(items: Sequence[Item]) -> str:
    return " ".join(map(key_in, items))


def clauses_of(text: str, key: Key) -> list[Clause]:
    items = with_amounts(tokenise(text, frozenset(key.units), key.symbols, key.about), key)
    clauses: list[Clause] = []
    depth = 0
    for sentence, opener, members, closer in _cut(items):
        previous = clauses[-1] if clauses else None
        if previous and previous.closer == "?" and key_in(members[0]) == "no":
            clauses[-1] = replace(previous, retracted=True)  # "256 times? No, ..."
        same = previous if previous and previous.sentence == sentence else None
        depth = max(0, (depth if same else 0) + opener.count("(") - opener.count(")"))
        introduces = previous and not previous.amounts and (":" in opener or previous.closer == "\n")
        heading = previous.items if previous and introduces else ()
        words = keys_in([*heading, *members])
        turned = says(words, english("turning", "insisting"))
        concluded = says(opener, english("concluding")) or key_in(members[0]) in english("concluding")
        is_own = says(words, english("own")) and not says(words, english("unreal"))
        # How a sentence is meant runs on through its clauses, until it turns or a bracket closes.
        carried = same if same and not turned and not (same.bracketed and not depth) else None
        is_aside = says(_less_as_asked(words), english("conditions")) or (says(words, key.asides) and not is_own)
        clauses.append(
            Clause(
                items=tuple(members),
                sentence=sentence,
                opener=opener,
                closer=closer,
                heading=heading,
                lead=same.items if same and not same.amounts else (),
                concluded=concluded or says(words, english("answer_names")) or _runs_on(same, "concluded"),
                turned=turned or _runs_on(same, "turned"),
                final=says(words, english("final")) or bool(previous and previous.final),
                retracted=says(words, english("retracting")) or bool(carried and carried.retracted),
                aside=is_aside or bool(carried and carried.aside and not is_own and _leads_in(carried, concluded)),
                unreal=says(words, english("unreal")) or bool(carried and carried.unreal),
                bracketed=depth > 0,
            )
        )
    return clauses


def _less_as_asked(words: str) -> str:
    """ "Not counting the store" sets no condition: it leaves something out."""
    for phrase in english("setting_aside"):
        words = f" {words} ".replace(f" {phrase} ", " ")
    return words


def _runs_on(previous: Clause | None, mood: str) -> bool:
    """The "so" of "So, in all, 16" belongs with the 16."""
    return previous is not None and not previous.amounts and getattr(previous, mood)


def _leads_in(aside: Clause, concluded: bool) -> bool:
    return not aside.amounts or concluded or aside.unreal


def _cut(items: Sequence[Item]) -> Iterator[tuple[int, str, list[Item], str]]:
    """Each clause: its sentence's number, the signs before it, its items and the sign after it."""
    sentence, opener = 0, ""
    members: list[Item] = []
    starters = english("concluding", "explaining", "turning")
    for item in items:
        key = item.key if isinstance(item, Token) else ""
        is_sign = key in _SENTENCE_ENDS or key in _PAUSES or key == "->"
        has_amount = key in english("joining") and any(isinstance(member, Amount) for member in members)
        if members and (is_sign or has_amount or key in starters):
            yield sentence, opener, members, key
            members, opener = [], ""
        if not is_sign:
            members.append(item)
            continue
        sentence += key in _SENTENCE_ENDS and not (key == "\n" and ":" in opener)
        opener = f"{opener[-8:]} {key}"
    if members:
        yield sentence, opener, members, ""
