"""Prose fails closed: what is not plain gets a suggested score, in a group with the same value."""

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
        "16 times and 16 times",
        "It is loaded once by each of the threads in its row.",
    ],
    "q2": [
        "1:1 per matrix",
        "1:1 (bytes to flops)",
        "1:1:1",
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
        "Wrong answers:\n1. 16\n2. 1:1",
        "1. 16\n2. 1:1\nPS double everything",
        "1. 16\n2. 1:1. Sorry, for the first one I meant 32.",
        "1. 16\n2. 1:1. Bei eins meinte ich 256",
        "1. 16\n2. 1:1\n\nOr rather\n1. 32\n2. 2:1",
    ],
)
def test_so_do_words_elsewhere_in_the_file(text):
    assert statuses(text) == ("review", "review")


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
