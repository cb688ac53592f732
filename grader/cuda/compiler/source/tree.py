"""The source files of one version of a program, with the options that say how to read them."""

from collections.abc import Mapping
from typing import Self

from msgspec import Struct, structs

from grader.cuda.compiler.source.edits import with_macro


class SourceTree(Struct, frozen=True):
    """Files by their paths, and the -D and -I options."""

    files: Mapping[str, str]
    defines: Mapping[str, str] = {}
    include_paths: tuple[str, ...] = ()
    starter: Mapping[str, str] = {}  # the files that the course handed out
    set_aside: frozenset[str] = frozenset()  # headers among the files that give way to ours of the same name

    def with_macro(self, name: str, value: str) -> Self:
        """Returns the tree with a new value for a macro or constant, wherever a file or a -D defines it."""
        return structs.replace(
            self,
            files=with_macro(self.files, name, value) or self.files,
            defines={**self.defines, name: value} if name in self.defines else self.defines,
            starter=with_macro(self.starter, name, value) or self.starter,
        )

    def replaced(self, old: str, new: str) -> Self:
        """Returns the tree with a piece of text replaced everywhere."""

        def everywhere(texts: Mapping[str, str]) -> dict[str, str]:
            return {name: text.replace(old, new) for name, text in texts.items()}

        return structs.replace(
            self, files=everywhere(self.files), defines=everywhere(self.defines), starter=everywhere(self.starter)
        )

    def is_as_handed_out(self, file: str) -> bool:
        """Returns whether the file is the starter's, white space aside."""
        return file in self.starter and self.files[file].split() == self.starter[file].split()
