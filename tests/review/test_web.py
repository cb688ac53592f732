"""`mmgrade review --web`, driven by keyboard in a real browser."""

import json
import zipfile

import httpx
import psutil
import pytest
from reviewer import Reviewer
from small_class import wait_until
from support import write_files

from grader.classroom.folder import GradedFolder
from grader.classroom.overrides import EMPTY_FILE


@pytest.fixture(scope="module")
def served(copy_of_odd_class, serving):
    with serving(copy_of_odd_class()) as course:
        yield course


@pytest.fixture
def course(served):
    with GradedFolder(served.out).write_lock():
        (served.out / "overrides.yaml").write_text(EMPTY_FILE)
        (served.out / ".mmgrade/history.jsonl").write_text("")
    return served


@pytest.fixture(scope="module")
def tab(browser):
    return Reviewer(browser.new_page(viewport={"width": 1280, "height": 800}))


@pytest.fixture
def reviewer(tab, course):
    yield tab.open(course.link)
    assert tab.trouble == []
    assert tab.page.locator("img[src=x]").count() == 0


def scores(course, criterion):
    return {
        id: entries[criterion].get("score")
        for id, entries in (course.decisions() or {}).items()
        if criterion in entries
    }


def test_one_key_decides_a_group_and_undo_takes_it_back(reviewer, course):
    reviewer.go_to("A block is too small")
    left = reviewer.text("#progress")
    reviewer.press("Enter")
    assert "suggests no score" in reviewer.text("#status") and not course.decisions()
    reviewer.press("f")
    assert reviewer.text("#status") == "Saved. 2 students: q3 10/10."
    assert scores(course, "q3") == {"alike-1": 10, "alike-2": 10} and reviewer.text("#progress") != left
    wait_until(lambda: course.scores()["alike-2"] == ("110", "graded"))
    reviewer.page.reload()
    reviewer.page.wait_for_selector("#view[aria-busy=false] nav")
    reviewer.press("u")
    assert "A block is too small" in reviewer.text("#item") and reviewer.text("#progress") == left
    assert not course.decisions()


def test_enter_confirms_the_suggestion_for_answers_that_give_one_value(reviewer, course):
    reviewer.go_to("the ratio comes to")
    marked = reviewer.page.locator(".answers mark").all_inner_texts()
    assert len(marked) == 2 and all("2:1" in words for words in marked)
    reviewer.press("x", "j", "x", "Enter")
    assert scores(course, "q2") == {"prose-1": 0, "prose-2": 0}


def test_a_manual_question_has_the_readme_the_table_and_the_code_beside_its_score(reviewer):
    reviewer.go_to("Timed on a laptop.")
    shown = reviewer.text("#item")
    assert all(words in shown for words in ("Why is one block not enough?", "16,0.013", "k < M.width"))
    assert reviewer.text("#score .total") == "? / 10"


def test_an_answer_is_pulled_out_of_its_group_and_scored_apart(reviewer, course):
    reviewer.go_to("A block is too small")
    reviewer.press("ArrowDown", "x", "s")
    reviewer.enter("7 1/2 of it")
    assert "may be part of the score" in reviewer.text("#status") and not course.decisions()
    reviewer.press("Escape", "s")
    reviewer.enter("7 1/2")
    assert scores(course, "q3") == {"alike-1": 7.5}
    assert "Alike, Second" in reviewer.text("#item"), "what was pulled out comes next"


def test_changing_a_deduction_changes_everyone_who_has_it(reviewer, course):
    reviewer.go_to("A block is too small")
    reviewer.press("d")
    reviewer.enter("2 Say how <b>small</b>.")
    assert reviewer.text("#score .total") == "8 / 10"
    reviewer.press("Enter")
    assert "<script>alert(2)</script>" in reviewer.text("blockquote")
    reviewer.press("1", "Enter", "d", "Tab")
    reviewer.enter("3.5 Give the limit.")
    students = ("alike-1", "alike-2", "markup")
    wait_until(lambda: [course.criterion(id, "q3")["score"] for id in students] == [6.5] * 3)
    assert "−3.5: Give the limit." in (course.out / "markup/report.html").read_text()


