"""A student's program, and the parts of it that the student wrote."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, lru_cache
from posixpath import basename

from grader.cuda.compiler.source.include_lines import include_lines
from grader.repair.syntax.names import Names, is_kernel, is_on_device
from grader.repair.syntax.tree import Node, SourceFile

SIMPLE_STATEMENTS = ("expression", "declaration", "jump", "empty")
LOOPS = ("for", "range-for", "while", "do")

_ONLY_REPORTS = re.compile(r"f?printf|puts|cout|cerr|assert|exit|wbLog|wbTime_\w+|cudaEvent\w+|cut\w+Timer")


class StudentProgram:
    """The syntax trees of the files that are compiled.

    `skipped` names functions that the grader never calls, and `size_macro` a macro that holds the matrices' side.
    `own_sides` names the variables and constants in which a `main` keeps sizes of its own.
    """

    def __init__(
        self,
        sources: Mapping[str, str],
        units: Sequence[str],
        starter: Mapping[str, str],
        skipped: Collection[str] = (),
        size_macro: str | None = None,
        own_sides: Collection[str] = (),
    ) -> None:
        self.sources = sources
        self.roots = [root for name in files_in_use(sources, units) for root in parsed(name, sources[name])]
        self.names = Names(self.roots, {size_macro, *own_sides})
        self.functions = [root for root in self.roots if root.kind == "function" and root.word not in skipped]
        given = [root for name in files_in_use(starter, units) for root in parsed(name, starter[name])]
        self._given = {(root.word, *node.words) for root in given for node in (root, *_simple_statements(root))}
        self._size_macro, self._own_sides = size_macro, own_sides

    @cached_property
    def own_nodes(self) -> list[Node]:
        """The nodes that the student wrote and that can bear on the product, in the order of the text."""
        found, waiting = [], self._roots_in_use()[::-1]
        while waiting:
            if not self._is_left_alone(node := waiting.pop()):
                found.append(node)
                waiting += reversed(node.children)
        return found

    def _roots_in_use(self) -> list[Node]:
        """Returns the kernels, the functions that launch them or make CUDA calls, and all that those name."""
        roots = [root for root in self.roots if root.kind not in ("function", "struct")] + self.functions
        named = {root: {node.word for node in root.walk() if node.kind in ("name", "member", "type")} for root in roots}
        used = {function for function in self.functions if _uses_cuda(function)}
        while callers := {f for f in set(self.functions) - used if named[f] & {each.word for each in used}}:
            used |= callers
        while True:
            wanted = set().union(*(named[root] for root in used))
            if not (more := {root for root in named.keys() - used if wanted & _defined_by(root)}):
                return [root for root in self.roots if root in used and self._size_macro not in _defined_by(root)]
            used |= more

    def _is_left_alone(self, node: Node) -> bool:
        if node.kind in ("declarator", "macro") and node.word in self._own_sides and not is_on_device(node):
            return True  # another size cures nothing
        if node.parent is None or node.kind in SIMPLE_STATEMENTS:
            is_output = node.kind == "expression" and any(map(_ONLY_REPORTS.fullmatch, node.names()))
            return is_output or (node.root.word, *node.words) in self._given
        # An edit could make a host loop endless, and only its CPU time would stop it.
        return node.kind in LOOPS and not is_on_device(node) and not _uses_cuda(node)


def files_in_use(sources: Mapping[str, str], units: Sequence[str]) -> list[str]:
    """Returns the units, and the files that they include at any remove."""
    used = [name for name in dict.fromkeys(units) if name in sources]
    for name in used:
        included = {line.file_name for line in include_lines(sources[name], sources.values())}
        used += [other for other in sources if other not in used and basename(other).casefold() in included]
    return used


@lru_cache(maxsize=32)  # the starter's files are the same for the whole class
def parsed(name: str, text: str) -> list[Node]:
    """Returns what a file defines at its top level. Raises TooComplex if it is past the parser's limits."""
    from grader.repair.syntax.parser import parse_file  # only now, so that a right upload never loads tree-sitter

    return parse_file(SourceFile(name, text))


def _simple_statements(root: Node) -> list[Node]:
    return [node for node in root.walk() if node.kind in SIMPLE_STATEMENTS]


def _uses_cuda(node: Node) -> bool:
    return is_kernel(node) or any(each.kind == "launch" or each.word.startswith("cuda") for each in node.walk())


def _defined_by(root: Node) -> set[str]:
    return {declarator.word for declarator in root.children[1:]} if root.kind == "declaration" else {root.word}
