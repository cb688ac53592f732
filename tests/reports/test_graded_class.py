"""The pages that the real command writes, in Chromium."""

import csv
import json

import pytest
from support import mmgrade, solution, write_files

SCRIPT = "<script>alert({})</script>"
FILE_NAME = "<script>alert('name')<script>.txt"
ANSWERS = "1. Each element is loaded 16 times.\n2. The ratio is 1:1.\n"
HOSTILE = f"""
    int row = threadIdx.y, col = threadIdx.x;
    float sum = 0;
    if (row + col == 0) printf("{SCRIPT.format("'out%s'")}\\n", "put");
    for (int k = 0; k <= M.width; k++)
        sum += M.elements[row * M.width + k] * N.elements[k * N.width + col];  // {SCRIPT.format("'comment'")}
    P.elements[row * P.width + col] = sum;
"""


@pytest.fixture(scope="module")
def grades(browser, tmp_path_factory):
    uploads, out = tmp_path_factory.mktemp("uploads"), tmp_path_factory.mktemp("grades")
    write_files(uploads / "perfect", solution() | {"answers.txt": ANSWERS})
    write_files(uploads / "broken", solution(kernel="int row = threadIdx.y") | {"answers.txt": ANSWERS})
    answers = ANSWERS.replace("times.", "times. " + SCRIPT.format("'answer'"))
    hostile = solution(kernel=HOSTILE) | {FILE_NAME: answers}
    hostile["matrixmul.cu"] += f"""int greeted = puts("{SCRIPT.format("'host'")}");\n"""
    write_files(uploads / "hostile", hostile)
    done = mmgrade("grade", uploads, "--out", out, "--device", "cpu", "--jobs", 1)
    assert done.returncode == 0, done.stderr
    return out


@pytest.mark.parametrize("student", ["perfect", "hostile", "broken"])
def test_a_page_shows_its_result_and_fits_a_phone(visit, grades, student):
    result = json.loads((grades / student / "result.json").read_text())
    report = grades / student / "report.html"
    page = visit(report, phone=True)
    assert report.stat().st_size < 300_000
    assert page.inner_text("#score").startswith(f"{result['score']:g} / 100")
    lines = page.locator(".losses > li").evaluate_all("lines => lines.map(line => +line.dataset.points)")
    assert sum(lines) == pytest.approx(100 - result["score"])
    assert page.locator(".finding").count() == len(result["findings"])
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_a_printed_report_has_the_students_lines_and_not_the_starters(visit, grades):
    printed = visit(grades / "perfect" / "report.html", media="print").inner_text("#upload")
    assert "threadIdx.y" in printed and "int main" not in printed


def test_a_script_in_a_file_name_a_comment_an_answer_or_output_stays_text(visit, grades):
    page = visit(grades / "hostile" / "report.html")
    assert page.locator("script").count() == 0
    assert FILE_NAME in page.text_content("#files")
    assert SCRIPT.format("'comment'") in page.text_content(".finding.error .lines")
    assert SCRIPT.format("'answer'") in page.text_content("#answers")
    assert SCRIPT.format("'output'") in page.text_content("#kernel-output")
    assert SCRIPT.format("'host'") in page.text_content("#output")


def test_the_class_page_agrees_with_grades_csv_and_leads_to_the_reports(visit, grades):
    with (grades / "grades.csv").open(encoding="utf-8", newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: float(row["score"]))
    page = visit(grades / "index.html")
    page.get_by_role("button", name="Score", exact=True).click()
    assert page.locator("tbody th").all_inner_texts() == [row["student"] for row in rows]
    assert page.locator("td.score").all_inner_texts() == [row["score"] for row in rows]
    assert "broken" in page.inner_text("#review")
    page.select_option("#finding", label="out-of-bounds")
    assert page.locator("tbody tr:visible a").evaluate("a => a.href") == (grades / "hostile" / "report.html").as_uri()
