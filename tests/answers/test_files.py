"""Finding and reading the answers. formats/ holds what pandoc, LibreOffice and pdfTeX made of a few texts."""

import io
import random
import zipfile
from pathlib import Path

import pytest
from answering import KERNELS, documents, marks, rubric, statuses
from msgspec.structs import replace
from support import mmgrade

from grader.answers import find_answers
from grader.answers.reading import documents as reading
from grader.answers.records import Document
from grader.sandbox import missing_layers

FORMATS = Path(__file__).parent / "formats"
SUFFIXES = ["md", "tex", "pdf", "latex.pdf", "docx", "doc", "odt", "rtf"]
RIGHT, REVIEW = ("passed",) * 2, ("review",) * 2
ANSWERS = "1. Each element is loaded 16 times.\n2. The ratio is 1:1.\n"
README = "Matrix multiplication\n\n1. Run make -j 4\n2. Run ./matrixmul with 3 arguments\n"
QUESTIONS = [question.text for question in rubric("mp1.1").questions.values()]
SHEET = "1) Edit 2 functions.\n2) Answer:\n\n  1. {}\n\n  2. {}\n\nGrading:\n  - Question 1: 15%\n".format(*QUESTIONS)
CLUTTER = {
    "README.md": README,
    "task.txt": SHEET,
    "m.txt": "# 0.0001\n" + "1.5 16.0 " * 128,
    "run.log": "Test PASSED\n",
}
PHOTO = b"\xff\xd8\xff\xe0" + bytes(100)


def sample(name):
    return (FORMATS / name).read_bytes()


def edited_docx(old=b"", new=b"", padding=0):
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(FORMATS / "traffic.docx") as source,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
        copy.writestr("padding", bytes(padding))
    return packed.getvalue()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_gets_the_same_marks_whatever_its_name(suffix):
    """These have automatic numbering, raised powers and struck-out text."""
    marked = marks({"upload": sample(f"worksheet.{suffix}")}, rubric("tiling-worksheet"), None)
    expected = [("passed", 5), ("review", 5), ("review", 2.5), ("review", 5), ("review", 0)]
    assert [(m.criterion.status, m.criterion.score) for m in marked.values()] == expected


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_equations_keep_their_fractions_and_powers(suffix):
    first, second = marks({"upload": sample(f"traffic.{suffix}")}).values()
    assert (first.criterion.answer.value, "2^4 times" in first.criterion.answer.quote) == ("16", True)
    if suffix == "doc":  # its equations are embedded objects
        assert (second.criterion.status, second.criterion.answer.unreadable) == ("review", ("upload",))
    else:
        assert second.criterion.answer.value == "33:32"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_however_it_was_saved(encoding, line_end):
    text = "Course: Génie – “lab 1”\n1. Each element is loaded 4² times.\n2. 32 ÷ 16 = 2\n".replace("\n", line_end)
    assert statuses(text.encode(encoding)) == ("passed", "failed")


@pytest.mark.parametrize("name", ["answers.txt", "deep/down/ab12", "README", "output.txt"])
def test_the_answers_are_found_among_clutter(name):
    marked = marks(CLUTTER | {name: ANSWERS, "a.out": b"\x7fELF" + bytes(50)})
    assert [(m.criterion.status, m.criterion.answer.file) for m in marked.values()] == [("passed", name)] * 2
    assert statuses(CLUTTER | {name: "1. 3 times\n2. TODO"}) == ("failed", "review")


@pytest.mark.parametrize("files", [{"answers.txt": ""}, CLUTTER, {"ab12.txt": "Sechzehnmal, und eins zu eins."}])
def test_what_was_not_found_is_a_suggested_zero_in_one_group(files):
    for id, marked in marks(files).items():
        (found,) = marked.findings
        assert (marked.criterion.status, marked.criterion.score, marked.criterion.answer.words) == ("review", 0, "")
        assert (found.code, found.severity) == ("missing-answer", "warning")
        assert marked.criterion.answer.group == marks({}, facts=KERNELS["shared"])[id].criterion.answer.group != ""


