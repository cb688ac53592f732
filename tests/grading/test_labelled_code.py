"""Every labelled solution, through the real command."""

import json
import os

import pytest
from cases import cases
from support import ROOT, labelled, mmgrade

# The causes are a class of their own, since only they need the whole search.
SETS = {
    "mp1.1": ("mp1.1", ["mp1-code", "mp1-more-code"]),
    "tiled": ("tiled", ["tiled-code", "tiled-more-code"]),
    "causes": ("tiled", ["tiled-causes"]),
}
pytestmark = pytest.mark.parametrize("group", SETS)


def graded(folder, group, device):
    rubric, names = SETS[group]
    every = [case for name in names for case in labelled(name)]
    cases.write(every, folder / "class")
    needs_whole_search = any(case.get("only") for case in every)
    env = os.environ | ({} if needs_whole_search else {"PYTHONPATH": str(ROOT / "tests/short_search")})
    run = mmgrade("grade", folder / "class", "--rubric", rubric, "--device", device, "--out", folder / device, env=env)
    assert run.returncode == 0 and "Traceback" not in run.stderr, run.stdout + run.stderr
    return [(case, json.loads((folder / device / case["id"] / "result.json").read_text())) for case in every]


def criteria_of(result):
    return {criterion["id"]: criterion for section in result["sections"] for criterion in section["criteria"]}


def test_grades_and_findings_agree_with_the_labels(group, tmp_path):
    results = graded(tmp_path, group, "cpu")
    misses = {case["id"]: cases.code_misses(case, result, criteria_of(result), True) for case, result in results}
    assert {id: found for id, found in misses.items() if found} == {}

    for case, result in results:
        for id, criterion in criteria_of(result).items():
            charged = [cost["points"] for f in result["findings"] for cost in f["costs"] if cost["criterion"] == id]
            if criterion["status"] != "review":
                lost = criterion["max_score"] - criterion["score"]
                assert sum(charged) == pytest.approx(lost, abs=0.21), f"{case['id']}: {id} lost points unexplained"
        if set(case["expect"].values()) == {"full"} and len(case["expect"]) >= 3:
            assert all(c["status"] != "review" for c in criteria_of(result).values() if not c["answer"]), case["id"]


@pytest.mark.gpu
def test_a_gpu_gives_the_same_grades(group, tmp_path):
    def verdict(result):
        scores = {id: (criterion["score"], criterion["status"]) for id, criterion in criteria_of(result).items()}
        codes = [(f["code"], f["line"]) for f in result["findings"] if f["code"] != "devices-disagree"]
        return scores, codes, result["measured"]

    on_cpu, on_gpu = (graded(tmp_path, group, device) for device in ("cpu", "gpu"))
    assert {result["device"]["kind"] for _, result in on_gpu} == {"gpu"}
    assert {case["id"]: verdict(result) for case, result in on_gpu} == {case["id"]: verdict(r) for case, r in on_cpu}
    if group == "tiled":
        timings = on_gpu[0][1]["details"]["timings"]
        assert timings and all(row["student"] > 0 and row["reference"] > 0 for row in timings)
