"""The editor of `mmgrade serve`, by keyboard, in Chromium."""

import re

import httpx
import pytest
from serving import downloaded, drop, editor, lines, show

expect = pytest.importorskip("playwright.sync_api").expect

PYTHON = b'''import cupy
SOURCE = r"""
__global__ void k() { int x = threadIdx.x; }
"""
'''


def new_file(page, name):
    page.once("dialog", lambda dialog: dialog.accept(name))
    page.get_by_role("button", name="New file").click()
    expect(editor(page)).to_be_focused()


def test_each_file_keeps_its_history_and_an_undo_takes_back_a_run_of_typing(page):
    new_file(page, "one.cu")
    # A pause ends a run of typing, so the clock stands still.
    page.evaluate("void (window.now = Date.now, Date.now = ((time) => () => time)(now()))")
    page.keyboard.type("int first;")
    page.evaluate("void (Date.now = now)")
    new_file(page, "../two.cu")
    page.keyboard.type("int second;")
    assert drop(page, {"notes.txt": b"a note"}, on=".cm-content:visible") == "Opened notes.txt."
    show(page, "one.cu")
    editor(page).press("Control+z")
    files = downloaded(page)
    assert (files["one.cu"], files["two.cu"]) == (b"", b"int second;")
    editor(page).press("Control+y")
    assert lines(page) == ["int first;"]


def test_indenting_commenting_finding_and_leaving(page):
    new_file(page, "mine.cu")
    page.keyboard.type("__global__ void f() {\nf<<<1, 1>>>();\nsum = 0;\n}")
    assert lines(page) == ["__global__ void f() {", "    f<<<1, 1>>>();", "    sum = 0;", "}"]
    page.keyboard.press("Control+f")
    page.keyboard.type("sum\n")
    for key in ("Escape", "Control+/", "Home", "Tab"):
        page.keyboard.press(key)
    assert lines(page)[2] == "        // sum = 0;" and page.locator(".cm-search").count() == 0
    for key in ("Shift+Tab", "Control+/", "Control+a", "Escape", "Tab"):
        page.keyboard.press(key)
    expect(page.locator("#check")).to_be_focused()
    assert lines(page)[2] == "    sum = 0;"


def test_python_and_the_cuda_in_its_strings_are_coloured_for_light_and_dark(page):
    drop(page, {"mine.py": PYTHON})
    expect(editor(page).locator(".keyword")).to_have_text(["import", "__global__", "void", "int"])
    editor(page).press("Control+/")
    assert lines(page)[0] == "# import cupy"
    colours = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        colours.append(editor(page).locator(".built-in").evaluate("(name) => getComputedStyle(name).color"))
    assert colours == ["rgb(138, 184, 240)", "rgb(28, 90, 158)"]


def test_the_policy_allows_only_our_own_files_and_one_nonce_for_styles(server):
    first, second = (httpx.get(server.url, trust_env=False).headers["content-security-policy"] for _ in range(2))
    assert first != second and re.search(r"script-src 'self' 'sha256-\S+';", first) and "unsafe" not in first
