"""A person at the review page."""

import time

import pytest
from support import repeated_ids

READY = "#view[aria-busy=false]"
# The page waits a moment for the rest of a word. If the test is held up between two keys, that wait must be too.
TIMERS_WAIT_FOR_TYPING = """
const later = setTimeout;
window.setTimeout = (action, delay) => later(() => Promise.resolve(window.typing?.promise).then(action), delay);
"""


class Reviewer:
    """A browser tab. Any script error, blocked load, alert or request to another address is recorded as trouble."""

    def __init__(self, page):
        self.page, self.trouble, self.link = page, [], ""
        self._devtools = page.context.new_cdp_session(page)
        page.add_init_script(TIMERS_WAIT_FOR_TYPING)
        page.on("pageerror", lambda error: self.trouble.append(error))
        page.on("dialog", lambda dialog: (self.trouble.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: "Content Security" in line.text and self.trouble.append(line.text))
        page.on("request", self.note_request)

    def note_request(self, request):
        if request.url.startswith("http") and not request.url.startswith(self.link):
            self.trouble.append(request.url)

    def open(self, link):
        if self.link:
            self.page.evaluate("sessionStorage.clear()")
        self.link = link
        self.page.goto(link)
        self.page.wait_for_selector(READY, state="attached")
        return self

    def wait(self):
        """Waits until the page takes input, and shows what Confirm would save."""
        self.page.wait_for_function(
            f"() => document.querySelector('{READY}') && document.querySelector('#score strong')?.textContent !== '…'"
        )
        assert not repeated_ids(self.page)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait()

    def hurry(self, *keys, apart=0.03):
        """Presses keys without waiting for the page. They bear these times, however busy the machine is."""
        self.page.evaluate("void (window.typing = Promise.withResolvers())")
        start = time.time()
        for number, key in enumerate(keys):
            moment = start + number * apart
            time.sleep(max(moment - time.time(), 0))
            text = {"text": key} if len(key) == 1 else {}
            self._devtools.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "timestamp": moment} | text)
        self.page.evaluate("typing.resolve()")

    def double_click(self, selector):
        box = self.page.locator(selector).bounding_box()
        where, start = {"x": box["x"] + 9, "y": box["y"] + 9, "button": "left", "clickCount": 1}, time.time()
        for moment in (start, start + 0.15):
            time.sleep(max(moment - time.time(), 0))
            for kind in ("mousePressed", "mouseReleased"):
                self._devtools.send("Input.dispatchMouseEvent", {"type": kind, "timestamp": moment} | where)

    def click(self, selector):
        self.page.locator(selector).first.click()
        self.wait()

    def enter(self, text):
        self.page.keyboard.insert_text(text)
        self.press("Enter")

    def go_to(self, words):
        for _ in range(12):
            if words in self.text("#item"):
                return self.wait()
            self.page.keyboard.press("j")
            while not self.page.evaluate("import('./static/review_input.js').then((input) => input.isIdle())"):
                time.sleep(0.01)
        pytest.fail(f"no item shows {words}")

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()
