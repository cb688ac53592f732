import shutil

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        from grader.cuda.devices.gpu import gpu_name

        if gpu_name() is None:
            pytest.skip("needs a GPU")


@pytest.fixture(params=["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def device_kind(request):
    return request.param


@pytest.fixture
def short_search(monkeypatch):
    """Ends the search for the line early. One that finds no cure is most of the time that faulty code takes."""
    monkeypatch.setattr("grader.repair.descent.MOST_WORK", 1100)


@pytest.fixture(scope="module")
def browser():
    """Not kept for the whole run: Playwright holds an event loop open, which other tests must not inherit."""
    cheapest_first = ("chromium-headless-shell", "chromium", "chromium-browser")
    chromium = next(filter(None, map(shutil.which, cheapest_first)), None)
    if chromium is None:
        pytest.skip("needs chromium on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=120_000)  # or it would give a busy server five seconds, whatever the page's limit
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
