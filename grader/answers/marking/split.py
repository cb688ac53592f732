"""Finds each question's passage in a document: by its label, by a copy of the question, or by its topic."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from grader.answers.marking.labels import Mark, labels_in
from grader.answers.marking.tokens import Phrases, english, keys_of, phrases, says, scan, tokenise
from grader.rubric.questions import Question

MAX_SENTENCES = 300  # with no label among them, that are sorted by topic
_SENTENCE = re.compile(r"[^\s](?:[^.?!:\n]|[.:](?=\S)|\n(?=[a-z]))*[.?!:]*")
_PIECE = re.compile(r"(?:[^.?!;\n]|\.(?=\S))+[.?!;]*\n*|[.?!;\n]+")
_JOINT = re.compile(r"(?<=,)(?= )|(?= (?:and|while|whereas) )")
_REASON = re.compile(r" (?:because |since |\()")
_PROMPT = re.compile(
    r"^(?:[\s>*:)|]|[-.](?!\d)|^-)*(?:(?:ans(?:wer)?|a|r|sol(?:ution)?|response)\s?[:.)-](?!\S))?[\s>]*", re.I
)
_HEADING = re.compile(r"^([A-Za-z][A-Za-z ]{3,24})(?::|,?$)", re.MULTILINE)
_RESUMED = re.compile(r"^(?:(?:my )?answers?\b|\(?(?:q?1|a)[.):] )", re.MULTILINE | re.IGNORECASE)
_ASKING = ("how", "what", "why", "which")


class Split(Struct, frozen=True):
    passages: dict[str, str]  # by question; empty where it is labelled or copied, and left blank
    loose: dict[str, str] = {}  # for a question with no answer, the text that might yet be its answer
    unsure: frozenset[str] = frozenset()  # questions whose passage may really be another's
    rest: str = ""  # what belongs to no question
    trailer: str = ""  # a section on something else
    labelled: frozenset[str] = frozenset()  # questions whose label or copy begins a line
    is_in_order: bool = True


def split(text: str, questions: Mapping[str, Question]) -> Split:
    ids, marks = list(questions), _marks(text, questions)
    text, trailer = _without_trailer(text, marks)
    marks = _marks(text, questions) if trailer else marks
    topics = {id: _topic(id, questions) for id in ids}
    values = dict(zip(ids, [] if marks else _bare_values(text, len(ids)), strict=False))
    if values and all(_topic_of(value, topics) in ("", id) for id, value in values.items()):
        return Split(values, trailer=trailer)
    marked = {mark.id for mark in marks}
    passages, loose = dict.fromkeys(["", *(id for id in ids if id in marked)], ""), dict.fromkeys(ids, "")
    unsure = set(marked) if "" in marked else set()  # more numbers than questions: the numbering may not be ours
    for mark, end in zip([Mark("", 0, 0), *marks], [*(mark.start for mark in marks), len(text)], strict=True):
        body = _unwrapped(_PROMPT.sub("", text[mark.end : end]) if mark.end else text[:end], bool(mark.end))
        # A question with no mark of its own may follow on from the one before it.
        later = ids[ids.index(mark.id) + 1 :] if mark.id else ids
        unmarked = list(itertools.takewhile(lambda id: id not in marked, later))
        for id, piece, is_clear in _by_topic(body, mark.id, {id: topics[id] for id in (mark.id, *unmarked) if id}):
            passages[id] = passages.get(id, "") + piece
            unsure |= {id} if piece.rstrip(" ")[-1:] not in ".?!\n" else set()  # cut off in mid-sentence
            unsure |= {mark.id} if id != mark.id else set()
            is_heading = bool(marks) and not id and not _has_number(piece)
            may_hold_two = len(_numbers(piece)) > (3 if mark.id else 1)
            for other in (
                (unmarked if mark.id or not mark.end else ids) if may_hold_two or not (is_clear or is_heading) else ()
            ):
                loose[other] += piece
    found = {id: words.strip() for id, words in passages.items() if id}
    unsure |= _misplaced({id: words for id, words in found.items() if id in marked}, topics)
    unsure |= found.keys() - marked if marks else set()  # the others have labels
    missing = {id: loose[id].strip() for id in ids if id not in found}
    # The questions may be listed first, with all the answers after the last.
    written = [id for id, words in found.items() if words]
    if written == ids[-1:] and len(found) == len(ids) > 1:
        is_several = any(mark.is_copy for mark in marks) or len(_PIECE.findall(found[ids[-1]])) > 1
        missing = dict.fromkeys(ids[:-1], found[ids[-1]] if is_several else "")
        unsure |= {ids[-1]} if is_several else set()
    labelled = frozenset(mark.id for mark in marks if not text[: mark.start].rpartition("\n")[2].strip(" -*>|"))
    turns = [ids.index(mark.id) for mark in marks if mark.id]
    return Split(found, missing, frozenset(unsure), passages[""].strip(), trailer, labelled, turns == sorted(turns))


def _misplaced(passages: Mapping[str, str], topics: Mapping[str, tuple[Phrases, Phrases]]) -> set[str]:
    """Those on another question's topic, and that question unless its own passage is on it too."""
    subjects = {id: _topic_of(words, topics) for id, words in passages.items()}
    misplaced = set()
    for id, subject in subjects.items():
        own = _score(passages[id], topics[id])
        if subject not in ("", id) and (not own or _score(passages[id], topics[subject]) > own + 1):
            misplaced |= {id} if subjects.get(subject) == subject else {id, subject}
    return misplaced


