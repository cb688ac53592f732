"""Both pages in Chromium. `visit` also fails a test whose page makes a request, opens a dialog or logs an error."""

import pypdfium2
import pytest
from reports import examples

from grader.reports import student_page, summarise
from grader.reports.class_report import ClassNotes, class_page
from grader.result import Cost

SCRIPT = """"'></title></pre><script>alert(1)</script><img src=missing.png onerror=alert(2)>"""
UNFOLD = "document.querySelectorAll('details').forEach(part => part.open = true)"
# Of all text against what is behind it, as WCAG defines the ratio.
WORST_CONTRAST = """() => {
    const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
    const light = (colour) => [0.2126, 0.7152, 0.0722]
        .reduce((sum, weight, i) => sum + weight * linear(colour.match(/[\\d.]+/g)[i] / 255), 0.05);
    const behind = (e, colour = getComputedStyle(e).backgroundColor) =>
        colour === "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : colour;
    const ratios = [...document.querySelectorAll("body :not(svg, svg *, script)")]
        .map((e) => light(getComputedStyle(e).color) / light(behind(e)));
    return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


def small_class():
    results = [
        examples.result("s10", score=9, status="graded", sections=(), findings=(examples.LEAK, examples.LEAK)),
        examples.result("s2", student_name="Accentué"),
        examples.grader_error("s1"),
        examples.result("s3", score=80, status="graded", sections=(), findings=()),
    ]
    notes = ClassNotes("A class", ("stray.txt",), ("absent",), ("Landlock",), ("s3: 70 to 80",), ("a warning",))
    notes = examples.replace(notes, identical=(("s2", "s3"),), folder="/course/week 1")
    return class_page(map(summarise, results), notes)


def both_pages(text):
    result = examples.saying(text)
    return student_page(result), class_page([summarise(result)], ClassNotes(text, *[(text,)] * 5))


def listed(page):
    links = page.locator("#students tbody tr:visible a")
    return [path.split("/")[1] for path in links.evaluate_all("links => links.map(a => a.getAttribute('href'))")]


def test_the_students_page_says_where_each_point_went(visit):
    page = visit(student_page(examples.result()))
    assert page.inner_text("#score") == "42.5 / 80 Provisional"
    points = page.inner_text("#points")
    for said in (
        "The kernel has a hazard.",
        "reads past N",
        "instructor's decision: 12 points",
        "−4.5",
        "One day late.",
    ):
        assert said in points
    assert page.locator(".finding .tag").all_inner_texts() == ["Error", "Warning", "Note"]
    page.click("#points a")
    assert page.inner_text(":target .at .token") == "<="
    assert page.inner_text(":target .seen").strip().startswith("sum += M.elements")
    assert page.locator(":target .related").count() == 2
    assert page.inner_text("#answers mark") == "loaded\n16 times"
    assert page.get_attribute("#answers a", "href") == "upload/my%20scan%20%231.pdf"
    assert page.locator("#timings td").all_text_contents() == ["not run"] * 3
    assert "b" * 64 in page.inner_text("footer")


def test_what_does_not_help_is_folded_on_screen_but_printed(visit):
    page = visit(student_page(examples.result()))
    assert "120 wrong" in page.inner_text("main") and "Test PASSED" not in page.inner_text("main")
    page.emulate_media(media="print")
    assert "Test PASSED" in page.inner_text("main")


def test_the_starters_code_is_not_printed(visit):
    page = visit(student_page(examples.result()))
    page.evaluate(UNFOLD)
    assert "a remark" in page.inner_text("#upload")
    page.emulate_media(media="print")
    assert "a remark" not in page.inner_text("#upload") and "float sum" in page.inner_text("#upload")


def test_a_phones_first_screen_accounts_for_every_missing_point(visit):
    mistakes = [
        examples.replace(
            examples.OVERRUN, title=f"mistake {n} has a title as long as any", costs=(Cost("thread_ids", 1),)
        )
        for n in range(10)
    ]
    page = visit(student_page(examples.result(findings=tuple(mistakes))), phone=True)
    assert page.inner_text("#summary h2") == "17.5 points are lost, and 20 await a person."
    assert page.locator(".losses > li > .figure").all_inner_texts() == ["−4.5", "−3", "−10", "20?"]
    assert page.evaluate("document.getElementById('summary').getBoundingClientRect().bottom") < 550


def test_the_pictures_of_the_fault_are_open_and_say_what_to_notice(visit):
    page = visit(student_page(examples.result()))
    assert "what would be row 16" in page.inner_text("#stray-reads")
    stray, matrix = (page.locator(f"#stray-reads .picture .{tone}").bounding_box() for tone in ("stray", "unmarked"))
    assert stray["y"] == pytest.approx(matrix["y"] + matrix["height"], abs=1)
    assert "No thread wrote row 15" in page.inner_text("#cells")
    assert page.locator("#traced-cell .picture:visible").count() == 4


def test_each_graded_part_has_its_own_evidence(visit):
    page = visit(student_page(examples.in_two_parts()))
    assert page.locator(".run h2").all_inner_texts() == ["What your code did: Naive", "What your code did: Tiled"]
    assert "from the naive kernel" in page.text_content("#run-1") and page.locator("#run-1 .picture").count() == 0
    assert "Part: Tiled" in page.inner_text(".finding")


def test_a_self_check_and_our_own_failure_say_what_they_are(visit):
    page = visit(student_page(examples.self_check()))
    assert page.inner_text("#score") == "35 / 45 code points"
    assert "This is a self-check" in page.inner_text("main > .notice")
    assert "I think each is loaded" in page.inner_text("#answers") and "/" not in page.inner_text("#answers")
    page = visit(student_page(examples.grader_error()))
    assert page.inner_text("#score") == "No score yet" and "not a zero" in page.inner_text(".notice")


def test_any_text_stays_text(visit):
    for html, scripts in zip(both_pages(SCRIPT), (0, 1), strict=True):
        page = visit(html)
        assert (page.locator("script").count(), page.locator("img").count()) == (scripts, 0)
        assert SCRIPT in page.inner_text("h1")


def test_the_policy_would_stop_a_script_that_got_through(tab):
    for html in both_pages(""):
        tab.goto("about:blank")
        tab.set_content(html.replace("<main>", "<main><script>window.ran = true</script>"))
        assert tab.evaluate("window.ran") is None
    tab.goto("about:blank")


def test_no_sideways_scroll_on_a_phone(visit):
    for html in (*both_pages(""), *both_pages("w" * 100)):
        page = visit(html, phone=True)
        page.evaluate(UNFOLD)
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_stands_out_in_light_and_dark(visit, scheme):
    for html in (student_page(examples.result()), small_class()):
        page = visit(html, color_scheme=scheme)
        red = page.evaluate("+getComputedStyle(document.documentElement).backgroundColor.match(/\\d+/)")
        assert (red < 128) == (scheme == "dark")
        assert page.evaluate(WORST_CONTRAST) >= 4.5


def test_the_class_page_sums_up_the_class(visit):
    page = visit(small_class())
    assert page.locator(".totals dd").all_inner_texts() == ["4", "42.5", "43.8", "1"]
    bars = page.locator(".histogram li:has(rect)").evaluate_all("bars => bars.map(bar => bar.ariaLabel)")
    assert bars == [
        "10 to under 20 percent: 1 student, 0 provisional",
        "50 to under 60 percent: 1 student, 1 provisional",
        "100 percent: 1 student, 0 provisional",
    ]
    assert page.locator(".finding-group .gist").all_inner_texts() == ["2 students", "1 student", "1 student"]
    assert page.locator("[data-code=leak] a:visible").all_text_contents() == ["s10", "Accentué"]
    assert page.locator("#identical a").all_text_contents() == ["Accentué", "s3"]
    assert "mmgrade review '/course/week 1'" in page.inner_text("#review")
    for said in ("The file is a scan.", "stray.txt", "absent", "Landlock", "70 to 80", "a warning", "not a zero"):
        assert said in page.inner_text("main")


def test_the_table_sorts(visit):
    page = visit(small_class())
    for heading, order in [("Score", "s10 s2 s3 s1"), ("Score", "s3 s2 s10 s1"), ("Student", "s2 s1 s3 s10")]:
        page.get_by_role("button", name=heading, exact=True).press("Enter")
        assert listed(page) == order.split()


def test_the_table_filters(visit):
    page = visit(small_class())
    page.fill("#search", "ACCENTUE")
    assert listed(page) == ["s2"]
    page.click("[data-code=leak] button")
    assert listed(page) == ["s10", "s2"]
    page.select_option("#status", "graded")
    assert (listed(page), page.inner_text("#shown")) == (["s10"], "1 of 4 shown")


def test_the_sort_and_filters_last_through_reload_and_back(visit):
    page = visit(small_class())
    page.select_option("#status", "graded")
    page.fill("#search", "s")
    for _ in range(2):
        page.get_by_role("button", name="Score", exact=True).click()
    # The link starts an entry in the history. A reload may come before any later task has run.
    assert page.locator("a[href='#warnings']").evaluate("link => (link.click(), history.state)")
    page.reload()
    assert listed(page) == ["s3", "s10"]
    visit(student_page(examples.result())).go_back()
    assert (listed(page), page.input_value("#search")) == (["s3", "s10"], "s")


def test_names_stay_in_view_on_a_phone(visit):
    page = visit(small_class(), phone=True)
    assert page.locator(".scroller").evaluate("table => (table.scrollLeft = 999, table.scrollLeft)") > 100
    assert page.locator("tbody th").first.bounding_box()["x"] > 0


def test_classes_of_none_and_of_thousands(visit):
    assert visit(class_page([], ClassNotes("Empty"))).inner_text("#shown") == "0 of 0 shown"
    row = summarise(examples.result())
    rows = [examples.replace(row, student=f"s{number}", score=number * 7 % 80) for number in range(3000)]
    page = visit(class_page(rows, ClassNotes("Large")))
    page.fill("#search", "s2999")
    assert listed(page) == ["s2999"]


def test_the_printed_table_has_its_headings_on_every_page(visit):
    rows = [summarise(examples.result(f"student-{number}")) for number in range(90)]
    page = visit(class_page(rows, ClassNotes("A class")), media="print")
    sheets = [sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf())]
    of_the_table = [text for text in sheets if "In review" in text]
    assert len(of_the_table) > 1 and all("Student Score Status" in text for text in of_the_table)


def test_a_note_is_not_counted_with_the_errors_that_share_its_code(visit):
    found = {severity: (examples.replace(examples.LEAK, severity=severity),) for severity in ("error", "note")}
    results = [examples.result(f"s{n}", findings=found[kind]) for n, kind in enumerate(("error", "note", "note"))]
    groups = visit(class_page(map(summarise, results), ClassNotes("A class"))).locator("[data-code=leak] summary")
    assert [(text.split()[0], text.split()[-2]) for text in groups.all_inner_texts()] == [("Error", "1"), ("Note", "2")]
