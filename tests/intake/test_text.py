"""Text comes back as it was saved."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.text import decoded

WESTERN = ["16", " ", "\n", "é", "×", "²", "größe", "“x”", "€", "½", "# coding: latin-1\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@given(st.lists(st.sampled_from([*WESTERN, "→", "机器", "Ω"]), max_size=30))
def test_the_usual_encodings(encoding, pieces):
    # With spaces between, no two letters of cp1252 happen to spell one of UTF-8.
    text = " ".join(piece for piece in pieces if encoding != "cp1252" or piece in WESTERN)
    assert decoded(text.replace("\n", "\r\n").encode(encoding)) == text
