"""Runs tree-sitter's grammar for CUDA on a student's tokens, within limits.

The parser is native code outside the sandbox, so it never sees the student's text. It sees a stand-in of plain ASCII,
with no comments, directives or contents of strings, in which each token keeps its offset.
"""

import re
from collections.abc import Iterable, Iterator

import tree_sitter_cuda
from tree_sitter import Language, Parser
from tree_sitter import Node as Parsed

from grader.repair.syntax.tree import RawToken, TooComplex

MOST_DEPTH = 64  # of brackets
MOST_STEPS = 4000  # for one file, each of 100 operations. 100,000 characters of kernels take about 1,100 a pass.
_MOST_PASSES = 3
_CUDA = Language(tree_sitter_cuda.language())
_DEPTH_CHANGE = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)
_CONDITIONAL = re.compile(r"\s*#\s*(?:(?P<endif>endif)|(?P<other>el(?=se|if))?(?:se|if)(?P<never>\s+0\b(?!\s*\|))?)")
_POINTER_TO_ROWS = re.compile(rb"\w+ *\( *\* *\w+ *\)")
_ATTRIBUTE = re.compile(rb"\b__(?:align|launch_bounds|maxnreg|cluster_dims)__ *+\((?:[^()]|\([^()]*+\))*+\)")


class Grammar:
    """Parses the code and the macros of one file, which share an allowance of work."""

    def __init__(self) -> None:
        self._parser, self._steps = Parser(_CUDA), 0

    def parse(self, text: bytearray) -> Parsed:
        """Returns the tree of a stand-in. Raises TooComplex if the allowance runs out."""
        for _ in range(_MOST_PASSES):
            try:
                tree = self._parser.parse(
                    lambda at, _: bytes(text[at : at + 1024]), progress_callback=self._is_spent
                ).root_node
            except ValueError:
                raise TooComplex from None
            if not (respellings := list(_wrong_guesses(tree, text))):
                break
            for offset, spelling in respellings:
                text[offset : offset + len(spelling)] = spelling
        return tree

    def _is_spent(self, offset: int, has_error: bool) -> bool:
        self._steps += 1
        return self._steps > MOST_STEPS


def stand_in(tokens: Iterable[RawToken], start: int) -> bytearray:
    """Returns the text that the grammar reads for some tokens, from the offset `start` on."""
    text, depth = bytearray(), 0
    for token in _code(tokens):
        if (depth := max(0, depth + _DEPTH_CHANGE.get(token.text, 0))) > MOST_DEPTH:
            raise TooComplex
        is_quoted = len(token.text) > 1 and token.text[-1] in "\"'"
        spelling = '"'.ljust(len(token.text) - 1, "_") + '"' if is_quoted else re.sub("[^!-~]", "_", token.text)
        text += b" " * (token.end - start - len(text) - len(spelling)) + spelling.encode()
    return bytearray(_ATTRIBUTE.sub(lambda found: b" " * len(found[0]), text))


def _code(tokens: Iterable[RawToken]) -> list[RawToken]:
    """Returns the tokens outside directives. Every branch of an #if stays, but for `#if 0` and a second `if (x) {`."""
    kept: list[RawToken] = []
    branches: list[tuple[re.Match[str], int, int, bool]] = []  # those still open, and how things stood before each
    depth = 0
    for token in tokens:
        if not token.is_directive:
            kept.append(token)
            depth += _DEPTH_CHANGE.get(token.text, 0)
        elif directive := _CONDITIONAL.match(token.text):
            follows_one = False
            if branches and (directive["endif"] or directive["other"]):
                opener, length, depth_before, follows_one = branches.pop()
                if opener["never"] or (follows_one and depth != depth_before):
                    kept[length:], depth = [], depth_before
                follows_one |= not opener["never"]
            if not directive["endif"]:
                branches.append((directive, len(kept), depth, follows_one))
    return kept


def _wrong_guesses(tree: Parsed, text: bytearray) -> Iterator[tuple[int, bytes]]:
    """The grammar cannot tell a type from a variable. Yields spellings that leave it only the likelier reading."""
    waiting = [(tree, False)]
    while waiting:
        node, is_local = waiting.pop()
        waiting += [(child, is_local or node.type == "compound_statement") for child in node.named_children]
        match node.type, node.children:
            case "declaration", _ if is_local or any(
                text.startswith(b"dim3", each.start_byte) for each in node.children
            ):
                for declarator in node.children_by_field_name("declarator"):  # dim3 grid(a, b) is no function
                    if values := declarator.child_by_field_name("parameters"):
                        yield from ((values.start_byte, b"{"), (values.end_byte - 1, b"}"))
            case "cast_expression", [_, name, closer, operand]:  # (a) - b is no cast
                is_one_name = [each.type for each in name.children] == ["type_identifier"]
                if is_one_name and text.startswith((b"+", b"-", b"*", b"&"), operand.start_byte):
                    yield name.start_byte, b"1".ljust(closer.start_byte - name.start_byte)
            case "subscript_expression", [call, _] if _POINTER_TO_ROWS.fullmatch(text, call.start_byte, call.end_byte):
                if call.type == "call_expression":  # float (*a)[16] declares a
                    yield from ((call.children[1].start_byte, b" "), (call.end_byte - 1, b" "))
            case "template_argument_list", [opener, *arguments]:  # nor is a < b && c > (d) a template
                if any(
                    each.type == "binary_expression" and each.children[1].type in ("&&", "||") for each in arguments
                ):
                    yield opener.start_byte, b">"
