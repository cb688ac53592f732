"""Finds, among an upload's sources, the one that stands for each file of the assignment.

Names decide first. The text of a file is looked at only to pass over what cannot be the solution, such as an empty
skeleton or another lab, and to choose which version is graded until a person has decided.
"""

import re
from collections.abc import Iterable, Mapping
from enum import IntEnum
from posixpath import basename

from msgspec import Struct
from msgspec.structs import replace

from grader.intake import names
from grader.intake.reading.comments import without_comments
from grader.intake.reading.expected import ExpectedFiles
from grader.intake.reading.includes import included_names
from grader.intake.reading.paths import ancestors, folder_of, lab_number, lab_numbers

_OLD_VERSION = re.compile(r"(?<![a-z])(old|backup|bak|orig(inal)?|starter|skeleton|copy|build)(?![a-z])", re.I)
_UNIT_SUFFIXES = {".cu", ".cpp", ".cc", ".c"}
_USES_THREADS = re.compile(r"threadIdx|blockIdx|thread_rank|thread_index|<<\s*<|LaunchKernel|gemm\w*\s*\(", re.I)
_NAMES_MATMUL = re.compile(r"mat(rix|rices)?[\W_]{0,3}(mul|prod)|gemm", re.I)
_MULTIPLIES_ELEMENTS = re.compile(r"\]\)? ?\* ?\(?[\w.>-]{1,60} ?\[|\bfmaf?\(|mma_sync")


class NameMatch(IntEnum):
    """How well a file's name says which file of the assignment it is. The best comes first."""

    EXACT = 0
    RENAMED = 1  # letter case, a copy's mark, ".txt" added, or a name put in front
    ONLY_SOURCE = 2  # of a one-file lab
    GUESS = 3


class CandidateFile(Struct, frozen=True):
    """An uploaded file that may stand for one of the assignment's."""

    path: str
    root: str  # the folder that the rubric's paths would start from
    match: NameMatch
    is_skeleton: bool = False  # it has none of the student's work


class SolutionFiles(Struct, frozen=True):
    """The files that are graded. Each dictionary is keyed by the name that the rubric expects."""

    root: str
    chosen: dict[str, CandidateFile]
    rivals: dict[str, tuple[str, ...]]  # other versions, which differ from the chosen one
    undecided: tuple[str, ...]  # the names among whose rivals a person has yet to choose
    misplaced: dict[str, tuple[str, ...]]  # for a missing file, those with its name in another folder
    versions: frozenset[str]  # the path of every candidate, chosen or not
    other_labs: set[str]  # the folders of other assignments in the same repository


Candidates = dict[str, list[CandidateFile]]


def find_solution(texts: Mapping[str, str], expected: ExpectedFiles, prefer: str | None = None) -> SolutionFiles:
    """Chooses a file for each of the assignment's. `prefer` is the path of a version that a person has chosen."""
    candidates = _candidates_by_name(texts, expected)
    for name, found in _candidates_by_content(texts, expected, candidates).items():
        candidates[name] = found + candidates.get(name, [])
    versions = frozenset(file.path for found in candidates.values() for file in found)
    for name in candidates.keys() & expected.required:
        candidates[name] = _with_skeletons_marked(_without_other_labs(candidates[name], texts, expected), texts)
    preferred = next((file for found in candidates.values() for file in found if file.path == prefer), None)
    root = _solution_root(candidates, texts, expected, prefer)
    this_lab = [file.path for name in expected.required for file in candidates.get(name, []) if not file.is_skeleton]
    other_labs = _other_lab_folders(texts, [*this_lab, f"{root}/"])
    chosen, rivals, undecided = {}, {}, []
    for name, found in candidates.items():
        if name not in expected.required:  # another lab's header is no version of this lab's
            found = [file for file in found if other_labs.isdisjoint(ancestors(file.root))]
        if not found:
            continue
        best = chosen[name] = min(found, key=lambda file: _rank(file, name, root, texts, expected, prefer))
        others = [file for file in found if _is_rival(file, best, texts, is_required=name in expected.required)]
        # Beside the solution, a header is plainly the one that was built with it.
        if others and (name in expected.required or best.root != root):
            rivals[name] = tuple(file.path for file in others)
            is_settled_by_folder = preferred and best.root == root and all(file.root != root for file in others)
            if best != preferred and not is_settled_by_folder:
                undecided.append(name)
    unplaced = [path for path in texts if path not in versions]
    misplaced = {
        name: paths
        for name in expected.required
        if name not in chosen and (paths := tuple(path for path in unplaced if name in expected.namesakes(path)))
    }
    return SolutionFiles(root, chosen, rivals, tuple(undecided), misplaced, versions, other_labs)


