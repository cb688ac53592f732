"""Draws a PDF's pages as pictures. They scroll with the review page, where a browser's viewer would take the keys."""

import io

import PIL.JpegImagePlugin  # noqa: F401  (loaded before the child is confined)
import pypdfium2
from msgspec import Struct

from grader.answers.reading.confined import run_confined

MOST_PAGES = 20
_WIDTH, _MOST_HEIGHT = 1300, 5000  # pixels


class DrawnPages(Struct, frozen=True):
    """The first pages of a PDF."""

    pictures: list[bytes]  # JPEG
    total: int


def draw_pages(pdf: bytes) -> DrawnPages:
    """Returns the pages, drawn in the sandbox. Raises Unreadable if that cannot be done."""
    return run_confined(lambda: _draw(pdf), DrawnPages)


def _draw(pdf: bytes) -> DrawnPages:
    document, pictures = pypdfium2.PdfDocument(pdf), []
    document.init_forms()  # or what was typed into a form would not show
    for number in range(min(len(document), MOST_PAGES)):
        page, picture = document[number], io.BytesIO()
        scale = min(_WIDTH / page.get_width(), _MOST_HEIGHT / page.get_height())
        page.render(scale=scale).to_pil().convert("RGB").save(picture, "JPEG", quality=85)
        pictures.append(picture.getvalue())
        page.close()
    return DrawnPages(pictures, len(document))
