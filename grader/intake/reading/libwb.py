"""Lets a `main` be graded although the student brought their own wb.h, as those who work on Colab often do.

We give the inputs through wbImport and take the product from wbSolution, so those must be ours. The rest of the
student's header is compiled as they wrote it.
"""

import re
from collections.abc import Mapping
from posixpath import basename

from grader.intake.reading.comments import without_comments

_OUR_NAME = re.compile(r"\bwb(?:Arg_\w+|Import|Import_flag|Export|Solution|Bool|Char_t|Real_t)\b")
_CALLS_SOLUTION = re.compile(r"\bwbSolution\s*+\(")
_DEFINES_SOLUTION = re.compile(r"\w\s++wbSolution\s*+\([^;{]{0,500}\)\s*+\{|#\s*+define\s++wbSolution\b")


def with_our_input_and_output(sources: Mapping[str, str]) -> dict[str, str]:
    """Returns the sources, with the functions of mmgrade_wb.h renamed in any wb.h that has its own, and ours added."""
    return {
        name: _OUR_NAME.sub(r"own_\g<0>", text) + "\n#include <mmgrade_wb.h>\n" if _is_stand_in(name, text) else text
        for name, text in sources.items()
    }


def hides_product(sources: Mapping[str, str]) -> bool:
    """Returns whether the product would still go to a wbSolution of the student's, where we cannot see it."""
    if not any(_DEFINES_SOLUTION.search(text) for text in sources.values()):
        return False
    program = "\n".join(without_comments(text) for name, text in sources.items() if not _is_stand_in(name, text))
    has_stand_in = any(_is_stand_in(name, text) for name, text in sources.items())
    return bool(_DEFINES_SOLUTION.search(program)) or (has_stand_in and not _CALLS_SOLUTION.search(program))


def _is_stand_in(name: str, text: str) -> bool:
    return basename(name).lower() == "wb.h" and bool(_CALLS_SOLUTION.search(without_comments(text)))
