"""The labelled uploads with clutter, odd builds and answers in odd places, through the real command."""

from cases import cases
from support import labelled, mmgrade


def test_grades_marks_and_findings_agree_with_the_labels(tmp_path):
    every = labelled("mp1-untidy") + labelled("mp1-unread")
    cases.write(every, tmp_path / "class")
    run = mmgrade("grade", tmp_path / "class", "--device", "cpu", "--out", tmp_path / "out")
    assert run.returncode == 0, run.stdout + run.stderr
    assert cases.compare(every, tmp_path / "out", findings=True)
