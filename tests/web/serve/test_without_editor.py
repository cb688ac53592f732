"""The page of an install for which npm could not be reached."""

import shutil

from serving import downloaded, drop, serving, status_when_done
from support import ROOT, solution


def test_it_says_so_and_checks_uploads_and_downloads_them_once_the_server_is_gone(browser, tmp_path):
    for folder in ("grader", "reference", "rubrics", "test_inputs"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    shutil.copytree(ROOT / "templates", tmp_path / "templates", ignore=shutil.ignore_patterns("bundle"))
    files = {name: text.encode() for name, text in solution().items()} | {"answers.txt": b"1. 16 times\n2. 1:1\n"}
    page = browser.new_page()
    page.set_default_timeout(120_000)
    with serving("mp1.1", {"PYTHONPATH": str(tmp_path)}, cwd=tmp_path) as url:
        page.goto(url)
        page.wait_for_selector("#file-tabs button")
        assert "The editor is missing" in page.inner_text(".work") and page.locator(".cm-editor").count() == 0
        assert drop(page, files).startswith("Opened")
        page.click("#check")
        assert status_when_done(page) == "Your code loses no points."
    page.click("#check")
    said = status_when_done(page)
    assert "cannot be reached. Keep this page open" in said and "reload" not in said
    assert downloaded(page).items() >= files.items()
