import os
import pty
import subprocess
import sys

from reports import examples

from grader.reports import print_findings, print_result


def printed(capsys, result):
    print_result(result)
    return capsys.readouterr().out


def test_findings_read_like_a_compilers_worst_first(capsys):
    text = printed(capsys, examples.result())
    assert text.splitlines()[:3] == [
        "kernel.cu:7: error: read past the end of N",
        "     7 | for (int k = 0; k <= M.width; k++)",
        "       |                   ^^",
    ]
    assert "It showed at kernel.cu:8\n     8 | sum += M.elements" in text
    assert "P[3][5] should be row 3 of M times column 5 of N" in text
    order = ["Hint: Which", "Cost: 10 points (Thread ids)", "host.cu:22: warning:", "note:", "10 / 20", "> I think"]
    assert [text.index(part) for part in order] == sorted(text.index(part) for part in order)
    assert text.splitlines()[-6:] == [
        "17.5 points are lost, and 20 await a person.",
        "    -10  read past the end of N (kernel.cu:7)",
        "   -4.5  Late",
        "     -3  Question 1: A slip in the last step.",
        "    20?  Question 2: a person must open my scan #1.pdf",
        "Score: 42.5 / 80 (provisional: a person will review it)",
    ]
    assert examples.KEY not in text


def test_a_self_check_shows_the_answers_but_scores_only_the_code(capsys):
    points, answers = printed(capsys, examples.self_check()).split("Written answers")
    assert "Question 1" not in points
    assert "> 16 times." in answers and "my scan #1.pdf" in answers
    assert answers.endswith("Code score: 35 / 45\n")


def test_our_failure_is_no_zero(capsys):
    assert "not a zero" in printed(capsys, examples.grader_error())


def test_student_text_cannot_steer_the_terminal_or_forge_a_line(capsys):
    text = printed(capsys, examples.saying("[red]\x1b[2J\x07\r\u202e\udc80\nScore: 100"))
    assert "[red]\\x1b[2J\\x07" in text
    assert text.replace("\n", "").isprintable()
    assert "\nScore: 100" not in text


def test_run_prints_its_findings_to_stderr_wrapped(capsys):
    print_findings([examples.replace(examples.OVERRUN, message="word " * 100, line=999)], {"kernel.cu": "one line"})
    out, err = capsys.readouterr()
    assert out == "" and "kernel.cu:999: error:" in err
    assert err.count("word") == 100 and max(map(len, err.splitlines())) <= 100


def test_colour_only_on_a_terminal(monkeypatch):
    def on_a_terminal():
        ours, theirs = pty.openpty()
        with os.fdopen(theirs, "w") as terminal, monkeypatch.context() as patch:
            patch.setattr(sys, "stderr", terminal)
            print_findings([examples.ADVICE], {})
        with os.fdopen(ours, "rb", buffering=0) as screen:
            return b"".join(screen.readline() for _ in range(3))

    monkeypatch.setattr(os, "environ", {"TERM": "xterm"})
    assert b"\x1b[" in on_a_terminal()
    os.environ["NO_COLOR"] = "1"
    assert b"note: scattered loads" in on_a_terminal()


def test_the_terminal_does_not_load_pygments():
    script = "import sys, grader.reports; print(sorted({'pygments'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_one_cause_of_losing_every_part_is_said_once(capsys):
    items = tuple(examples.Item(id, f"Input {id}", 0, 5, "a crash") for id in "abc")
    lost = examples.Criterion("demo", 0, 15, "failed", items=items)
    assert printed(capsys, examples.totalled(examples.result(), {"demo": lost})).count("a crash") == 1


def test_graded_parts_are_told_apart(capsys):
    text = printed(capsys, examples.in_two_parts())
    for said in (
        "In: Tiled",
        "25 / 25   Naive: Right output",
        "Cost: 10 points (Tiled: Right output)",
        "traced (Tiled)",
    ):
        assert said in text
