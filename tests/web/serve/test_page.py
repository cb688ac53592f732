"""`mmgrade serve` as a student uses it, in Chromium."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psutil
import pytest
from packing import tarred, zipped
from serving import choose, downloaded, drop, editor, lines, show, status_when_done
from support import solution

from grader.intake.limits import MB

expect = pytest.importorskip("playwright.sync_api").expect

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


@contextmanager
def hanging(server, student):
    """Makes a student's checks hang. Yields a function that returns the process id of each that has started."""
    hold, log = server.faults / f"{student}.hang", server.faults / "runs"
    before = len(log.read_text())
    hold.touch()
    try:
        yield lambda: [int(pid) for pid in log.read_text()[before:].split()[1::2]]
    finally:
        hold.unlink()


def wait_until(page, condition):
    for _ in range(6000):
        if condition():
            return
        page.wait_for_timeout(20)
    raise TimeoutError


def test_an_archive_is_checked_and_run_with_findings_on_their_lines_and_markup_stays_text(page, server):
    files = {f"MP1/{name}": text.encode() for name, text in solution(kernel=KERNEL).items()}
    files[f"{MARKUP}.txt"] = f"1. 16 times {MARKUP}\n2. 1:1\n".encode()
    assert drop(page, {"mine.zip": zipped(files)}) == "Opened mine.zip."
    with hanging(server, "upload"):  # the student types on during the check, which moves the lines
        show(page, "matrixmul_kernel.cu")
        editor(page).press("Control+Enter")
        page.keyboard.type("\n")
    assert status_when_done(page) == "10 points are lost."
    page.keyboard.press("F8")
    assert page.inner_text("#score") == "55 / 65 code points"
    marked = page.locator(".cm-line.error:visible")
    assert "M.width" in marked.inner_text() and MARKUP in marked.inner_text()
    assert marked.locator("mark").inner_text() == "<=" and "sum +=" in page.inner_text(".cm-line.seen")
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
    page.keyboard.insert_text("// one more line")  # at once, since a pause in typing starts another step to undo
    page.keyboard.press("Enter")
    assert marked.inner_text() == line and page.locator("#run-view.stale").count() == 1
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+z")
    expect(page.locator("#run-view.stale")).to_have_count(0)
    page.click("#run-view .at")
    page.keyboard.press("F8")
    page.keyboard.type("x")
    assert marked.count() == 0

    page.click("[data-view=report]")
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.set_viewport_size({"width": 1300, "height": 800})


def test_a_program_that_never_ends_is_said_to_be_stopped(page):
    drop(page, {"matrixmul.cu": b'#include <cstdio>\nint main() { for (;;) printf("%4000d", 0); }'})
    page.click("#run-button")
    assert status_when_done(page) == "Your program did not end, so we stopped it."


def test_work_survives_a_reload_and_downloads_as_an_archive(page, tmp_path):
    show(page, "matrixmul_kernel.cu")
    editor(page).press("Control+End")
    page.keyboard.type("// é")
    typed = "\n".join(lines(page)).encode()
    (tmp_path / "phöto.jpg").write_bytes(PHOTO)
    assert choose(page, tmp_path / "phöto.jpg") == "Opened phöto.jpg."
    page.reload()
    page.get_by_role("button", name="phöto.jpg").wait_for()
    files = downloaded(page)
    assert (files["matrixmul_kernel.cu"], files["phöto.jpg"]) == (typed, PHOTO) and typed.endswith("// é".encode())
    assert "rubric.yaml" not in files and "Downloaded mp1.1.zip" in page.inner_text("#status")


def test_no_archives_name_becomes_a_folder(page):
    drop(page, {"mp1.1.zip": zipped({"answers.txt": "16", "old.tgz": tarred({"a.cu": "//"})})})
    assert downloaded(page) == {"answers.txt": b"16", "old/a.cu": b"//"}


def test_work_is_not_replaced_without_asking(page):
    editor(page).press("Control+a")
    page.keyboard.type("my work")
    page.once("dialog", lambda dialog: dialog.dismiss())
    assert drop(page, {"matrixmul.cu": b"an older copy"}) == "Nothing was changed."
    assert drop(page, {"broken.zip": b"not a zip"}).startswith("broken.zip could not be opened.")
    assert lines(page) == ["my work"]


