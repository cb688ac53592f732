import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace
from small_class import RUBRIC, SmallClass, answers
from support import ROOT, write_files

from grader.classroom.folder import encode_record, read_record
from grader.classroom.stored import StudentRecord
from grader.result import Criterion
from grader.review.deciding import give_scores
from grader.review.scores import TypedScores
from grader.review.store import ReviewStore
from grader.totals import totalled
from grader.web.review.views import Position, review_view

ALIKE = answers(why="Each value is reused.")


def four(folder):
    odd = answers(warp=48, why="No idea \x1b[2J [bold]at all.")
    return SmallClass(folder, **{"007": ALIKE, "alike": ALIKE, "odd": odd, "vague": answers(warp="32 or 64")})


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    course = four(tmp_path_factory.mktemp("graded"))
    course.grade()
    return course


@pytest.fixture
def course(graded_once, tmp_path):
    course = four(tmp_path)
    shutil.copytree(graded_once.out, course.out)
    return course


def test_one_decision_covers_a_group_and_a_review_resumes_with_no_uploads(course):
    shutil.rmtree(course.uploads)
    course.rubric.unlink()
    shown = course.review("18 Good, but say how often.\nq\n", "--criterion", "q2", "--by", "first")
    assert all(words in shown for words in ("2 students", "Why does tiling help?", "Each value is reused."))
    assert "\x1b" not in shown
    assert "[bold]at all" in shown
    assert course.scores()["007"] == course.scores()["alike"] == ("28", "graded")
    saved = course.decisions()["007"]["q2"]
    assert (saved["by"], saved["upload"]) == ("first", course.result("007")["upload_digest"])
    assert "Good, but say how often." in (course.out / "alike/report.html").read_text()
    assert "# Your decisions." in (course.out / "overrides.yaml").read_text()

    shown = course.review("99\nwhat\n2,5\na\nf\n")
    assert "from 0 to 10" in shown
    assert "Each value is reused.\n" not in shown
    assert "Still open in the class: 0" in shown
    assert (course.scores()["odd"], course.scores()["vague"]) == (("0", "graded"), ("22.5", "graded"))


def test_a_group_can_be_split_and_a_slip_taken_back(course):
    course.review("o\n1\nb\n11\n12\n", "--criterion", "q2")
    assert {id: entry["q2"]["score"] for id, entry in course.decisions().items()} == {"007": 11, "alike": 12}


def test_a_student_is_pulled_out_of_a_group(course):
    assert "students in this group" in course.review("x odd\nx 007\n5\n6\n", "--criterion", "q2")
    assert {id: entry["q2"]["score"] for id, entry in course.decisions().items()} == {"alike": 5, "007": 6}


def test_reopening_a_student_reaches_a_settled_mark_and_its_finding_goes(course):
    assert [f["code"] for f in course.result("odd")["findings"] if f["severity"] == "error"] == ["wrong-answer"]
    course.review("4\n\n", "--student", "odd")
    assert [f["costs"] for f in course.result("odd")["findings"] if f["costs"]] == [[{"criterion": "q1", "points": 6}]]
    course.review("f On appeal.\n", "--student", "odd", "--criterion", "q1")
    assert course.criterion("odd", "q1")["decision"]["automatic_score"] == 0
    assert not [finding for finding in course.result("odd")["findings"] if finding["severity"] == "error"]


def test_a_decision_survives_a_regrade_until_the_upload_changes(course):
    course.review("15\n", "--criterion", "q2")
    course.submit(alike=answers(why="Something else."))
    printed = course.grade()
    assert "open again: alike q2" in printed
    assert "007:" not in printed
    assert (course.scores()["007"], course.scores()["alike"]) == (("25", "graded"), ("10", "review"))
    assert "The upload has changed" in course.review("7\n", "--criterion", "q2")
    assert course.scores()["alike"] == ("17", "graded")


def test_it_brings_in_what_was_typed_by_hand(course):
    (course.out / "overrides.yaml").write_text("students:\n  007: {q2: 5}\n")
    assert "007: 10 -> 15" in course.review("")
    assert course.scores()["007"] == ("15", "graded")


