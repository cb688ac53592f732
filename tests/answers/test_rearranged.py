"""Joining, re-wrapping, reordering or unlabelling right answers may send them to review, but never costs points."""

import random
import re
import textwrap
from functools import cache

import pytest
from answering import KERNELS, LABELLED_SETS, kernel_of, labelled_marks, marks, rubric_for

LABELS = (
    "",
    "",
    "",
    "{id}) ",
    "Part {id}: ",
    "For part {id}, ",
    "Finally, for part {id} ",
    "and in {id} I get ",
    "Also ",
)
JOINTS = ("\n", "\n\n", ". ", ". ", "; ", ", ", " ")


@cache
def right_answers():
    """The kernel and the passages of each case whose answers are all labelled right."""
    found = []
    for case, marked in (pair for name in LABELLED_SETS for pair in labelled_marks(name)):
        passages = {id: criterion.answer.words for id, criterion in marked.items() if id != "d_reason"}
        if all(case.get(id) == "right" and marked[id].score == marked[id].max_score for id in passages):
            found.append((kernel_of(case), passages))
    return found


def rearranged(passages, chance):
    order = chance.sample(list(passages), len(passages)) if chance.random() < 0.3 else passages
    label, joint, text = chance.choice(LABELS), chance.choice(JOINTS), ""
    for id in order:
        if chance.random() < 0.4:
            label, joint = chance.choice(LABELS), chance.choice(JOINTS)
        is_like_a_label = re.match(r"1\b(?!\s*\w|[:/])", passages[id])  # nobody can tell "1. 16" from a numbering
        written = "Part {id}: " if is_like_a_label else label
        text += written.format(id=id.removeprefix("q")) + passages[id].removesuffix(".") + joint
    width = chance.choice((0, 0, 40, 72, 10_000))
    return textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False) if width else text


def zeros(seed):
    chance = random.Random(seed)
    for kernel, passages in chance.sample(right_answers(), 300):
        text = rearranged(passages, chance)
        for id, marked in marks(text, rubric_for(kernel), KERNELS[kernel]).items():
            if id in passages and marked.criterion.status in ("failed", "partial"):
                yield id, marked.criterion.reason, text


@pytest.mark.parametrize("seed", range(1))
def test_rearranging_a_right_answer_never_costs_points(seed):
    assert len(right_answers()) > 300
    assert list(zeros(seed)) == []
