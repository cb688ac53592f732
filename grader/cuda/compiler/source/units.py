"""Reads translation units, and finds the unit that defines what the others lack."""

import copy
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct, structs

from grader.cuda.compiler.artefacts import Diagnostic
from grader.cuda.compiler.source.declarations import TopLevelDeclaration, declared_names, split_declarations
from grader.cuda.compiler.source.preprocess import PLACEHOLDER, included_header, is_cuda_file, preprocess
from grader.cuda.compiler.source.tree import SourceTree
from grader.cuda.compiler.tokens import CppToken

_UNIT_SUFFIXES = (".cu", ".cpp", ".cc", ".cxx", ".c")
_MAX_FILES_SEARCHED = 50  # for one definition; those that spell its name come first


class TranslationUnit(Struct, frozen=True, eq=False):
    """One file that is given to a compiler, with all of the student's that it includes."""

    name: str
    declarations: tuple[TopLevelDeclaration, ...]
    problems: tuple[Diagnostic, ...]  # from the preprocessor
    files: frozenset[str]  # the student's files that were read, itself among them
    includes: dict[str, CppToken]  # the library headers that it names
    is_as_handed_out: bool  # the student changed none of its files
    is_reusable: bool  # as `Preprocessed.is_reusable`

    @property
    def is_cuda(self) -> bool:
        """Whether nvcc would read it as CUDA."""
        return is_cuda_file(self.name)

    def definitions_of(self, name: str) -> list[TopLevelDeclaration]:
        """Returns its functions and variables of this name, less the prototypes and `extern` declarations."""
        return [each for each in self.declarations if is_definition(each) and name in declared_names(each)]


def is_definition(declaration: TopLevelDeclaration) -> bool:
    """Returns whether it is more than a prototype or an `extern` declaration."""
    if declaration.kind == "function":
        return declaration.body is not None
    return declaration.kind == "other" and (declaration.words[0] != "extern" or "=" in declaration.words)


class UnitReader:
    """Reads the units of one source tree, each once."""

    def __init__(self, tree: SourceTree, scratch: Path) -> None:
        self.tree = tree
        self._scratch = scratch
        self._units: dict[tuple[str, int | None], TranslationUnit] = {}
        self._architecture: int | None = None  # None for the host's view of the files
        self._template: tuple[UnitReader, int] | None = None
        self._lock = threading.Lock()

    def with_number(self, number: int) -> "UnitReader":
        """Returns the reader of the tree that has this number for PLACEHOLDER. It reuses the units that we read."""
        reader = UnitReader(self.tree.replaced(PLACEHOLDER, str(number)), self._scratch)
        reader._template = self, number
        return reader

    def for_device(self, architecture: int) -> "UnitReader":
        """Returns a reader that sees the files with __CUDA_ARCH__ defined."""
        if not any("__CUDA_ARCH__" in text for text in self.tree.files.values()):
            return self
        reader = copy.copy(self)
        reader._architecture = architecture
        return reader

    def read(self, name: str) -> TranslationUnit:
        """Returns the unit that this file begins."""
        return self._read(name, self._architecture)

    def _read(self, name: str, architecture: int | None) -> TranslationUnit:
        with self._lock:
            if (name, architecture) not in self._units:
                unit = self._from_template(name, architecture) or self._from_files(name, architecture)
                self._units[name, architecture] = unit
            return self._units[name, architecture]

    def _from_files(self, name: str, architecture: int | None) -> TranslationUnit:
        text = preprocess(name, self.tree, self._scratch, architecture)
        return TranslationUnit(
            name=name,
            declarations=tuple(split_declarations(text.tokens)),
            problems=text.problems,
            files=text.files,
            includes={header: token for token in text.tokens if (header := included_header(token))},
            is_as_handed_out=all(map(self.tree.is_as_handed_out, text.files)),
            is_reusable=text.is_reusable,
        )

    def _from_template(self, name: str, architecture: int | None) -> TranslationUnit | None:
        if self._template is None:
            return None
        reader, number = self._template
        unit = reader._read(name, architecture)
        if not unit.is_reusable:
            return None
        declarations = tuple(each.replaced({PLACEHOLDER: str(number)}) for each in unit.declarations)
        return structs.replace(unit, declarations=declarations)

    def outermost(self, names: Iterable[str]) -> list[TranslationUnit]:
        """Returns the units of these files. One that another includes gives its place in the order to that one."""
        units: list[TranslationUnit] = []
        for name in names:
            if not any(name in unit.files for unit in units):
                new = self.read(name)
                units = list(dict.fromkeys([*(new if unit.name in new.files else unit for unit in units), new]))
        return units

    def defining(self, name: str, built: Sequence[TranslationUnit]) -> list[TranslationUnit]:
        """Returns the further units that define something of this name. More than one means that they are rivals.

        A file of the assignment that the student edited goes before any other, and an unchanged one after.
        """
        taken = {file for unit in built for file in unit.files}
        others = [file for file in self.tree.files if file.endswith(_UNIT_SUFFIXES) and file not in taken]
        others.sort(key=lambda file: (name not in self.tree.files[file], self._rank(file), file))
        has_main = any(unit.definitions_of("main") for unit in built)
        found: list[TranslationUnit] = []
        for file in others[:_MAX_FILES_SEARCHED]:
            if found and self._rank(file) > self._rank(found[0].name):
                continue
            unit = self.read(file)
            # With a second `main` it is another program, which cannot have been linked with this one.
            if unit.definitions_of(name) and not (has_main and unit.definitions_of("main")):
                found = [*(other for other in found if self._rank(other.name) == self._rank(file)), unit]
        return _without_copies(found)

    def _rank(self, file: str) -> int:
        return 2 if self.tree.is_as_handed_out(file) else 0 if file in self.tree.starter else 1


def _without_copies(units: Sequence[TranslationUnit]) -> list[TranslationUnit]:
    """Leaves out a unit that has the same code as an earlier one."""
    by_code: dict[tuple[str, ...], TranslationUnit] = {}
    for unit in units:
        by_code.setdefault(tuple(word for each in unit.declarations for word in each.words), unit)
    return list(by_code.values())
