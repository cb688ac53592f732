"""Rewrites what nvcc takes from GNU C++, and NVRTC does not, in standard C++. include/device.h has the macros."""

import re
from collections.abc import Sequence

from grader.cuda.compiler.source.declarations import TYPE_WORDS
from grader.cuda.compiler.tokens import CppToken, closing, texts, written


def in_standard_cpp(tokens: Sequence[CppToken]) -> list[CppToken]:
    """Returns the tokens as NVRTC can read them, each on its own line as before."""
    words = texts(tokens)
    present = set(words)
    replacements: dict[int, str] = {}
    for index, word in enumerate(words):
        if word == "register":  # which C++17 dropped
            replacements[index] = " "
        elif word.strip("_") == "typeof" and TYPE_WORDS.intersection(words[index + 2 : index + 3]):
            replacements[index] = "mmgrade_type_of"
        elif word == "(" and words[index + 1 : index + 2] == ["{"]:
            replacements |= _statement_expression_as_lambda(words, index + 1)
        elif word.startswith("#pragma unroll") and not present.issuperset(re.findall(r"\b[A-Za-z_]\w*", word)[2:]):
            # The preprocessor leaves the macro in `#pragma unroll TILE` as it is. The count is only a hint, so it goes.
            replacements[index] = "#pragma unroll"
        elif not word.isascii() and word.isidentifier():
            replacements[index] = "".join(letter if letter.isascii() else f"\\U{ord(letter):08x}" for letter in word)
    return [written(replacements[i], token) if i in replacements else token for i, token in enumerate(tokens)]


def _statement_expression_as_lambda(words: Sequence[str], brace: int) -> dict[int, str]:
    """Returns the replacements that turn `({ first; last; })` into `([&] { first; return last; }())`, if it is one."""
    end = closing(words, brace)
    if list(words[end - 1 : end + 2]) != [";", "}", ")"]:
        return {}
    before_last, index = brace, brace + 1
    while index < end - 1:
        index = closing(words, index) if words[index] in ("(", "[", "{") else index
        if words[index : index + 1] in ([";"], ["}"]):
            before_last = index
        index += 1
    # A `return` inside would leave only the lambda, so such code is left for NVRTC to refuse.
    if "return" in words[brace:end]:
        return {}
    replacements = {brace: "[&] {", end: "}()"}
    if words[before_last + 1] not in ("if", "for", "while", "do", ";"):
        replacements[before_last] = f"{replacements.get(before_last, words[before_last])} return "
    return replacements