def test_code_that_does_not_compile_is_mended_regraded_and_decided_once(reviewer, course):
    reviewer.go_to("does not compile")
    assert "</textarea><img" in reviewer.text(".lines")
    assert "earns demo 25" in reviewer.text(".offer") and "M.elements[" in reviewer.text(".offer .diff .passed")
    reviewer.press("m")
    code = reviewer.page.locator(".cm-line", has_text="M.elements[")
    column = code.text_content().index("M.elements[") + len("M.elements[")
    code.click()
    for key in ("End", *["ArrowLeft"] * (len(code.text_content()) - column)):
        reviewer.page.keyboard.press(key)
    reviewer.page.keyboard.type("0 + ")
    assert reviewer.text("#copy .content") == "", "scores that were for other code cannot be accepted"
    reviewer.press("Escape", "Control+Enter")  # the first Escape only leaves the editor
    assert "M.elements[0 + " in reviewer.text("#copy .diff .passed")
    reviewer.enter("4 A misspelt field.")
    assert (scores(course, "demo"), scores(course, "thread_ids")) == ({"markup": 25}, {"markup": 20})
    wait_until(lambda: course.scores()["markup"] == ("96", "review"))
    assert "less a penalty of 4" in reviewer.text("#status")
    reviewer.hurry(*"/markup", "Enter", "j", "j")
    reviewer.wait()
    assert "−4" in reviewer.text("nav .adjustment") and "−4 on the total" in reviewer.text("#score")
    reviewer.press("s")
    reviewer.enter("18")
    reviewer.press("r")
    assert not course.decisions(), "a mend goes whole, with its penalty"
    reviewer.press("u")
    assert scores(course, "thread_ids") == {"markup": 18} and course.decisions()["markup"]["demo"]["penalty"] == 4


def test_the_version_that_is_chosen_is_the_one_in_the_report(reviewer, course):
    reviewer.go_to("The versions in this upload")
    reviewer.press(reviewer.page.locator(".offer", has_text="final/").locator("kbd").inner_text(), "Enter")
    wait_until(lambda: course.scores()["versions"] == ("100", "review"))
    assert "k <= M.width" not in json.dumps(course.result("versions"))
    assert "final/matrixmul_kernel.cu" in course.criterion("versions", "demo")["decision"]["comment"]


def test_scans_show_beside_the_score_and_a_link_is_decided_once(reviewer, course):
    reviewer.go_to("https://example.org/lab")
    reviewer.press("0")
    reviewer.go_to("page 2.png")
    reviewer.page.wait_for_function("() => document.querySelector('.document > img').naturalWidth === 64")
    reviewer.page.wait_for_function("() => document.querySelector('[data-pdf] img')?.naturalWidth > 1000")
    assert reviewer.page.locator(".asked strong").all_inner_texts() == ["16", "1:1 or 32:31"], (
        "the keys for this kernel"
    )
    reviewer.page.locator("[data-pdf] img").first.click(position={"x": 9, "y": 9})
    scrolled = reviewer.page.evaluate("document.querySelector('main').scrollTop")
    reviewer.press("PageDown")
    assert reviewer.page.evaluate("document.querySelector('main').scrollTop") > scrolled
    reviewer.press("s")
    reviewer.enter("15 10 5 Hard to read.")
    wait_until(lambda: (course.scores()["link"], course.scores()["scanned"]) == (("0", "graded"), ("95", "graded")))


