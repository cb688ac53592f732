"""Labelled answers: none may be marked wrongly, and enough must be decided."""

from pathlib import Path

import pytest
import yaml
from answering import KERNELS, marks, rubric_for
from cases import cases
from support import ROOT, labelled, mmgrade

SETS = Path(__file__).parent / "sets"
STATUS = {"right": "passed", "partial": "partial", "wrong": "failed", "missing": "failed", "unclear": "review"}


def outcomes(labelled_cases):
    for case in labelled_cases:
        kernel = "worksheet" if "a" in case else case.get("kernel", "plain")
        for id, marked in marks(case["text"], rubric_for(kernel), KERNELS[kernel]).items():
            if id in case:
                yield STATUS[case[id]], marked.criterion.status, id, case["text"]


def cases_of(name):
    return labelled(name) if name.endswith("-answers") else yaml.safe_load((SETS / f"{name}.yaml").read_bytes())


# These sets were written to mislead the marker, so it may hand more of them to a person.
SHARE_DECIDED = {
    "essays": 0.8,
    "sloppy": 0.7,
    "part-counts": 0.65,
    "traps": 0.55,
    "unfinished-sums": 0.6,
    "implied": 0.5,
    "awkward": 0.3,
}
SHARE_DECIDED["stranger-worksheets"] = 0.8  # several leave a part out with no label, which a person must confirm


@pytest.mark.parametrize("name", ["mp1-answers", "worksheet-answers", *sorted(path.stem for path in SETS.iterdir())])
def test_no_wrong_marks_and_few_reviews(name):
    results = list(outcomes(cases_of(name)))
    clear = [result for result in results if result[0] != "review"]
    unclear = [got for expected, got, *_ in results if expected == "review"]
    assert [result for result in clear if result[1] not in (result[0], "review")] == []
    assert sum(expected == got for expected, got, *_ in clear) >= SHARE_DECIDED.get(name, 0.85) * len(clear)
    assert unclear.count("review") >= 0.7 * len(unclear)


def test_the_worksheets_through_the_command(tmp_path):
    cases.write(labelled("worksheet-answers"), tmp_path / "class")
    done = mmgrade("grade", tmp_path / "class", "--rubric", "tiling-worksheet", "--out", tmp_path / "out", cwd=ROOT)
    assert done.returncode == 0, done.stderr
    assert cases.compare(labelled("worksheet-answers"), tmp_path / "out", findings=False)