def _without_trailer(text: str, marks: Sequence[Mark]) -> tuple[str, str]:
    """Takes out a section such as "Grading" that follows the questions, up to any answers after it."""
    firsts = {mark.id: mark.end for mark in reversed(marks)}
    for heading in _HEADING.finditer(text, max(firsts.values(), default=len(text))):
        if keys_of(scan(heading[1])) in english("other_sections"):
            resumed = _RESUMED.search(text, heading.end())
            end = resumed.start() if resumed else len(text)
            return text[: heading.start()] + text[end:], text[heading.start() : end]
    return text, ""


def _marks(text: str, questions: Mapping[str, Question]) -> list[Mark]:
    ids = list(questions)
    labels = labels_in(text, ids)
    copies = list(_copies(text, questions, labels))
    # In a copy of the task sheet, the numbers before the questions are those of its steps.
    if {copy.id for copy in copies} == set(ids) and copies[0].id == ids[0]:
        start = text.rfind("\n", 0, copies[0].start) + 1
        if any(label.id != ids[0] and label.start < start for label in labels):
            labels = labels_in(" " * max(start - 1, 0) + text[max(start - 1, 0) :], ids)
    return _merged(labels, copies, text)


def is_on_topic(text: str, questions: Mapping[str, Question]) -> bool:
    return any(_score(text, phrases(question.topic)) for question in questions.values())


def _copies(text: str, questions: Mapping[str, Question], labels: Sequence[Mark]) -> Iterator[Mark]:
    """Sentences that repeat a question, whole or in part, however they are wrapped."""
    for label in labels:
        text = text[: label.start] + " " * (label.end - label.start - 1) + "\n" + text[label.end :]
    asked = {id: [_words(sentence) for sentence in _SENTENCE.findall(q.text)] for id, q in questions.items()}
    for match in _SENTENCE.finditer(text):
        words = _words(match[0])
        if len(words) < 3:
            continue
        likeness = {id: _likeness(words, match[0].endswith("?"), sentences) for id, sentences in asked.items()}
        best = max(likeness, key=likeness.__getitem__)
        if likeness[best]:
            yield Mark(best, _with_numeral(text, match.start()), match.end(), is_copy=True)
        elif words[0] in _ASKING and (head := match[0].partition("\n")[0]) != match[0]:
            best = max(asked, key=lambda id: _likeness(_words(head), False, asked[id]))
            if _likeness(_words(head), False, asked[best]):
                yield Mark(best, match.start(), match.start() + len(head), is_copy=True)


