"""Uses of dependencies that no other quick test reaches. `make lowest` runs these on the oldest releases."""

import io

import pytest
from PIL import Image
from support import mmgrade

from grader.answers.reading.pdf_pages import draw_pages


@pytest.mark.parametrize(("words", "said"), [(["check"], "Missing argument"), (["check", ".", "--device", "x"], "'x'")])
def test_a_wrong_call_gets_the_usage(words, said):
    finished = mmgrade(*words)
    assert finished.returncode == 2 and "Usage:" in finished.stderr and said in finished.stderr


def test_help_is_drawn():
    finished = mmgrade("run", "--help")
    assert finished.returncode == 0 and "--fail-on-hazard" in finished.stdout


def test_a_pdf_is_drawn():
    Image.new("RGB", (100, 50), "red").save(pdf := io.BytesIO(), "PDF")
    [picture] = draw_pages(pdf.getvalue()).pictures
    assert Image.open(io.BytesIO(picture)).getpixel((600, 300)) == pytest.approx((255, 0, 0), abs=8)