def test_two_copies_conflict_only_if_they_differ():
    assert statuses({"a.txt": ANSWERS, "a.md": "1. **16**\n2. 1 to 1"}) == RIGHT
    marked = marks({"old.txt": "1. 16\n2. 2:1", "new.txt": ANSWERS})
    assert [m.criterion.status for m in marked.values()] == ["passed", "review"]
    assert all(words in marked["q2"].criterion.answer.words for words in ("old.txt", "2:1", "new.txt", "1:1"))


def test_a_file_for_each_question():
    assert statuses({"q1.txt": "16", "q2.txt": "1:1"}) == RIGHT


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (PHOTO, "is a picture"),
        (sample("scan.pdf"), "is a scan"),
        (sample("traffic.pdf")[:900], "is damaged"),
        (sample("traffic.docx")[:5000], "is damaged"),
        (random.Random(1).randbytes(3000), "not in a format"),
        (b"", "is empty"),
        (bytes(reading.MAX_BYTES + 1), "limit of 20 MB"),
        (sample("long.pdf"), "limit of 30 pages"),
        (b"word " * 9000, "limit of 40,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_goes_to_review(data, cause):
    files = {"README.md": README, "mine.pdf": data}
    for marked in marks(files).values():
        assert (marked.criterion.status, marked.criterion.answer.unreadable) == ("review", ("mine.pdf",))
        assert cause in marked.criterion.reason
        assert marked.criterion.answer.group == ""
    assert all(cause in found.findings[0].message for found in find_answers(documents(files), rubric("mp1.1")))


def test_a_document_that_unpacks_past_the_limit():
    assert "unpacks to more than" in documents({"a.docx": edited_docx(padding=101 * 2**20)})[0].problem


def test_a_photo_never_stands_in_the_way_of_points_and_always_of_a_zero():
    assert statuses({"answers.txt": "1. 16\n2. 2:1", "page.jpg": PHOTO}) == ("passed", "review")


@pytest.mark.parametrize("name", ["picture.docx", "picture.pdf"])
def test_an_answer_that_is_a_picture_goes_to_review(name):
    first, second = marks({name: sample(name)}).values()
    assert (first.criterion.status, second.criterion.status) == ("passed", "review")
    assert second.criterion.answer.unreadable == (name,)


def test_a_parser_that_runs_away_is_stopped(monkeypatch):
    def endless(name, data):
        while True:
            pass

    monkeypatch.setattr("grader.answers.reading.pdf.read_pdf", endless)
    monkeypatch.setattr("grader.answers.reading.confined.CPU_SECONDS", 1)
    assert "could not be read within 1 s" in documents({"a.pdf": b"%PDF-"})[0].problem


@pytest.mark.skipif("Landlock" in missing_layers(), reason="needs Landlock")
def test_a_parser_cannot_read_the_instructors_files(monkeypatch, tmp_path):
    (tmp_path / "canary").write_text("secret")
    monkeypatch.setattr(
        "grader.answers.reading.pdf.read_pdf", lambda name, _: Document(name, (tmp_path / "canary").read_text())
    )
    (document,) = documents({"a.pdf": b"%PDF-"})
    assert (document.text, bool(document.problem)) == ("", True)


@pytest.mark.parametrize("name", ["mp1.1", "tiling-worksheet"])
def test_our_own_task_sheet_answers_nothing(tmp_path, name):
    assert mmgrade("starter", tmp_path / "sheet", "--rubric", name).returncode == 0
    sheet = {"TASK.md": (tmp_path / "sheet/TASK.md").read_text()}
    assert {marked.criterion.answer.words for marked in marks(sheet, rubric(name)).values()} == {""}
    assert statuses(sheet | {"my-answers.txt": "1. 3"}, rubric(name))[0] == "failed"


@pytest.mark.parametrize(
    "text",
    [
        "Lab 1\nab12\n\nCollaborators: none\n\n1. 16\n2. 1",
        "Run it with ./matrixmul, please.\n\n## Answers\n1. 16\n2. 1",
    ],
)
def test_headings_are_no_part_of_an_answer(text):
    assert statuses(text) == RIGHT


@pytest.mark.parametrize(
    "text",
    ["1. {}\n2. {}\n\nsixteen\none".format(*QUESTIONS), "1. The ratio is 1:1.\n2. Each element is loaded 16 times."],
)
def test_answers_out_of_place_are_never_zero(text):
    assert "failed" not in statuses(text)


def test_a_rubric_with_no_questions_passes_over_every_document():
    no_questions = replace(rubric("mp1.1"), questions={})
    assert marks(CLUTTER | {"answers.txt": ANSWERS}, no_questions) == {}
    assert find_answers(documents(CLUTTER), no_questions) == ()


def test_a_parser_that_cannot_start_is_our_failure(monkeypatch):
    def fail(*arguments, **options):
        raise ImportError("no such library")

    for broken in ("grader.answers.reading.pdf.read_pdf", "grader.sandbox.confine"):
        monkeypatch.setattr(broken, fail)
        with pytest.raises(RuntimeError, match="could not start: no such library"):
            documents({"a.pdf": sample("traffic.pdf")})


COMMENTS = "kernel.cu (comments)"
STEPS = "1. copy M, 16 floats a row\n\n2. launch 1 block\n\nCompute M * N on the device\n\nPrint 1000 elements"


def test_comments_count_only_where_they_answer():
    assert [marked.criterion.answer.words for marked in marks({COMMENTS: STEPS}).values()] == ["", ""]
    assert statuses({COMMENTS: f"{STEPS}\n\nQ1: Each element is loaded 16 times.\nQ2: The ratio is 1:1."}) == RIGHT
    assert statuses({COMMENTS: f"1. 16 times\n2. 1:1\n\n{STEPS}"}) == RIGHT


@pytest.mark.parametrize(
    "files",
    [
        {"lab1.txt": "Lab 1\n\n1. Sign in.\n\n2. Load the toolkit:\nsource /opt/cuda-5.0/env.sh\n\n3. Upload it."},
        {"README.md": "# Lab 2\n\nOne more thing: git asks for a token each time you push.\nIt is 3 times faster."},
        {"notes.txt": "Build it with make, and then run ./matrixmul on 2 files."},
    ],
)
def test_documents_that_plainly_hold_no_answer_are_passed_over(files):
    assert [marked.criterion.answer.words for marked in marks(files).values()] == ["", ""]
    assert statuses(files | {"answers.txt": ANSWERS}) == RIGHT


def test_a_readme_in_another_language_may_hold_the_answers():
    assert statuses({"README": "Cada elemento se carga 16 veces."}) == REVIEW


@pytest.mark.parametrize("stray", ["1) 0.35\n2) 0.31\n", "Part 1: 16 x 16\n"])
def test_stray_numbered_values_give_no_final_mark_and_hide_no_answer(stray):
    assert statuses({"run.txt": stray}) == REVIEW
    prose = "Each element is loaded 16 times. The ratio of loads to operations is 1:1."
    marked = marks({"run.txt": stray, "answers.txt": prose})
    assert [each.criterion.score for each in marked.values()] == [15, 20]


def test_a_page_s_styles_raise_a_power_and_strike_text_out():
    style = "<style>.up{vertical-align:super}.out{text-decoration:line-through}</style>"
    page = f'<html>{style}<p>Q1: <span class="out">9</span>2<span class="up">4</span></p><p>Q2: 1:1</p></html>'
    assert statuses({"answers.html": page}) == RIGHT


def test_a_remark_opens_only_the_questions_that_it_may_be_about_and_is_shown():
    assert statuses({"answers.txt": "Q1: 16\nQ2: 1:1\n\nCorrection for Q2: I meant 2:1"}) == ("passed", "review")
    first = marks({"answers.txt": "Q1: 16\nQ2: 1:1\n\nPlease double my count of the loads."})["q1"].criterion
    assert first.status == "review" and "Please double" in first.answer.words
