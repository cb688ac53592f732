"""Whether a document may have been cut in the wrong places. No points are lost while an answer could be elsewhere."""

import re
from collections.abc import Iterator, Mapping

from grader.answers.marking.amounts import Amount
from grader.answers.marking.claims import Claim
from grader.answers.marking.keys import Key
from grader.answers.marking.labels import has_label, is_mentioned
from grader.answers.marking.passages import is_among, offered_claims, read_passage
from grader.answers.marking.split import Split, is_on_topic
from grader.answers.marking.tokens import says, tokenise

MAX_CLAUSES = 3  # a longer passage may hold a second answer that has no number


def holder_of(id: str, cut: Split, keys: Mapping[str, Key]) -> str:
    """Other text that may hold the answer of a question whose own passage is blank or was not found."""
    return next((words for owner, words in _others(id, cut).items() if _may_hold(id, owner, words, cut, keys)), "")


def is_mixed_up(id: str, cut: Split, keys: Mapping[str, Key]) -> bool:
    """Whether a question's passage may hold another's answer too, or have lost a part of its own."""
    words = cut.passages[id]
    unlabelled = {other: index for index, other in enumerate(keys) if other not in cut.labelled}
    if any(is_mentioned(words, index) for index in unlabelled.values()):
        return True
    if unlabelled and re.search(r"(?i)\btimes\s+\d", words):
        return True  # "16 times 32 loads" may be two answers
    for other in unlabelled.keys() - {id}:
        own = cut.passages.get(other)
        if not own and _may_hold(other, id, words, cut, keys):
            return True
        if own and not _has_right(own, keys[other]) and _has_right(words, keys[other], keys[id]):
            return True
    guessed = {owner: text for owner, text in _others(id, cut).items() if unlabelled.keys() & {id, owner}}
    return any(_has_right(text, keys[id], keys.get(owner)) for owner, text in guessed.items())


def _others(id: str, cut: Split) -> dict[str, str]:
    """By question. What belongs to none is under the empty name."""
    return {owner: words for owner, words in {**cut.passages, "": cut.rest}.items() if owner != id and words}


def _may_hold(id: str, owner: str, words: str, cut: Split, keys: Mapping[str, Key]) -> bool:
    """Where the student labelled the question and left it blank, only its right value counts."""
    key, index, passage = keys[id], list(keys).index(id), read_passage(words, keys[id])
    if id in cut.labelled and not owner:
        return False  # what comes before the numbering is the task, or the givens
    if passage.text != words or _has_right(words, key, keys.get(owner)):
        return True
    if id in cut.labelled:
        return False
    if is_mentioned(words, index) or has_label(words, index):
        return True
    if not owner:  # a heading, unless it uses the question's unit or the text runs on from it
        return bool(cut.passages) and (says(passage.words, key.units) or not cut.labelled >= cut.passages.keys())
    is_long = len(passage.clauses) > MAX_CLAUSES
    return (
        (owner not in cut.labelled and len(passage.clauses) > 1)
        or is_on_topic(words, {id: key.question})
        or any(c.strength == "firm" and c.unit and c.unit.firm for c in _spare_claims(words, key, keys[owner]))
        or (_may_follow(id, owner, cut, list(keys)) and (is_long or _has_spare_value(words, keys[owner])))
    )


def _may_follow(id: str, owner: str, cut: Split, ids: list[str]) -> bool:
    """Whether the owner's is the last passage before the question's turn, or the order says nothing."""
    earlier = [other for other in ids[: ids.index(id)] if cut.passages.get(other)]
    return earlier[-1:] == [owner] or len(cut.passages) == 1 or not cut.is_in_order


def _has_spare_value(words: str, key: Key) -> bool:
    """Whether it has more numbers than its own question asks for, and they do not all repeat the answer."""
    numbers = [token.value for token in tokenise(words, frozenset(), key.symbols) if token.kind in ("number", "symbol")]
    rights = {value for target in key.targets for value in target.right}
    return len(numbers) > len(key.targets) + key.is_ratio and not rights.issuperset(numbers)


def _has_right(words: str, key: Key, owner: Key | None = None) -> bool:
    """A count of something else is no answer, whatever its value."""
    rights = [value for target in key.targets for value in target.right]
    return any(
        claim.strength == "firm"
        or not (claim.amount.noun or claim.amount.form == "tuple" or (key.is_ratio and claim.amount.unit))
        for claim in _spare_claims(words, key, owner)
        if is_among(claim, rights)
    )


def _spare_claims(words: str, key: Key, owner: Key | None) -> list[Claim]:
    """As `key` reads them, less those that answer the passage's own question."""
    spent = list(_answers(words, owner)) if owner else []
    claims = (claim for claims in read_passage(words, key).claims.values() for claim in claims)
    return [c for c in claims if not any(a.start <= c.amount.start and c.amount.end <= a.end for a in spent)]


def _answers(words: str, key: Key) -> Iterator[Amount]:
    """For each part, the first value that is right or is one number in the question's unit."""
    for target in key.targets:
        for claim in offered_claims(read_passage(words, key).claims[target.name], target):
            if is_among(claim, target.right) or (claim.unit and claim.unit.firm and not claim.amount.terms):
                yield claim.amount
                break