def test_blank_and_unreadable_answers_are_marked_and_starting_again_leaves_nothing_in_any_tab(page, server):
    drop(page, {name: text.encode() for name, text in solution().items()})
    show(page, "answers.txt")
    editor(page).get_by_text("Answer:").first.click()
    page.keyboard.type(" heaps")
    page.fill("#arguments", "heaps")
    other = page.context.new_page()
    other.goto(server.url)
    other.click("#run-button")
    assert status_when_done(other).startswith("Your program ended")
    page.click("#check")
    warning = "2 of 2 written answers are missing or cannot be read."
    assert status_when_done(page) == f"Your code loses no points. {warning}"
    assert page.inner_text("#report-view main > :first-child").startswith(warning)
    assert page.locator(".cm-line.warning:visible").all_text_contents() == ["Answer: heaps", "Answer:"]
    page.click("#report-view [data-file='answers.txt'] >> nth=0")
    assert 'We could not read "heaps"' in page.inner_text("#line-note")

    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#reset")
    editor(page).press("Control+z")
    expect(other.locator("#run-view")).to_contain_text("Press Run")
    assert "heaps" not in page.content() + page.input_value("#arguments")
    assert page.evaluate("localStorage.length") == 0
    assert "sum +=" not in page.text_content("body") and b"heaps" not in downloaded(other)["answers.txt"]
    other.close()


def test_a_file_that_is_too_large_is_refused_by_name(page, tmp_path):
    def opened(name, data):
        (tmp_path / name).write_bytes(data)
        return choose(page, tmp_path / name)

    assert "film.mp4 has 21 MB, and all your files together may have 20 MB." in opened("film.mp4", bytes(21 * MB))
    assert "long.cu is larger than the limit of 1 MB" in opened("long.cu", b"//\n" * MB)
    assert "Its largest file is zeros.dat." in opened("packed.zip", zipped({"zeros.dat": bytes(21 * MB)}))
    assert opened("first.pdf", b"%PDF" + bytes(10 * MB)) == "Opened first.pdf."
    assert opened("second.pdf", b"%PDF" + bytes(10 * MB)).startswith("second.pdf could not be opened.")
    assert not {"film.mp4", "long.cu", "zeros.dat", "second.pdf"} & set(page.inner_text("#file-tabs").split())


def test_saving_says_whether_it_worked(page):
    page.keyboard.press("Control+s")
    expect(page.locator("#status")).to_contain_text("is saved")
    page.evaluate("""() => {
        localStorage.clear();
        for (let size = 2 ** 23; size >= 1; size /= 2) try { localStorage.setItem(size, "x".repeat(size)); } catch {}
    }""")
    page.keyboard.press("Control+s")
    expect(page.locator("#status")).to_contain_text("cannot keep all of your work")
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()


def test_nothing_can_be_pressed_until_the_saved_work_is_back(page):
    editor(page).press("Control+a")
    page.keyboard.insert_text("my work")
    held = []
    page.route("**/editor.js", lambda route: held.append(route), times=1)
    page.reload()
    wait_until(page, lambda: held)
    page.locator("#run-button").click(force=True)  # which would send its form, and so load the page again
    held[0].continue_()
    assert b"my work" in downloaded(page).values() and "?" not in page.url


def test_the_page_shows_its_place_in_the_queue(page, server):
    with ThreadPoolExecutor(1) as other_student, hanging(server, "slow") as started:
        upload = {"upload": ("slow.zip", b"damaged")}
        other_student.submit(httpx.post, server.url + "api/check", files=upload, timeout=300, trust_env=False)
        wait_until(page, started)
        page.click("#check")
        page.wait_for_selector("text=you are number 1 in the queue")
    assert status_when_done(page).startswith("65 points are lost.")
    expect(page.locator("#findings")).to_contain_text("the answer is blank")  # the sheet is untouched


def test_a_check_that_hangs_allows_a_download_and_can_be_stopped(page, server):
    with hanging(server, "upload") as started:
        page.click("#check")
        wait_until(page, started)
        assert "answers.txt" in downloaded(page)
        page.click("#stop")
        assert status_when_done(page) == "Stopped."
        assert drop(page, {"next.txt": b"needs the only worker"}) == "Opened next.txt."
        wait_until(page, lambda: not psutil.pid_exists(started()[0]))
