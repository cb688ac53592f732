"""Finds `//` comments that swallow the next line, because they end in a backslash.

In Shift-JIS, GBK and Big5 the second byte of a character may be that of a backslash, so the student sees none.
"""

import re

from grader.cuda.compiler.tokens import WORD

# Like nvcc, this joins lines even where blanks follow the backslash.
_COMMENT_OR_WORD = re.compile(rf"(?P<comment>//(?:\\[ \t]*\r?\n|[^\n])*)|/\*(?s:.*?)(?:\*/|\Z)|{WORD}")
_CONTINUED_COMMENT = re.compile(r"\\[ \t]*\r?\n")


def swallowed_lines(text: str) -> list[int]:
    """Returns the line of each `//` comment whose last backslash makes a comment of the code on the next line."""
    if not _CONTINUED_COMMENT.search(text):
        return []
    found, line, counted = [], 1, 0
    for match in _COMMENT_OR_WORD.finditer(text):
        if match["comment"] and "\n" in match[0]:
            line, counted = line + text.count("\n", counted, match.start()), match.start()
            following = [each.strip() for each in match[0].split("\n")[1:]]
            # A macro of several lines may be commented out like this on purpose.
            if following[0] and not following[0].startswith(("//", "/*")) and not _is_macro(match[0]):
                found.append(line)
    return found


def _is_macro(comment: str) -> bool:
    return bool(re.match(r"/+\s*#\s*define\b", comment))