def test_a_decision_follows_a_change_of_weights_and_an_old_one_stays_points(course):
    (course.out / "overrides.yaml").write_text("students:\n  odd: {q2: 20}\n")
    course.review("f\n7 1/2 of it\na good try, 10\n7 1/2\n", "--criterion", "q2")
    assert (course.decisions()["vague"]["q2"]["score"], course.decisions()["vague"]["q2"]["out_of"]) == (7.5, 20)
    course.rubric.write_text(RUBRIC.replace("points: 20", "points: 30"))
    course.grade()
    assert [course.criterion(id, "q2")["score"] for id in ("007", "vague", "odd")] == [30, 11.3, 20]
    course.rubric.write_text(RUBRIC.replace("points: 20", "points: 8"))
    assert "the score of odd, q2 is 20" in course.grade(status=2)


def test_a_student_is_found_by_their_name_on_the_roster(course, tmp_path):
    roster = 'id,name\n007,"Alike, Première"\nalike,"Alike, Second"\nodd,Odd Answer\nvague,Vague Answer\n'
    course.grade("--roster", write_files(tmp_path, {"roster.csv": roster}) / "roster.csv")
    assert "007 (Alike, Première)" in course.review("9\n", "--student", "premiere alike", "--criterion", "q1")
    assert list(course.decisions()) == ["007"]
    assert "odd (Odd Answer); vague (Vague Answer)" in course.review("", "--student", "Answer", status=2)
    assert all("Alike, Première" in (course.out / page).read_text() for page in ("index.html", "007/report.html"))


def test_one_cause_is_one_item(course):
    write_files(course.uploads, {"broken.zip": b"PK\3\4 cut short", "scan/page.png": b"\x89PNG\r\n\x1a\n" + bytes(99)})
    course.grade()
    shown = course.review("0 Nothing could be opened.\n10 15 Neat.\nq\n")
    assert shown.count("Score out of 30>") == 2
    assert (course.scores()["broken"], course.scores()["scan"]) == (("0", "graded"), ("25", "graded"))


def test_answers_that_were_not_found_are_one_group_that_lists_each_upload(course):
    uploads = {
        "lost/README.md": "As many as the lanes.",
        "terse/notes.cu": "int x; // a warp is as wide as a cache line",
    }
    write_files(course.uploads, uploads)
    course.grade()
    assert [(f["code"], f["severity"]) for f in course.result("lost")["findings"]] == [("missing-answer", "warning")]
    shown = course.review("q\n", "--criterion", "q1")
    assert all(words in shown for words in ("2 students", "README.md", "notes.cu", "as wide as a cache line"))
    assert "As many as the lanes." in course.review("v\nx lost\na\nf\nq\n", "--criterion", "q1")
    assert [course.criterion(id, "q1")["status"] for id in ("terse", "lost")] == ["failed", "passed"]
    assert [[f["severity"] for f in course.result(id)["findings"]] for id in ("terse", "lost")] == [["error"], []]


def test_a_manual_question_shows_the_documents_and_the_code(odd_class_graded_once):
    shown = odd_class_graded_once.review("q\n", "--student", "prose-1", "--criterion", "q3")
    assert all(words in shown for words in ("Timed on a laptop.", "16,0.013", "k < M.width"))
    assert "#include <stdio.h>" not in shown, "that is the starter's"


def test_threads_that_save_at_once_lose_nothing_and_only_one_wins_a_clash(course):
    store = ReviewStore(course.out)
    state = store.read()
    cases = state.cases(["007", "alike", "odd", "vague"], ["q1", "q2"])

    def save(attempt):
        score, case = attempt
        return store.save(give_scores(state, [case], TypedScores({case.criterion.id: score}), f"gave {score}"))

    with ThreadPoolExecutor(8) as threads:
        outcomes = list(threads.map(save, [(score, case) for case in cases for score in (1, 2)]))
    saved = {c.key[1:]: each.state.case(*c.key[1:]).criterion.score for each in outcomes for c in each.undo}
    assert sum(len(outcome.clashes) for outcome in outcomes) == len(saved) == 8
    assert {(id, q): d["score"] for id, entry in course.decisions().items() for q, d in entry.items()} == saved


