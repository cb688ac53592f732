import pytest
from support import repeated_ids

PHONE = {"width": 340, "height": 700}


@pytest.fixture(scope="module")
def tab(browser):
    """One for a module's tests, since opening another costs more than most of them do."""
    return browser.new_page()


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a page, as text or a file. The test fails if it asks for anything else, repeats an id or logs an error."""
    trouble, opened = [], set()

    def on_request(request):
        if request.url.partition("#")[0] not in opened and not request.url.startswith("data:"):
            trouble.append(request.url)

    def on_dialog(dialog):
        trouble.append(dialog.message)
        dialog.dismiss()

    listeners = {
        "request": on_request,
        "dialog": on_dialog,
        "console": lambda message: trouble.append(message.text),
        "pageerror": lambda error: trouble.append(error),
    }

    def open_page(page, phone=False, **media):
        if isinstance(page, str):
            page, text = tmp_path / f"page-{len(opened)}.html", page
            page.write_text(text, encoding="utf-8")
        opened.add(page.as_uri())
        tab.set_viewport_size(PHONE if phone else {"width": 1100, "height": 800})
        tab.emulate_media(**{"media": "screen", "color_scheme": "light", **media})
        tab.goto(page.as_uri())
        assert not repeated_ids(tab)
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert trouble == []
