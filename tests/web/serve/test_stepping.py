"""Stepping through a kernel in `mmgrade serve`, in Chromium."""

import pytest
from serving import drop, editor, status_when_done
from support import solution

expect = pytest.importorskip("playwright.sync_api").expect

KERNEL = """
    int row = threadIdx.y, col = threadIdx.x;
    float sum = 0;
    for (int k = 0; k <= M.width; k++)
        sum += M.elements[row * M.width + k] * N.elements[k * N.width + col];
    P.elements[row * P.width + col] = sum;
"""


def drop_kernel(page, kernel):
    drop(page, {name: text.encode() for name, text in solution(kernel=kernel).items()})


def test_a_finding_opens_the_steps_at_its_moment(page):
    drop_kernel(page, KERNEL)
    page.click("#check")
    status_when_done(page)
    editor(page).press("Control+Home")
    page.keyboard.type("// moves each line down\n")
    page.locator("#report-view").get_by_role("button", name="Step through it").first.click()
    steps = page.frame_locator("#step-dialog iframe")
    expect(steps.locator("#now")).to_contain_text("past the end of M, which has 256 elements")
    expect(page.locator("#step-status")).to_contain_text("before your latest changes")
    page.keyboard.press("ArrowUp")
    expect(steps.locator('[data-name="k"]')).to_have_text("15")
    page.get_by_label("Size").fill("5")
    page.keyboard.press("Enter")
    expect(steps.locator("#scene")).to_contain_text("(5 × 5)(5 × 5)")
    with page.expect_download() as download:
        page.click("#step-save")
    assert "swordfish" not in (saved := download.value.path().read_text()) and "Step through a block" in saved
    steps.locator("#global canvas").first.click()
    expect(steps.locator("#inspector")).to_be_visible()
    page.route("**/page/step", lambda _: None, times=1)  # it is never answered
    page.get_by_role("button", name="Record again").click()
    steps.locator("h1").click()
    page.keyboard.press("Escape")
    expect(page.locator("#step-dialog")).to_be_hidden()
    assert status_when_done(page) == "Stopped."


def test_code_that_does_not_build_gets_its_findings(page):
    drop_kernel(page, KERNEL.replace("float sum", "flaot sum"))
    page.click("#step")
    assert "does not build" in status_when_done(page) and "flaot" in page.inner_text("#run-view")