def _with_numeral(text: str, start: int) -> int:
    """Where a copy begins, with any number that the student's course gave it."""
    numeral = re.search(r"(?m)^ *\(?\w{1,2}(?:\.\d)?[.):] *\Z", text[max(start - 20, 0) : start])
    return start - len(numeral[0]) if numeral else start


def _words(text: str) -> list[str]:
    return [token.key for token in scan(text) if token.kind != "sign"]


def _likeness(words: Sequence[str], is_asked: bool, sentences: Sequence[Sequence[str]]) -> float:
    """0 unless the words are a copy. An answer that echoes its question is none, since it adds a value."""
    known = {word for sentence in sentences for word in sentence}
    telling = [word for word in words if word not in english("small")]
    share = sum(word in known for word in telling) / max(len(telling), 1)
    if is_asked:
        has_value = any(token.kind == "number" for token in tokenise(" ".join(set(words) - known), frozenset(), {}))
        return share if share >= (0.4 if words[0] in _ASKING else 0.7) and (words[0] in _ASKING or not has_value) else 0
    begun = (sentence for sentence in sentences if sentence[:2] == words[:2])
    is_whole = any(len(set(words) & set(sentence)) >= 0.7 * len(set(sentence)) for sentence in begun)
    return share if share == 1 and (is_whole or (words[0] in _ASKING and len(words) > 4)) else 0


def _merged(labels: Sequence[Mark], copies: Sequence[Mark], text: str) -> list[Mark]:
    """In order. A copied question outranks the label just before it, since courses number them differently."""
    marks: list[Mark] = []
    for mark in sorted([*labels, *copies], key=lambda mark: mark.start):
        previous = marks[-1] if marks else None
        is_adjacent = previous is not None and not text[previous.end : mark.start].strip()
        if previous and is_adjacent and mark.is_copy and not previous.is_copy:
            marks[-1] = Mark(mark.id, previous.start, mark.end, is_copy=True)
        elif not previous or mark.start >= previous.end:
            marks.append(mark)
    return marks


def _unwrapped(text: str, is_labelled: bool) -> str:
    """Joins the lines that an editor broke in mid-sentence."""
    lines = [line.strip() for line in text.split("\n")]
    longest = max(map(len, lines))
    width, joined = max(60, longest), lines[0]
    for line, following in itertools.pairwise(lines):
        last, first = line.rpartition(" ")[2], following.partition(" ")[0]
        is_unit = last[-1:].isdigit() and (len(first) < 2 or not first.istitle())  # "8" and "KB"
        is_full = len(line) + len(first) >= min(0.8 * width, 68) and (is_unit or not following[:1].isupper())
        hangs = last.lower() in english("small") - {"total", "each", "it", "a"} or last[-1:] in tuple(",+*/=")
        hangs |= last == ":" and following[:1].isdigit()  # a ratio
        is_long = is_labelled and len(line + first) >= 0.7 * longest > 20  # with no labels, a line may be an answer
        hangs |= last[-1:].isalnum() and _continues(last, following, is_long)
        runs_on = following and first not in ("-", "*") and "|" not in line and not line.endswith((";", "{", "}"))
        joined += (" " if line and runs_on and (is_full or hangs or first in tuple("=x/:+")) else "\n") + following
    return joined


def _continues(last: str, following: str, is_long: bool) -> bool:
    """Whether a line reads as the rest of a sentence, and not as "loads = 32" or another entry of a list."""
    start = re.match(r"([a-z]+|[KMG]i?B)(?:[.,;]|$|[ /](?![^=:]{0,16}[=:]|[\d(]))", following)
    is_value = last[-1].isdigit() or last.isupper()
    return bool(start and (is_long or is_value or start[1] in english("prepositions", "distributing")))


