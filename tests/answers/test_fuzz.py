"""Seeded: no text or file makes the marking raise, and some kinds of change never change a mark."""

import random
from pathlib import Path

import msgspec
import pytest
from answering import KERNELS, documents, marks, rubric, rubric_for, statuses
from support import labelled

from grader.answers import find_answers

CASES = labelled("mp1-answers") + labelled("worksheet-answers")
WORDS = sorted({word for case in CASES for word in case["text"].split()})
SIGNS = [
    *"()[]{}^*/+-=:,.%$\\|\n\0?",
    "0",
    "9" * 15,
    "1e9",
    "0.0",
    "sqrt(",
    "²",
    "٣",
    "\\frac{",
    "\n2. ",
    "\nb) ",
    "per",
]


def check(files):
    for name in ("plain", "worksheet"):
        for marked in marks(files, rubric_for(name), KERNELS[name]).values():
            assert 0 <= marked.criterion.score <= marked.criterion.max_score
            msgspec.json.encode(marked)


@pytest.mark.parametrize("seed", range(2))
def test_scrambled_answers(seed):
    chance = random.Random(seed)
    for _ in range(40):
        words = chance.choice(CASES)["text"].split(" ")
        for _ in range(chance.randrange(1, 25)):
            words.insert(chance.randrange(len(words) + 1), chance.choice(chance.choice([WORDS, SIGNS])))
        text = chance.choice([" ", " ", ""]).join(words)
        check(text)
        assert len(find_answers(documents(text), rubric("mp1.1"))) == 2


@pytest.mark.parametrize(
    "piece", ["(", "9^", "(1+", "2(", "1:", "1/", "1. ", "*_", "{$", "16 loads per ", "a) 4 tiles, "]
)
def test_long_repeats(piece):
    check("1. " + piece * 150 + "\n2. " + piece * 30)


def test_damaged_documents():
    chance = random.Random(0)
    for path in sorted((Path(__file__).parent / "formats").glob("traffic.*")):
        data = bytearray(path.read_bytes())
        for _ in range(20):
            data[chance.randrange(len(data))] = chance.randrange(256)
        check({path.name: bytes(data)})


def test_only_the_key_earns_points():
    chance = random.Random(0)
    for _ in range(100):
        count, top, bottom = (chance.choice([1, 2, 16, 32, chance.randrange(1, 5000)]) for _ in range(3))
        first = chance.choice(["{}", "{} times", "Each element is loaded {} times."])
        second = chance.choice(["{}:{}", "{} loads / {} flops", "The ratio is {} to {}.", "{} reads and {} operations"])
        got = statuses(f"1. {first.format(count)}\n2. {second.format(top, bottom)}")
        assert (got[0] == "passed") == (count == 16)
        assert got[1] != ("failed" if top == bottom else "passed")


def test_a_calculation_is_worth_what_python_makes_of_it():
    chance = random.Random(0)

    def calculation(depth):
        if not depth or chance.random() < 0.3:
            return str(chance.randrange(1, 40))
        left, right, sign = calculation(depth - 1), calculation(depth - 1), chance.choice("+*")
        return chance.choice(["{} {} {}", "({}{}{})"]).format(left, sign, right)

    for _ in range(100):
        written = calculation(3)
        answer = marks(f"Q1: {written.replace('*', chance.choice('*·'))}")["q1"].criterion.answer
        assert (answer.value, answer.in_prose) == (str(eval(written)), False), written


@pytest.mark.parametrize("change", [str.upper, lambda text: f"Lab 1, group 16\nID 20251234\n\n{text}\n\n"])
def test_letter_case_and_headings_never_turn_a_mark(change):
    for case in labelled("mp1-answers"):
        facts = KERNELS[case["kernel"]]
        if "\\" not in case["text"]:
            pairs = zip(statuses(case["text"], facts=facts), statuses(change(case["text"]), facts=facts), strict=True)
            assert all({before, after} != {"passed", "failed"} for before, after in pairs), case["id"]