def test_a_student_is_found_by_name_and_the_history_says_who_decided(reviewer, course):
    reviewer.press("n")
    reviewer.enter("<i>appeals</i>")
    reviewer.press("/")
    reviewer.enter("premiere al")
    assert "Alike, Première" in reviewer.text("nav h2")
    reviewer.press("j", "j", "j", "s")
    reviewer.enter("12 No working.")
    assert scores(course, "q1") == {"alike-1": 12}
    reviewer.press("h")
    assert all(words in reviewer.text("#history") for words in ("<i>appeals</i>: 1 mark", "Première", "No working."))
    reviewer.press("Escape", "r", "Escape")
    assert not course.decisions() and "Code and uploads" in reviewer.text("nav")
    reviewer.page.evaluate("localStorage.clear()")


def test_a_clash_with_a_terminal_review_is_shown(reviewer, course):
    reviewer.go_to("A block is too small")
    course.review("3 Too short.\n", "--student", "alike-2", "--criterion", "q3", "--by", "terminal")
    reviewer.press("f")
    assert "terminal has just given Alike, Second 3 for q3. Too short." in reviewer.text("#clash")
    assert scores(course, "q3") == {"alike-1": 10, "alike-2": 3}
    reviewer.press("y")
    assert scores(course, "q3") == {"alike-1": 10, "alike-2": 10}
    course.review("4\n", "--student", "alike-2", "--criterion", "q3", "--by", "terminal")
    reviewer.press("u")
    assert "terminal has just given" in reviewer.text("#clash"), "an undo does not wipe another's decision"
    reviewer.press("Enter")
    assert scores(course, "q3") == {"alike-1": 10, "alike-2": 4}


def test_the_page_notices_another_reviewer_and_keeps_the_item_in_view(reviewer, course):
    reviewer.go_to("A block is too small")
    (course.out / "overrides.yaml").write_text("students: {alike-1: {q3: 1}, alike-2: {q3: 1}}")
    reviewer.page.evaluate("import('./static/review_page.js').then((page) => page.poll())")
    reviewer.page.wait_for_selector("#status:has-text('Someone else has just changed this item')")
    assert "2 decided" in reviewer.text("#progress") and "A block is too small" in reviewer.text("#item")


def test_the_gradebook_and_the_reports_are_exported_from_the_page(reviewer, course):
    reviewer.go_to("A block is too small")
    reviewer.press("f", "g")
    reviewer.page.set_input_files("[name=gradebook]", course.roster)
    reviewer.click("#export .primary")
    reviewer.press("Escape", "u", "s")
    reviewer.enter("7")
    reviewer.press("g")
    files = []
    for keys in (["Enter"], ["Tab", "Enter"]):
        with reviewer.page.expect_download() as download:
            reviewer.press(*keys)
        files.append(download.value.path())
    assert [line.split(",")[-1] for line in files[0].read_text().splitlines()[2:]] == ["107", "107", "", "", "", ""]
    assert len(zipfile.ZipFile(files[1]).namelist()) == 2


def test_the_page_s_export_takes_groups(reviewer, course, tmp_path):
    reviewer.go_to("A block is too small")
    reviewer.press("f", "g")
    files = {"book.csv": course.roster.read_text() + "Partner,7,partner,A,\n"}
    write_files(tmp_path, files | {"groups.csv": "canvas_user_id,group_name\n1,Red\n7,Red\n"})
    reviewer.page.set_input_files("[name=gradebook]", tmp_path / "book.csv")
    reviewer.page.set_input_files("[name=groups]", tmp_path / "groups.csv")
    reviewer.click("#export .primary")
    with reviewer.page.expect_download() as download:
        reviewer.press("Enter")
    assert download.value.path().read_text().endswith("Partner,7,partner,A,110\n")


def test_a_deduction_that_another_tab_changed_is_never_saved_unseen(reviewer, course, client):
    reviewer.go_to("A block is too small")
    reviewer.press("d")
    reviewer.enter("2 Vague.")
    replaces = {"name": "d1", "points": 2, "out_of": 10, "comment": "Vague."}
    client.post(f"{course.link}api/deduction", json={"criterion": "q3", "typed": "7 Vague.", "replaces": replaces})
    reviewer.press("Enter")
    assert not course.decisions() and reviewer.text("#score .total") == "3 / 10"
    reviewer.press("Enter")
    wait_until(lambda: course.criterion("alike-1", "q3")["score"] == 3)


