"""Only a value or a plain sentence is final. All else gets a suggested score, in a group with the same value."""

import random
from collections import Counter

import pytest
from answering import KERNELS, LABELLED_SETS, kernel_of, labelled_marks, marks, statuses

from grader.answers.marking.labels import labels_in

PLAIN = {
    "q1": [
        "16",
        "WIDTH times",
        "16 loads per element",
        "Each element is loaded 16 times",
        "Every element of the input matrices is read sixteen times from global memory.",
        "The kernel loads each input element\n16 times.",
    ],
    "q2": [
        "1:1",
        "one load per flop",
        "32 loads to 32 operations, so 1:1.",
        "The ratio is 1.",
        "Each thread has 32 loads and 32 floating point operations, so it is 1:1.",
        "The memory-access to floating-point computation ratio in each thread is 1:1.",
    ],
}
NOT_PLAIN = {
    "q1": [
        "M is 16.",
        "Each element is 16.",
        "16 loads in total for the kernel.",
        "16 loads during the execution of the kernel",
        "The kernel is loaded 16 times",
        "Each element is loaded 256 times.",
        "Each element is loaded 16 times. It is 16 times.",
        "16 times. Sorry, I meant 256",
        "16 (32)",
        "Half of 16 times",
        "16 times. Das stimmt nicht.",
        "16 times, per row",
        "16 times by one thread",
        "Each row of M and N is loaded 16 times",
        "16 times the width",
        "N times, where N is the number of elements",
        "Each element is loaded 16 times the input",
        "Each element is loaded 16 times each time",
        "Old answer: 16",
        "16 threads",
        "-16",
        "under 16",
        "16 times and 16 times",
        "16 times - once",
        "0x10",
        "15%",
        "N/A",
    ],
    "q2": [
        "1:1 per matrix",
        "1:1 (bytes to flops)",
        "The ratio of bytes to flops is 1:1",
        "1:1:1",
        "1 to 1 to 1",
        "0.99",
        "1-1",
        ">> 1:1",
        "loads : flops != 1:1",
        "Ignore 1:1",
        "The ratio of multiplies to adds is 1:1",
        "The ratio of loads to reads is 1:1",
        "32 loads to 16 operations, so 1:1",
        "Each thread has 1",
        "1 load per multiply-add",
        "The ratio is 2:1.",
    ],
}


def with_answer(id, words):
    return f"1. {words}\n2. 1:1" if id == "q1" else f"1. 16\n2. {words}"


def pairs(answers):
    return [(id, words) for id, texts in answers.items() for words in texts]


@pytest.mark.parametrize(("id", "words"), pairs(PLAIN))
def test_a_value_or_a_plain_sentence_is_final(id, words):
    assert statuses(with_answer(id, words)) == ("passed", "passed")


@pytest.mark.parametrize(("id", "words"), pairs(NOT_PLAIN))
def test_anything_else_goes_to_review_and_leaves_the_other_question_alone(id, words):
    assert statuses(with_answer(id, words)) == (("review", "passed") if id == "q1" else ("passed", "review"))


def test_a_sentence_that_turns_the_ratio_over_is_read_that_way():
    def second(words):
        criterion = marks(f"1. once\n2. {words}", facts=KERNELS["shared"])["q2"].criterion
        return criterion.status, criterion.score

    assert second("The computation to memory access ratio is 16:1") == ("passed", 20)
    assert second("The computation to memory access ratio is 1:16") == ("review", 0)


@pytest.mark.parametrize(
    "files",
    [
        "1. 16\n2. 1:1\n\nOr rather\n1. 32",
        "1. 16\n2. 1:1. Sorry, for the first one I meant 32.",
        {"answers.txt": "1. 16\n2. 1:1", "notes.md": "Q1: on reflection, 32"},
        {"answers.txt": "1. 16\n2. 1:1", "kernel.cu (comments)": "Q1: 3 times"},
    ],
)
def test_two_labelled_answers_that_differ_need_a_person(files):
    first = marks(files)["q1"].criterion
    assert (first.status, first.reason.startswith("Two answers to this question")) == ("review", True)


