"""Prose fails closed: what is not plain gets a suggested score, in a group with the same value."""

import random
from collections import Counter

import pytest
from answering import KERNELS, LABELLED_SETS, kernel_of, labelled_marks, marks, statuses

TURNED = {
    "q1": [
        "16 times. Sorry, I meant 256",
        "16 (32)",
        "Half of 16 times",
        "16 times. Das stimmt nicht.",
        "16 times, per row",
        "16 times. That is the number for one row.",
        "16 times by one thread",
        "Each row of M and N is loaded 16 times",
        "The kernel is run 16 times",
        "16 times the width",
        "16 times. Multiply that by the number of threads.",
        "16 (the answer in the lecture). Mine is different.",
        "N times, where N is the number of elements",
        "16 threads load it 16 times each.",
        "-16",
        "under 16",
        "16 times, and that is per row",
        "16 times, which is the count for one warp",
        "16 times after the first load",
        "16 times. Each thread does this.",
        "16 times and 16 times",
        "It is loaded once by each of the threads in its row.",
    ],
    "q2": [
        "1:1 per matrix",
        "1:1 (bytes to flops)",
        "1:1:1",
        ">> 1:1",
        "loads : flops != 1:1",
        "1:1 when the multiply and add are fused",
        "Ignore 1:1",
        "The ratio of multiplies to adds is 1:1",
        "1:1 (32 loads, 16 flops)",
        "1 load per multiply-add",
        "The ratio is 2:1.",
    ],
}


@pytest.mark.parametrize(("id", "words"), [(id, words) for id, texts in TURNED.items() for words in texts])
def test_words_that_may_turn_a_value_send_it_to_review(id, words):
    text = f"1. {words}\n2. 1:1" if id == "q1" else f"1. 16\n2. {words}"
    assert marks(text)[id].criterion.status == "review"


@pytest.mark.parametrize(
    "text",
    [
        "Decoys\n1. 16\n2. 1:1",
        "n = 256\n1. n\n2. 1:1",
        "Wrong answers:\n1. 16\n2. 1:1",
        "1. 16\n2. 1:1\nPS double everything",
        "1. 16\n2. 1:1. Sorry, for the first one I meant 32.",
        "1. 16\n2. 1:1. Bei eins meinte ich 256",
        "1. 16\n2. 1:1\n\nOr rather\n1. 32\n2. 2:1",
    ],
)
def test_so_do_words_elsewhere_in_the_file(text):
    assert statuses(text) == ("review", "review")


def final_right_prose():
    """Files with two labelled sentences, each finally right, as those two sentences."""
    marked = (
        pair for name in ("everyday", "ordinary", "wordy", "strangers", "seminar") for pair in labelled_marks(name)
    )
    return [
        [criterion.answer.words for criterion in criteria.values()]
        for case, criteria in marked
        if kernel_of(case) == "plain" and all(c.status == "passed" and c.answer.in_prose for c in criteria.values())
    ]


STRANGE = [*"≠<>~±¬√∞✗@?‽§", "!=", ">>", "[ ]", "s/a/b/", "nicht", "hardly", "不是", "1̶", "zorble"]
OTHER_VALUES = ["It is {}.", "Make that {}.", "So {}.", "I get {}.", "Now it comes to {}.", "The answer is {}.", "({})"]


def test_a_strange_word_or_another_value_always_ends_a_final_mark():
    chance, files = random.Random(0), final_right_prose()
    assert len(files) > 30
    for _ in range(300):
        answers, index = list(chance.choice(files)), chance.randrange(2)
        if chance.random() < 0.5:
            words = answers[index].split(" ")
            words.insert(chance.randrange(len(words) + 1), chance.choice(STRANGE))
            answers[index] = " ".join(words)
        else:
            value = chance.choice([("256", "32 times", "7", "once"), ("2:1", "1 to 16", "0.5", "7")][index])
            answers[index] = f"{answers[index].rstrip('.')}. {chance.choice(OTHER_VALUES).format(value)}"
        assert statuses("1. {}\n2. {}".format(*answers))[index] == "review", answers[index]


@pytest.mark.parametrize("words", ["That was before.", "Only the first element.", "In shared memory.", "Test value."])
def test_known_words_that_give_no_reason_end_a_final_mark_wherever_they_stand(words):
    assert statuses(f"1. 16 times. {words}\n2. 1:1")[0] == "review"
    assert statuses(f"{words}\n1. 16 times\n2. 1:1") == statuses(f"1. 16\n2. 1:1\n\n{words}") == ("review",) * 2


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("16 times, not 256.", "passed"),
        ("16 times. With tiling it would be 1.", "passed"),
        ("Loads per element? 16", "passed"),
        ("Each elmeent is laoded 16 times", "passed"),
        ("16 times, not 16.", "review"),
        ("16 times. With my tiling it would be 1.", "review"),
        ("Without tiling it would be 16 times.", "review"),
        ("N/A", "failed"),
    ],
)
def test_what_may_stand_beside_the_answer(words, status):
    assert statuses(f"1. {words}\n2. 1:1")[0] == status


@pytest.mark.parametrize(
    "text", ["1. N/A, I had no time", "1. It is read once for each column of P.", "Tried by wxp834 on an RTX 2060."]
)
def test_a_stray_number_is_not_suggested(text):
    assert [marked.criterion.answer.value for marked in marks(text).values()] == ["", ""]


@pytest.mark.parametrize(
    ("word", "stray"), [("reuse", "Once the tiles are done, we store them."), ("computation", "SMs in a GTX 680: 8")]
)
def test_a_long_text_on_something_else_gives_no_value(word, stray):
    text = f"Our {word} keeps a tile in each bank, and the profiler shows full occupancy on the card.\n" * 4 + stray
    assert [marked.criterion.answer.value for marked in marks(text).values()] == ["", ""]


def test_a_suggestion_has_its_score_value_and_quote():
    marked = marks("1. Honestly, 16 times.\n2. I counted with care. The ratio is 33:32. Phew.")
    first, second = (one.criterion for one in marked.values())
    assert (first.score, first.answer.value, "Honestly" in first.reason) == (15, "16", True)
    assert (second.score, second.answer.value, second.answer.quote) == (0, "33:32", "The ratio is 33:32")
    assert "counts the store" in second.reason


def test_a_group_is_one_value_under_one_key():
    def group(words, kernel="plain"):
        return marks(f"1. {words}\n2. 1:1", facts=KERNELS[kernel])["q1"].criterion.answer.group

    assert group("It is loaded 256 times.") == group("Surely width * width times!") != ""
    others = [group("Surely 256 times", "shared"), group("Surely 32 times"), group("Surely 16"), group("32 or 16")]
    assert len({group("Surely 256 times"), *others}) == 5


def test_a_class_in_prose_comes_to_few_groups():
    names = ("ordinary", "everyday", "habits", "section", "classmates", "layouts", "explainers")
    assert set(names) <= LABELLED_SETS.keys()
    students = [marked for name in names for case, marked in labelled_marks(name) if kernel_of(case) == "plain"][:300]
    groups = Counter(c.answer.group for marked in students for c in marked.values() if c.status == "review")
    assert sum(groups.values()) > 3 * len(groups)