def same_text(one: str, other: str) -> bool:
    """Returns whether two texts differ in white space at most."""
    return one.split() == other.split()


def _is_rival(file: CandidateFile, best: CandidateFile, texts: Mapping[str, str], is_required: bool) -> bool:
    """Returns whether the file may be the one that the student meant, in place of `best`.

    A skeleton is no rival, unless it is in another numbered lab: that lab may be this assignment, left undone.
    """
    is_another_lab = bool(lab_numbers(file.path) and lab_numbers(best.path) - lab_numbers(file.path))
    may_be_meant = not file.is_skeleton or (is_required and is_another_lab and file.root != best.root)
    return may_be_meant and not same_text(texts[file.path], texts[best.path])


def _candidates_by_name(texts: Mapping[str, str], expected: ExpectedFiles) -> Candidates:
    candidates: Candidates = {}
    for path, text in texts.items():
        if name := expected.name_of(path):
            match = NameMatch.EXACT if basename(path) == basename(name) else NameMatch.RENAMED
            is_starter = same_text(text, expected.code.starter.get(name, ""))
            candidates.setdefault(name, []).append(
                CandidateFile(path, expected.root_of(path, name) or "", match, is_starter)
            )
    return candidates


def _candidates_by_content(texts: Mapping[str, str], expected: ExpectedFiles, named: Candidates) -> Candidates:
    """Returns files under other names that may stand for the required files that are missing or not filled in."""
    wanted = _names_without_work(texts, expected, named)
    if not wanted:
        return {}
    named_paths = {file.path for found in named.values() for file in found}
    is_one_file_lab = len(expected.required) == 1
    # A file that the named ones include is a part of their solution, and cannot stand in for one of them.
    included = {name for path in (texts if is_one_file_lab else named_paths) for name in included_names(texts[path])}
    paths = [
        path
        for path, text in texts.items()
        if not expected.namesakes(path)
        and names.suffix(path.lower().removesuffix(".txt")) in _UNIT_SUFFIXES
        and basename(path).casefold() not in included
        and text.strip()
        and not any(same_text(text, original) for original in expected.code.starter.values())
    ]
    with_kernels = [path for path in paths if "__global__" in texts[path] or "<<<" in texts[path]]
    paths = with_kernels or [path for path in paths if names.suffix(path) == ".cu"]
    if is_one_file_lab and expected.code.entry == "main":  # a file with no main is linked in if it is needed
        paths = [path for path in paths if re.search(r"\bmain\s*\(", texts[path])] or paths
    found: Candidates = {}
    for path in paths:
        name, match = _likeliest_name(path, texts[path], expected)
        root = expected.root_of(path, name)
        adds_nothing = is_one_file_lab and named.get(name) and not _USES_THREADS.search(without_comments(texts[path]))
        if name in wanted and root is not None and not adds_nothing:
            found.setdefault(name, []).append(CandidateFile(path, root, match))
    return found


def _names_without_work(texts: Mapping[str, str], expected: ExpectedFiles, named: Candidates) -> list[str]:
    """Returns the required files for which the student's work has yet to be found."""
    edited = {name: [texts[file.path] for file in found if not file.is_skeleton] for name, found in named.items()}
    if len(expected.required) == 1:
        own = edited.get(expected.required[0], [])
        is_found = any(_has_work(text, texts) and _may_be_matmul(text, expected) for text in own)
        return [] if is_found else list(expected.required)
    everything = "".join(text for own in edited.values() for text in own)
    if "__global__" in everything and "<<<" in everything and not expected.has_parts:
        return []  # the whole solution is in fewer files than the starter has
    return [name for name in expected.required if not edited.get(name)]


def _likeliest_name(path: str, text: str, expected: ExpectedFiles) -> tuple[str, NameMatch]:
    if len(expected.required) == 1:
        return expected.required[0], NameMatch.ONLY_SOURCE
    possible = [name for name in expected.required if expected.root_of(path, name) is not None] or expected.required
    for name in sorted(possible, key=len, reverse=True):
        if re.search(rf"[\W_]{re.escape(basename(name))}$", basename(path), re.I):
            return name, NameMatch.RENAMED
    return max(possible, key=lambda name: _shared_names(text, name, expected)), NameMatch.GUESS