@pytest.mark.parametrize(
    "readme",
    [
        "1. Run make -j 4\n2. Run the kernel 3 times",
        "With 512 x 512 matrices each element is loaded 512 times, and the ratio is 1:16 with tiles.",
        "Sizes tried:\n1. 8\n2. 32",
        "Grading:\n- Question 1: 15%\n- Question 2: 20 points",
    ],
)
def test_other_numbers_in_a_readme_do_not(readme):
    assert statuses({"answers.txt": "1. 16\n2. 1:1", "README.md": readme}) == ("passed", "passed")
    assert statuses({"README.md": readme}) == ("review", "review")


@pytest.mark.parametrize(
    "files",
    [
        "n = 256\n1. n\n2. 1:1",
        "Wrong answers:\n1. 16\n2. 1:1",
        "1. 16\n2. 1:1\n\nP.S. Double the first.",
        "-1. 16\n-2. 1:1\n+1. 256\n+2. 2:1",
        {"README": "1. 16\n2. 32\n3. 64"},
        {"README": "Speed-ups\n1. 2x\n2. 3x"},
    ],
)
def test_a_number_that_may_mean_something_else_is_not_final(files):
    assert statuses(files)[0] == "review"


STRANGE = [*"≠<>~±¬√∞✗@?‽§", "!=", ">>", "[ ]", "s/a/b/", "nicht", "hardly", "不是", "1̶", "zorble"]
OTHER_VALUES = ["It is {}.", "Make that {}.", "so {}", "I get {}.", "or {}", "The answer is {}.", "({})"]


def test_a_strange_word_or_another_value_always_ends_a_final_mark():
    chance = random.Random(0)
    for _ in range(300):
        id, words = chance.choice(pairs(PLAIN))
        if chance.random() < 0.5:
            parts = words.split(" ")
            parts.insert(chance.randrange(len(parts) + 1), chance.choice(STRANGE))
            words = " ".join(parts)
        else:
            value = chance.choice(("256", "32 times", "once") if id == "q1" else ("2:1", "1 to 16", "0.5"))
            words = f"{words.rstrip('.')}{chance.choice('.,')} {chance.choice(OTHER_VALUES).format(value)}"
        assert marks(with_answer(id, words))[id].criterion.status == "review", words


@pytest.mark.parametrize("text", ["1. N/A, I had no time", "1. It is read once for each column of P.", "1. 16 or 32"])
def test_a_stray_number_is_not_suggested(text):
    assert [marked.criterion.answer.value for marked in marks(text).values()] == ["", ""]


def test_a_suggestion_has_its_score_value_quote_and_one_plain_reason():
    marked = marks("1. Honestly, 16 times.\n2. I counted with care. The ratio is 33:32. Phew.")
    first, second = (one.criterion for one in marked.values())
    assert (first.score, first.answer.value) == (15, "16")
    assert first.reason.startswith("The answer is more than a plain value, and seems to give 16, which is the key.")
    assert (second.score, second.answer.value, second.answer.quote) == (0, "33:32", "The ratio is 33:32")
    assert "counts the store" in second.reason


def test_a_group_is_one_value_under_one_key():
    def group(words, kernel="plain"):
        return marks(f"1. {words}\n2. 1:1", facts=KERNELS[kernel])["q1"].criterion.answer.group

    assert group("It is loaded 256 times.") == group("Surely width * width times!") != ""
    others = [group("Surely 256 times", "shared"), group("Surely 32 times"), group("Surely 16"), group("32 or 16")]
    assert len({group("Surely 256 times"), *others, group("")}) == 6


def test_a_class_in_prose_comes_to_few_groups():
    names = ("ordinary", "everyday", "habits", "section", "classmates", "layouts", "explainers")
    assert set(names) <= LABELLED_SETS.keys()
    students = [marked for name in names for case, marked in labelled_marks(name) if kernel_of(case) == "plain"][:300]
    groups = Counter(c.answer.group for marked in students for c in marked.values() if c.status == "review")
    assert sum(groups.values()) > 8 * len(groups)


@pytest.mark.parametrize(
    ("text", "found"),
    [("collect2: ld returned 1 exit status", []), ("frage1: 16 mal\nfrage2: 1:1", [0, 1]), ("Frage 2: 1:1", [1])],
)
def test_a_name_that_ends_in_a_digit_is_a_label_only_with_its_fellow(text, found):
    assert [label.index for label in labels_in(text, {"q1": "How often?", "q2": "What ratio?"})] == found
