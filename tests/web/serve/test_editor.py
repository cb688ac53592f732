"""`mmgrade serve` as a student uses it, in Chromium. A test fails if the page logs an error or calls another site."""

import zipfile
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from support import solution

from grader.web.serve.uploads import zipped

MARKUP = "<svg onload=alert(1)><script>alert(2)<script>"
KERNEL = f"""
    int row = threadIdx.y, col = threadIdx.x;
    float sum = 0;
    if (row + col == 0) printf("{MARKUP}\\n");
    for (int k = 0; k <= M.width; k++)  // {MARKUP}
        sum += M.elements[row * M.width + k] * N.elements[k * N.width + col];  // {MARKUP}
    P.elements[row * P.width + col] = sum;
"""
PHOTO = bytes(range(256)) * 17_000  # too large for localStorage
DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, base64] of files)
        dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_context(viewport={"width": 1300, "height": 800}).new_page()


@pytest.fixture
def page(tab, server):
    trouble = []
    listeners = {
        "console": lambda message: trouble.append(message.text),
        "pageerror": lambda error: trouble.append(error),
        "request": lambda request: server.url in request.url or trouble.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_default_timeout(120_000)
    tab.goto(server.url)
    yield tab
    tab.evaluate("localStorage.clear()")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert trouble == []


def status_when_done(page):
    page.wait_for_selector("body:not(.busy)")
    return page.inner_text("#status")


def drop(page, files):
    page.evaluate(DROP, [(name, b64encode(data).decode()) for name, data in files.items()])
    return status_when_done(page)


def editor(page):
    return page.locator("textarea:visible")


def test_an_archive_is_checked_and_run_with_findings_on_their_lines_and_markup_stays_text(page):
    files = {f"MP1/{name}": text.encode() for name, text in solution(kernel=KERNEL).items()}
    files[f"{MARKUP}.txt"] = f"1. 16 times {MARKUP}\n2. 1:1\n".encode()
    assert drop(page, {"mine.zip": zipped(files)}) == "Opened mine.zip."
    page.keyboard.press("Control+Enter")
    assert status_when_done(page) == "10 points are lost."
    assert page.inner_text("#score") == "55 / 65 code points"
    marked = page.locator(".row.error:visible")
    assert "M.width" in marked.inner_text() and MARKUP in marked.inner_text()
    assert marked.locator("mark").inner_text() == "<=" and "sum +=" in page.inner_text(".row.seen")
    assert "element 256" in page.inner_text("#line-note")
    answers = page.inner_text("#answers")
    assert f"16 times {MARKUP}" in answers and f"{MARKUP}.txt" in answers
    assert "We read your answer as 1:1." in page.inner_text("#answers .notice.read")

    page.fill("#arguments", "inputs/signed-m.txt inputs/signed-n.txt p.txt")
    page.click("#run-button")
    assert "did something unsafe" in status_when_done(page)
    assert MARKUP in page.inner_text("#printed") and "It wrote p.txt" in page.inner_text("#run-view")
    assert page.locator("body script, [onload]").count() == 0

    # A mark follows its line, and goes when that line is edited.
    line = marked.inner_text()
    editor(page).press("Control+Home")
    page.keyboard.type("// one more line\n")
    assert marked.inner_text() == line and page.locator("#run-view.stale").count() == 1
    page.click("#run-view .at")
    page.keyboard.press("F8")
    page.keyboard.type("x")
    assert marked.count() == 0

    page.click("[data-view=report]")
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.set_viewport_size({"width": 1300, "height": 800})


def test_work_survives_a_reload_and_downloads_as_an_archive(page, tmp_path):
    page.get_by_role("button", name="matrixmul_kernel.cu").click()
    editor(page).press("Control+End")
    page.keyboard.type("void mine() {\nreturn; // é\n}")
    typed = editor(page).input_value()
    assert typed.endswith("void mine() {\n    return; // é\n}")
    assert page.locator(".row:visible").all_text_contents() == typed.split("\n")
    (tmp_path / "photo.jpg").write_bytes(PHOTO)
    page.set_input_files("#chooser", tmp_path / "photo.jpg")
    assert status_when_done(page) == "Opened photo.jpg."
    page.reload()
    page.get_by_role("button", name="photo.jpg").wait_for()
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.suggested_filename == "mp1.1.zip"
    with zipfile.ZipFile(download.value.path()) as archive:
        assert (archive.read("matrixmul_kernel.cu").decode(), archive.read("photo.jpg")) == (typed, PHOTO)
        assert "rubric.yaml" not in archive.namelist()


def test_work_is_not_replaced_without_asking(page):
    editor(page).fill("my work")
    page.once("dialog", lambda dialog: dialog.dismiss())
    assert drop(page, {"matrixmul.cu": b"an older copy"}) == "Nothing was changed."
    assert drop(page, {"broken.zip": b"not a zip"}).startswith("Nothing was opened. broken.zip")
    assert editor(page).input_value() == "my work"
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#reset")
    assert "MatrixMulOnDevice" in editor(page).input_value()


def test_the_page_shows_its_place_in_the_queue(page, server):
    hold = server.faults / "slow.hang"
    hold.touch()
    with ThreadPoolExecutor(1) as other_student:
        upload = {"upload": ("slow.zip", b"damaged")}
        slow = other_student.submit(httpx.post, server.url + "api/check", files=upload, timeout=300, trust_env=False)
        try:
            while "slow" not in (server.faults / "runs").read_text() and not slow.done():
                page.wait_for_timeout(20)
            page.click("#check")
            page.wait_for_selector("text=you are number 1 in the queue")
        finally:
            hold.unlink()
    assert status_when_done(page) == "65 points are lost."
