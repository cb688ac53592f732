from types import SimpleNamespace

import pytest
from serving import serving, watched
from support import ROOT, write_files

from grader.paths import EDITOR_BUNDLE

SECRET_RUBRIC = "extends: mp1.1\ncode: {hidden: {seed: swordfish}}\ncheck_shows_marks: true\n"


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The real command with one worker, on a rubric that has secrets. tests/faults says what `faults` is for."""
    folder = write_files(tmp_path_factory.mktemp("serve"), {"course.yaml": SECRET_RUBRIC})
    scratch = tmp_path_factory.mktemp("serve-scratch")
    settings = {"FAULTS": str(folder), "PYTHONPATH": f"{ROOT / 'tests' / 'faults'}:{ROOT}", "TMPDIR": str(scratch)}
    with serving(folder / "course.yaml", settings) as url:
        yield SimpleNamespace(url=url, faults=folder, scratch=scratch, rubric=folder / "course.yaml")
    assert list(scratch.iterdir()) == []


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_context(viewport={"width": 1300, "height": 800}).new_page()


@pytest.fixture
def page(tab, server):
    assert EDITOR_BUNDLE.is_file(), "the editor is not built: run `make editor`"
    with watched(tab, server.url):
        yield tab
        tab.evaluate("localStorage.clear()")
