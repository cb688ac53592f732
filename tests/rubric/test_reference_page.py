from support import ROOT

from grader.rubric.reference import reference_page


def test_the_page_of_keys_is_drawn_from_the_schema():
    """If this fails, run: python -m grader.rubric.reference > docs/rubric-keys.md"""
    assert (ROOT / "docs" / "rubric-keys.md").read_text() == reference_page()
