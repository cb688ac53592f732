"""What the tests of `mmgrade serve` share: the real command, and what a student does on its page."""

import os
import re
import subprocess
import sys
import zipfile
from base64 import b64encode
from contextlib import contextmanager

from support import repeated_ids

DROP = """(target, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, base64] of files)
        dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@contextmanager
def serving(rubric, settings, cwd=None):
    """Yields the URL of a server with one worker."""
    options = ["--port", "0", "--jobs", "1", "--device", "cpu", "--rubric", rubric]
    command = [sys.executable, "-m", "grader", "serve", *options]
    with subprocess.Popen(command, env=os.environ | settings, cwd=cwd, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
        finally:
            process.terminate()
    assert process.returncode == 0


@contextmanager
def watched(page, url):
    """Opens the page. Fails if it logs anything, as it does for a breach of its policy, or calls another site."""
    trouble = []
    listeners = {
        "console": lambda message: trouble.append(message.text),
        "pageerror": lambda error: trouble.append(error),
        "request": lambda request: url.rstrip("/") in request.url or trouble.append(request.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    page.set_default_timeout(120_000)
    page.goto(url)
    page.wait_for_selector("#file-tabs button")
    yield
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert not trouble, trouble
    assert not repeated_ids(page)


def status_when_done(page):
    page.wait_for_selector("body:not(.busy)")
    return page.inner_text("#status")


def drop(page, files, on="body"):
    page.locator(on).evaluate(DROP, [(name, b64encode(data).decode()) for name, data in files.items()])
    return status_when_done(page)


def choose(page, path):
    """Opens a file through the page's button and the browser's file chooser."""
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open files").click()
    chooser.value.set_files(path)
    return status_when_done(page)


def downloaded(page):
    """The files in the archive that the page's button gives."""
    with page.expect_download() as download:
        page.click("#download")
    with zipfile.ZipFile(download.value.path()) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def show(page, name):
    page.locator("#file-tabs button", has_text=name).click()


def editor(page):
    return page.locator(".cm-content:visible")


def lines(page):
    """The lines in view. CodeMirror draws no others."""
    return editor(page).locator(".cm-line").all_text_contents()