@pytest.mark.parametrize(("left", "said"), [("", "alike-2, q3: 10"), ("students: {alike-1: {q3", "not YAML")])
def test_decisions_that_leave_the_file_while_the_page_is_open_are_offered_back(reviewer, course, left, said):
    reviewer.go_to("A block is too small")
    reviewer.press("f")
    (course.out / "overrides.yaml").write_text(left)
    reviewer.press("f")
    assert said in reviewer.text("#lost")
    reviewer.click("[data-choice=restore]")
    assert scores(course, "q3") == {"alike-1": 10, "alike-2": 10}


def test_no_staff_page_speaks_to_the_student(reviewer, course):
    reviewer.go_to("the ratio comes to")
    assert "Their kernel" in reviewer.text("#item")
    for text in (reviewer.text("#item .notice"), course.review("\n" * 12), (course.out / "index.html").read_text()):
        assert "your kernel" not in text.lower() and "your answer" not in text.lower()


def test_what_the_page_calls_saved_survives_kill_9(tab, copy_of_odd_class, serving):
    with serving(copy_of_odd_class()) as course:
        reviewer = tab.open(course.link)
        reviewer.go_to("A block is too small")
        reviewer.press("f")
        assert reviewer.text("#status").startswith("Saved.")
        course.server.kill()
        course.server.wait()
        reviewer.press("f")
        assert "does not answer" in reviewer.text("#status")
    course.review("")
    assert scores(course, "q3") == {"alike-1": 10, "alike-2": 10}
    assert course.scores()["alike-1"] == ("110", "graded")


@pytest.fixture(scope="module")
def client():
    with httpx.Client(trust_env=False, verify=False, timeout=60) as client:
        yield client


PATHS = ["", "static/review.js", "api/history", "files/grades.csv", "files/markup/report.html"]


def test_nothing_is_served_without_the_secret_or_beyond_loopback(course, client):
    root, secret, _ = course.link.rsplit("/", 2)
    for path in PATHS:
        method = "POST" if path.startswith("api") else "GET"
        assert client.request(method, course.link + path).status_code == 200
        for start in ("", f"/{secret[:-1]}", f"/{secret}x", f"/x/{secret}", "/é"):
            assert client.request(method, f"{root}{start}/{path}").status_code == 403
    listening = [
        link.laddr.ip for link in psutil.Process(course.server.pid).net_connections() if link.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]


@pytest.mark.parametrize(
    "headers", [{"Host": "elsewhere.example"}, {"Origin": "http://elsewhere.example"}, {"Sec-Fetch-Site": "same-site"}]
)
def test_another_site_s_page_is_refused_even_with_the_secret(course, client, headers):
    deduction = {"criterion": "q3", "typed": "1 Vague."}
    response = client.post(f"{course.link}api/deduction", json=deduction, headers=headers)
    assert (response.status_code, (course.out / "overrides.yaml").read_text()) == (403, EMPTY_FILE)
    assert "access-control-allow-origin" not in response.headers
    assert client.post(f"{course.link}api/deduction", json=deduction).status_code == 200


def test_an_uploaded_file_is_never_a_page_and_a_bad_request_changes_nothing(course, client):
    text = client.get(f"{course.link}files/link/upload/link.txt").headers
    assert (text["content-type"], text["content-disposition"]) == ("application/octet-stream", "attachment")
    assert client.get(f"{course.link}files/link/upload/..%2F..%2Foverrides.yaml").status_code == 404
    assert client.get(f"{course.link}files/%2E%2E/report.html").status_code == 400
    for cases in ([], [["nobody", "q3", "", 0]], [["link", "q9", "", 0]], [["link", "q3", "", 99]], "text"):
        assert client.post(f"{course.link}api/decide", json={"cases": cases, "typed": "a"}).status_code == 400
    assert not course.decisions()