def _without_other_labs(
    found: list[CandidateFile], texts: Mapping[str, str], expected: ExpectedFiles
) -> list[CandidateFile]:
    """Drops programs that multiply no matrices, if they have another name or lie in another numbered lab."""
    if len(found) < 2:
        return found
    likely = [file for file in found if not file.is_skeleton and _may_be_matmul(texts[file.path], expected)]
    this_lab = {number for file in likely for number in lab_numbers(file.path)}

    def is_another_lab(file: CandidateFile) -> bool:
        return file.match >= NameMatch.ONLY_SOURCE or bool(lab_numbers(file.path) - this_lab)

    kept = (file for file in found if _may_be_matmul(texts[file.path], expected) or not is_another_lab(file))
    return list(kept) if likely else found


def _with_skeletons_marked(found: list[CandidateFile], texts: Mapping[str, str]) -> list[CandidateFile]:
    """Marks the copies that were never filled in, if another was. The course's skeleton may not be the rubric's."""
    if len(found) < 2:
        return found
    filled = [
        file for file in found if not file.is_skeleton and _USES_THREADS.search(without_comments(texts[file.path]))
    ]
    return [
        replace(file, is_skeleton=True) if filled and not _has_work(texts[file.path], texts) else file for file in found
    ]


def _has_work(text: str, texts: Mapping[str, str]) -> bool:
    """Returns whether the file uses threads or launches a kernel, or includes a header or a file that does."""
    if _USES_THREADS.search(without_comments(text)):
        return True
    included = included_names(text)
    parts = (other for path, other in texts.items() if basename(path).casefold() in included)
    return bool(included) and any(_USES_THREADS.search(without_comments(part)) for part in parts)


def _may_be_matmul(text: str, expected: ExpectedFiles) -> bool:
    return bool(expected.code.kernel in text or _NAMES_MATMUL.search(text) or _MULTIPLIES_ELEMENTS.search(text))


def _likeness(text: str, name: str, expected: ExpectedFiles) -> float:
    """Scores how like the model solution's file a text is: by its subject, its use of shared memory and its names."""
    model = expected.code.solution.get(name) or expected.code.starter.get(name, "")
    is_on_subject = expected.code.kernel in text or bool(_NAMES_MATMUL.search(text))
    shares_alike = ("__shared__" in without_comments(text)) == ("__shared__" in model)
    return 2 * is_on_subject + shares_alike + _shared_names(text, name, expected)


def _shared_names(text: str, name: str, expected: ExpectedFiles) -> float:
    """Returns the share of identifiers that the text and the model solution's file have in common."""
    model = expected.code.solution.get(name) or expected.code.starter.get(name, "")
    words, usual = (set(re.findall(r"[A-Za-z_]\w+", source)) for source in (text, model))
    return len(words & usual) / (len(words | usual) or 1)


def _solution_root(
    candidates: Candidates, texts: Mapping[str, str], expected: ExpectedFiles, prefer: str | None
) -> str:
    """Returns the folder with the most of the student's work, or that of the version that a person chose."""
    likeness: dict[str, dict[str, float]] = {}
    for name in expected.required:
        for file in candidates.get(name, []):
            if file.path == prefer:
                return file.root
            edited = likeness.setdefault(file.root, {})
            if not file.is_skeleton:
                edited[name] = max(edited.get(name, 0), _likeness(texts[file.path], name, expected))

    def rank(root: str) -> tuple[object, ...]:
        return -len(likeness[root]), *_remoteness(f"{root}/" if root else ""), -sum(likeness[root].values()), root

    return min(likeness, key=rank, default="")


def _rank(
    file: CandidateFile, name: str, root: str, texts: Mapping[str, str], expected: ExpectedFiles, prefer: str | None
) -> tuple[object, ...]:
    """Returns a key that sorts the version to grade first."""
    is_unfilled = file.is_skeleton and name in expected.required
    likeness = _likeness(texts[file.path], name, expected) if file.match >= NameMatch.ONLY_SOURCE else 0
    place = (*_remoteness(file.path), -likeness, len(file.path), file.path)
    return file.path != prefer, file.root != root, is_unfilled, file.match, *place


def _remoteness(path: str) -> tuple[bool, int]:
    return bool(_OLD_VERSION.search(path)), path.count("/")


def _other_lab_folders(texts: Mapping[str, str], this_lab: Iterable[str]) -> set[str]:
    """Returns the folders that are named as another lab and have code of their own."""
    own_folders = {folder for path in this_lab for folder in ancestors(folder_of(path))}
    own_numbers = {number for folder in own_folders for number in lab_numbers(folder)}
    folders = {folder for parent in set(map(folder_of, texts)) for folder in ancestors(parent)} - own_folders
    return {folder for folder in folders if lab_number(basename(folder)) not in (None, *own_numbers)}