def until_prompt(review):
    shown = ""
    while not shown.endswith(("> ", "] ")) or not any(prompt in shown[-40:] for prompt in ("out of", "y/N")):
        character = review.stdout.read(1)
        assert character, shown
        shown += character
    return shown


def test_two_reviewers_at_once_lose_nothing(course):
    with course.start("review", course.out, "--criterion", "q2", "--by", "slow") as slow:
        until_prompt(slow)
        course.review("3\n20\n5\n", "--by", "quick")
        shown, _ = slow.communicate("10\ny\n8\n", timeout=120)
    assert "quick has just given 007 20" in shown
    assert {(id, q): (d["score"], d["by"]) for id, entry in course.decisions().items() for q, d in entry.items()} == {
        ("vague", "q1"): (3, "quick"),
        ("007", "q2"): (10, "slow"),
        ("alike", "q2"): (10, "slow"),
        ("odd", "q2"): (5, "quick"),
        ("vague", "q2"): (8, "slow"),
    }
    assert course.scores()["vague"] == ("11", "graded")


def test_after_a_grader_error_a_person_can_decide_every_criterion(course):
    course.submit(odd=answers())
    (course.faults / "odd.raise").touch()
    course.grade(status=3)
    assert "The grader failed on odd" in course.review("4\n", "--student", "odd")
    assert course.scores()["odd"] == ("", "grader_error")
    course.review("\n15\n", "--student", "odd")
    assert course.scores()["odd"] == ("19", "graded")


def test_a_group_on_a_criterion_of_the_code_shows_each_student_s_own_figures(course):
    for student, time in (("007", "Takes 3 ms."), ("odd", "Takes 4 ms.")):
        path = course.out / ".mmgrade/marks" / student
        record = read_record(path, StudentRecord)
        speed = Criterion("q1", 5, 10, "review", "Speed", f"This is an estimate. {time}", group="estimated")
        path.write_bytes(encode_record(replace(record, result=totalled(record.result, {"q1": speed}))))
    page = review_view(ReviewStore(course.out).read(), Position(at=("odd", "q1")), "")
    shown = course.review("a\n", "--criterion", "q1")
    assert all(words in text for text in (page, shown) for words in ("2 students", "Takes 3 ms.", "Takes 4 ms."))
    assert {id: entry["q1"]["score"] for id, entry in course.decisions().items()} == {"007": 5, "odd": 5}


def test_a_wrong_call_is_named(course, tmp_path):
    assert "Did you mean vague?" in course.review("", "--student", "vage", status=2)
    course.out = tmp_path / "uploads"
    assert "not a folder that `mmgrade grade` wrote" in course.review("", status=2)


def test_a_typo_is_mended_in_a_copy_for_a_penalty(copy_of_odd_class):
    course = copy_of_odd_class()
    keys = "e\n5 A misspelt field.\n"
    shown = course.review(keys, "--student", "markup", VISUAL=r"sed -i s/M.element\\[/M.elements[/")
    assert "thread_ids: 0 -> 20/20" in shown
    assert "M.element[" in (course.uploads / "markup/matrixmul_kernel.cu").read_text()
    course.grade()
    assert course.scores()["markup"] == ("95", "review")
    assert [line["points"] for line in course.result("markup")["adjustments"]] == [-5]
    assert "*/ M.elements[" in course.criterion("markup", "demo")["decision"]["fix"]
    assert "A misspelt field." in (course.out / "markup/report.html").read_text()


def test_staff_see_the_edit_that_cures_wrong_code_and_the_student_never_does(copy_of_odd_class):
    course = copy_of_odd_class()
    shown = course.review("m\n3\na\n", "--student", "versions", "--criterion", "thread_ids")
    assert "This edit earns" in shown and "+    for (unsigned int k = 0; k < M.width; ++k)" in shown
    assert course.scores()["versions"][0] == "97"
    given = "".join(path.read_text() for path in (course.out / "versions").iterdir())
    assert "small correction" in given and "k < M.width" not in given and "k &lt; M.width" not in given
    assert any("k < M.width" in entry.get("note", "") for entry in course.decisions()["versions"].values())


