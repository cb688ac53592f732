"""Follows the solution's #include lines to the student's other files, and keeps those lines working."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from posixpath import basename, dirname, join, normpath

from grader.cuda.compiler.source.include_lines import IncludeLine, include_lines, with_includes_replaced
from grader.cuda.compiler.source.library_copies import is_library_copy
from grader.intake import limits, names
from grader.intake.reading.paths import ancestors, folder_of, is_under
from grader.text import decoded


def included_names(text: str) -> set[str]:
    """Returns the names of the files that the text includes, in lower case and without their folders."""
    return {line.file_name for line in include_lines(text)}


class IncludeFollower:
    """Collects the chosen files and all that they include, and gives each a name among the sources."""

    def __init__(
        self,
        files: Mapping[str, bytes],
        texts: Mapping[str, str],
        chosen: Mapping[str, str],
        versions: Collection[str],
        root: str,
        starter: Mapping[str, str],
        include_paths: Sequence[str],
    ) -> None:
        """`chosen` maps a path to the assignment's name for it, and `versions` are the paths that vied for those.

        `texts` are this lab's sources, which an #include finds by name alone. `files` is the whole upload, whose other
        files are found only by their exact path.
        """
        self._files, self._texts, self._versions, self._root = files, dict(texts), versions, root
        self._starter, self._include_paths = starter, include_paths
        self.names = dict(chosen)  # the name among the sources of each file collected so far
        self._waiting = list(chosen)
        self._chosen_by_name = {_file_name(name): path for path, name in chosen.items()}
        # Of several with one name, the last stands: a chosen file, or else the one nearest the top of the root.
        ranked = sorted(texts, key=lambda path: (path in chosen, is_under(path, root), -path.count("/")))
        self._by_name = {_file_name(path): path for path in ranked}
        # Each folder of the upload, with what it is called among the sources. A file takes the deepest that holds it.
        self._folders = {root: ""} | {folder_of(path): dirname(name) for path, name in chosen.items() if "/" in name}
        self._searched = self._find_include_folders()

    def collect(self) -> dict[str, str]:
        """Returns the text of each file by its name among the sources, with #include lines changed to match."""
        sources = {}
        while self._waiting:
            path = self._waiting.pop()
            sources[self.names[path]] = with_includes_replaced(self._texts[path], partial(self._follow, path))
        return sources

    def source_name(self, path: str) -> str:
        """Returns the name that a file would have among the sources: its path from the solution's root."""
        folder = folder_of(path)
        known = next((above for above in ancestors(folder) if above in self._folders), None)
        if known is None:
            return basename(path)
        return join(self._folders[known], folder.removeprefix(known).lstrip("/"), basename(path))

    def _find_include_folders(self) -> list[str]:
        """Returns where the rubric's `include_paths` are: in the solution's root, or else in a folder above it."""
        existing = {folder for path in self._files for folder in ancestors(folder_of(path))}
        found = []
        for given in self._include_paths:
            places = (normpath(join(above, given)) for above in ancestors(self._root))
            if folder := next((place for place in places if place in existing), None):
                found.append(folder)
                self._folders.setdefault(folder, names.clean_path(given))
        return found

    def _follow(self, path: str, line: IncludeLine) -> str | None:
        """Returns a new #include line if the file would no longer be found as it is spelled."""
        searched = ("", dirname(self.names[path]), *self._include_paths)
        found_as = {normpath(join(folder, line.name)) for folder in searched}
        target = self._resolve(line, path, in_starter=not found_as.isdisjoint(self._starter))
        if target is None or target == path:  # a header may wrap the library's one of the same name
            return None
        if target not in self.names:
            self.names[target] = names.unused_path(self.source_name(target), {*self.names.values(), *self._starter})
            self._waiting.append(target)
        name = self.names[target]
        return None if name in found_as else f'#include "{name}"' if line.is_quoted else f"#include <{name}>"

    def _resolve(self, line: IncludeLine, path: str, in_starter: bool) -> str | None:
        """Returns the file that a compiler on any system, with any -I, might have found. None leaves the line alone."""
        if line.name.startswith("/"):
            return None
        name, may_be_own = line.file_name, line.is_quoted or "/" not in line.name
        folders = [dirname(path), folder_of(path)] * may_be_own + self._searched
        exact = next(filter(self._load, (normpath(join(folder, line.name)) for folder in folders)), None)
        if exact and (exact in self.names or exact not in self._versions):
            return exact
        if not may_be_own and not exact:
            return None
        if name in self._chosen_by_name:  # even if an idle version lies beside
            return self._chosen_by_name[name]
        if exact or in_starter:
            return exact
        other = self._by_name.get(name)
        return other if line.is_quoted or other in self.names else None

    def _load(self, path: str) -> bool:
        """Returns whether there is a source at the path, reading it now if it lies outside this lab's own files."""
        data = self._files.get(path)
        if path not in self._texts and data and len(data) <= limits.SOURCE_BYTES and names.is_source(path):
            text = decoded(data)
            if text is not None and "\0" not in text and not is_library_copy(path, text):
                self._texts[path] = text
        return path in self._texts


def _file_name(path: str) -> str:
    return basename(path).casefold()