def _topic(id: str, questions: Mapping[str, Question]) -> tuple[Phrases, Phrases]:
    """The question's topic words, and the units that follow a number in its answer."""
    question = questions[id]
    units = phrases(word for part in question.asked.values() for word in (*part.unit, *part.per))
    topic = phrases(question.topic) or frozenset(_words(question.text)) - english("small") - {*_ASKING, "many", "much"}
    others = {word for other, q in questions.items() if other != id and not q.topic for word in _words(q.text)}
    ratio = {"# : #", "# to #"} if any(part.per for part in question.asked.values()) else set()
    return topic - others, frozenset({*(f"# {unit}" for unit in units), *ratio})


def _score(text: str, topic: tuple[Phrases, Phrases] | Phrases) -> int:
    words, counted = topic if isinstance(topic, tuple) else (topic, frozenset())
    tokens = tokenise(text, frozenset(), {})
    plain = keys_of(scan(text))
    numbered = " ".join("#" if token.kind == "number" else token.key for token in tokens)
    return sum(says(plain, [word]) for word in words) + sum(says(numbered, [phrase]) for phrase in counted)


def _topic_of(text: str, topics: Mapping[str, tuple[Phrases, Phrases]], current: str = "", is_new: bool = False) -> str:
    """A tie goes to the current question, or in a new paragraph to the one after it."""
    scores = {id: _score(text, topic) for id, topic in topics.items()}
    best = [id for id, score in scores.items() if score == max(scores.values()) > 0]
    if says(keys_of(scan(text)), english("calendar")):
        return ""
    following = dict(itertools.pairwise(["", *topics])).get(current, "")
    return next((id for id in (following * is_new, current) if id in best), best[0] if len(best) == 1 else "")


def _by_topic(body: str, owner: str, topics: Mapping[str, tuple[Phrases, Phrases]]) -> Iterator[tuple[str, str, bool]]:
    """Each piece with its question, and whether it clearly belongs there. A piece with no topic follows on."""
    sentences = _PIECE.findall(body + "\n")
    if list(topics) == [owner] or len(sentences) > MAX_SENTENCES:
        yield owner, body + "\n", len(sentences) <= MAX_SENTENCES
        return
    current, is_first, is_new = owner, True, False
    for sentence in sentences:
        clauses = _JOINT.split(sentence)
        # "Each is loaded 16 times and the ratio is 1:1" answers two questions.
        is_double = len({_topic_of(clause, topics) for clause in clauses if _has_number(clause)} - {""}) > 1
        for piece in clauses if is_double and not _is_one_thought(clauses) else [sentence]:
            statement = _REASON.split(piece)[0]
            topic = _topic_of(statement, topics, current, is_new) if _has_number(statement) else ""
            topic, is_new = topic or _topic_of(piece, topics, current, is_new), piece.endswith("\n\n")
            if owner and is_first:
                topic = owner
            current = topic or current
            is_first = is_first and not _has_number(piece)
            yield current, piece, bool(topic) or not _words(piece)


def _is_one_thought(clauses: Sequence[str]) -> bool:
    """Whether the rest follows from the first clause with a number, or explains it."""
    openers = english("concluding", "explaining")
    rest = list(itertools.dropwhile(lambda clause: not _has_number(clause), clauses))[1:]
    firsts = [word for clause in rest for word in _words(clause)[:1]]
    return any(word in openers for word in firsts) and not says(keys_of(scan(rest[0])), english("new_subject"))


def _numbers(text: str) -> list[float]:
    return [token.value for token in tokenise(text, frozenset(), {}) if token.kind == "number"]


def _has_number(text: str) -> bool:
    return bool(_numbers(text))


def _bare_values(text: str, count: int) -> list[str]:
    """The answers of a text that is nothing but one value for each question."""
    values = [value.strip() for value in re.split(r"\n|;|, ", text) if value.strip()]
    return values if len(values) == count and all(len(value) < 20 and _has_number(value) for value in values) else []