def test_a_version_is_chosen_and_the_choice_can_be_changed(copy_of_odd_class):
    course = copy_of_odd_class()
    assert "Version 2, final/matrixmul_kernel.cu" in course.review("c 3\nc 2\n", "--student", "versions")
    course.grade()
    assert course.scores()["versions"][0] == "100"
    assert "out-of-bounds" not in [finding["code"] for finding in course.result("versions")["findings"]]
    course.review("c 1\n", "--student", "versions")
    assert {entry["version"] for entry in course.decisions()["versions"].values()} == {"matrixmul_kernel.cu"}
    assert "out-of-bounds" in [finding["code"] for finding in course.result("versions")["findings"]]


def test_mending_one_part_leaves_the_other_as_it_was(tmp_path):
    course = SmallClass(tmp_path)
    kernel = (ROOT / "reference/kernel/solution/kernel.cu").read_text()
    write_files(tmp_path, {f"model/{part}.cu": kernel for part in "ab"})
    inputs = dict.fromkeys(["long-inner-side", "ragged-square", "ragged-wide", "ragged-tall"]) | {"square": {"size": 4}}
    code = {"solution": "model", "size": 4, "other_sizes": [], "large_sizes": [], "inputs": inputs}
    parts = {part: {"code": {"files": [f"{part}.cu"], "units": [f"{part}.cu"]}} for part in "ab"}
    course.rubric.write_text(json.dumps({"extends": "kernel", "questions": None, "code": code, "parts": parts}))
    write_files(course.uploads / "typos", {f"{part}.cu": kernel.replace("blockIdx", "oops") for part in "ab"})
    course.grade()
    shown = course.review("e a.cu\n1\ne b.cu\n2\n", VISUAL="sed -i s/oops/blockIdx/")
    assert "Still open in the class: 0" in shown
    assert course.scores()["typos"] == ("127", "graded")


def test_the_sources_are_laid_out_for_a_similarity_checker(odd_class_graded_once, tmp_path):
    course, out = odd_class_graded_once, tmp_path / "sources"
    for _ in range(2):
        assert "No code of their own was found for link." in course.command(["export", course.out, "--sources", out])
    assert len(list(out.glob("submissions/*.cpp"))) == 7
    assert "k < M.width" in (out / "submissions/alike-1.cpp").read_text()
    assert "k < M.width" not in (starter := (out / "starter/starter.cpp").read_text()) and "__global__" in starter
    assert "holds other files" in course.command(["export", course.out, "--sources", tmp_path], status=2)


def test_the_class_page_counts_each_near_miss_and_deduction_before_and_after_review(tmp_path):
    wrong = {f"prose-{number}": answers(f"I think that it is 16{' really' * number}") for number in range(3)}
    course = SmallClass(tmp_path, plain=answers(16), other=answers("I guess 64"), right=answers(), **wrong)
    near_miss = "about: [warp], near_misses: [{value: 16, feedback: Your answer is half a warp.}]"
    course.rubric.write_text(course.rubric.read_text().replace("about: [warp]", near_miss))
    course.grade()

    def counted():
        return dict(re.findall(r'<dt>([^<]*) <span class="muted">\((\d+)\)', (course.out / "index.html").read_text()))

    def top_of(student):
        report = (course.out / student / "report.html").read_text()
        links = re.findall(r'<a href="#([^"]+)">(Warp size[^<]*)', report.partition('id="summary"')[2])
        assert f'id="{links[0][0]}"' in report
        return links[0][1]

    assert counted() == {"Warp size: Their answer is half a warp.": "4", "Warp size: 64": "1"}
    assert top_of("other") == "Warp size: read as 64, which may be wrong"
    decisions = "students: {prose-0: {q1: 10}, prose-1: {q1: 0}, other: {q1: {deductions: a}, q2: {deductions: a}}}\n"
    decisions += "deductions: {q1: {a: {points: 6, comment: Doubled.}}, q2: {a: {points: 2, comment: Vague.}}}"
    (course.out / "overrides.yaml").write_text(decisions)
    course.review("")
    named = {"Warp size, −6: Doubled.": "1", "Tiling, −2: Vague.": "1"}
    assert counted() == {"Warp size: Their answer is half a warp.": "3", "Warp size: 64": "1"} | named
    assert (top_of("other"), top_of("prose-1")) == ("Warp size: Doubled.", "Warp size: 16 is not the answer")
