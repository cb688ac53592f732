"""Decides what to compile for a file, a folder or an upload."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.cuda.compiler.source.include_lines import include_lines
from grader.errors import UsageError
from grader.intake import Submission, read_path
from grader.rubric.schema import Code, Rubric
from grader.standalone.files import UNIT_SUFFIXES, absolute, mentions_main, read_source, read_with_headers, units_in
from grader.wording import sentence

_MAX_OTHER_UNITS = 50


class BuildFlags(Struct, frozen=True):
    """What a person would add to nvcc's command line."""

    defines: dict[str, str] = {}  # -D
    include_folders: tuple[Path, ...] = ()  # -I


class SourceSet(Struct, frozen=True):
    """A program, ready to build. It holds text and no paths on disk."""

    files: dict[str, str]
    units: tuple[str, ...]  # always compiled; another file is linked if it defines something that these need
    defines: dict[str, str] = {}
    include_paths: tuple[str, ...] = ()  # folders among `files`
    starter: dict[str, str] = {}  # the assignment's, if it is one
    notes: tuple[str, ...] = ()  # what the person should know about this choice of files


def sources_at(path: Path, rubric: Rubric, flags: BuildFlags) -> SourceSet:
    """Returns the program at `path`.

    A source file with a `main` is a program, whatever the rubric. So is a folder with one such file, unless it holds
    files of the rubric's assignment. Anything else is read as an upload for that assignment.
    """
    for folder in flags.include_folders:
        if not folder.is_dir():
            raise UsageError(f"-I {folder}: there is no such folder.")
    main = path if path.is_file() and path.suffix.lower() in UNIT_SUFFIXES else None
    if path.is_dir() and not _holds_assignment(path, rubric):
        main = _file_with_main(path)
    if main is None:
        return _as_assignment(path, rubric, flags)
    program = _from_file(main, flags)
    if _needs_starter(program, rubric):
        with suppress(UsageError):  # then the build says what is missing
            return _as_assignment(path, rubric, flags)
    return program


def sources_of_upload(submission: Submission, rubric: Rubric, name: str = "The upload") -> SourceSet:
    """Returns the assignment's program, with the starter's files in place of any that were not uploaded."""
    parts = _parts_with_host_code(rubric)
    if rubric.code is None or not parts:
        raise UsageError(f"the assignment {rubric.name} has no program to run. `mmgrade check` checks it.")
    if submission.refusal:
        raise UsageError(f"{name}: {submission.refusal}")
    if submission.sources.keys() <= set(submission.from_starter):
        raise UsageError(f"{name} has no {' or '.join(rubric.code.files)}. Is {rubric.name} the right --rubric?")
    main = _main_of_upload(submission, parts, name)
    part_id = next((id for id, code in parts.items() if main in code.units), next(iter(parts)))
    code = parts[part_id]
    missing = [file for file in code.files if file in submission.from_starter]
    notes = [sentence("run.from-starter", upload=name, file=file) for file in missing]
    if submission.code_doubt:
        notes.append(sentence("run.guessed-files", upload=name))
    return SourceSet(
        files=submission.sources,
        units=code.units if main is None or main in code.units else (main, *code.units),
        defines={macro: str(value) for macro, value in code.defines.items()} | submission.defines_for(part_id),
        include_paths=code.include_paths,
        starter=code.starter,
        notes=tuple(notes),
    )


def _parts_with_host_code(rubric: Rubric) -> dict[str, Code]:
    return {id: part.code for id, part in rubric.graded_parts.items() if part.code.entry != "kernel"}


def _main_of_upload(submission: Submission, parts: dict[str, Code], name: str) -> str | None:
    """Returns the file with `main`: one that the rubric compiles if there is one, or else one of the student's own."""
    sources = submission.sources
    mains = [file for file, text in sources.items() if file.lower().endswith(UNIT_SUFFIXES) and mentions_main(text)]
    by_part = (next((unit for unit in code.units if unit in mains), None) for code in parts.values())
    return _only_one(sorted(set(filter(None, by_part))) or mains, name)


def _only_one(mains: Sequence[str], where: object) -> str | None:
    if len(mains) > 1:
        raise UsageError(f"{where} holds several programs. Name one of {', '.join(mains)}.")
    return mains[0] if mains else None


def _from_file(path: Path, flags: BuildFlags) -> SourceSet:
    """Returns a file with its headers, and with the files that it may need to be linked with."""
    main, folders = absolute(path), _include_folders(flags)
    texts = read_with_headers([main], folders)
    named_like_headers = [header.with_suffix(suffix) for header in texts for suffix in UNIT_SUFFIXES]
    others = [*filter(Path.is_file, named_like_headers), *units_in(main.parent)]
    for other in others[:_MAX_OTHER_UNITS]:
        with suppress(UsageError, OSError):  # an unreadable neighbour must not stop a program that does not need it
            if other not in texts and not mentions_main(read_source(other)):
                texts |= read_with_headers([other], folders)
    root, files, include_paths = _named_from_common_folder(texts, folders)
    return SourceSet(files, (str(main.relative_to(root)),), flags.defines, include_paths)


def _holds_assignment(folder: Path, rubric: Rubric) -> bool:
    """Returns whether the assignment has a program, and the folder has a file that students hand in for it."""
    if rubric.code is None or not _parts_with_host_code(rubric):
        return False
    return any((folder / rubric.code.folder / name).is_file() for name in rubric.code.files)


def _needs_starter(program: SourceSet, rubric: Rubric) -> bool:
    """Returns whether the files are only a part of the assignment, for which the starter has the rest."""
    if rubric.code is None:
        return False
    texts = program.files.values()
    included = rubric.code.starter.keys() & {line.name for text in texts for line in include_lines(text)}
    if any(map(mentions_main, texts)):
        return bool(included - program.files.keys())
    return bool(included) or program.units[0] in rubric.code.files


def _as_assignment(path: Path, rubric: Rubric, flags: BuildFlags) -> SourceSet:
    upload = sources_of_upload(read_path(path, rubric), rubric, str(path))
    upload = replace(upload, defines=upload.defines | flags.defines)
    folders = _include_folders(flags)
    if not folders:
        return upload
    own_units = units_in(path) if path.is_dir() else [path] if path.suffix.lower() in UNIT_SUFFIXES else []
    texts = read_with_headers(map(absolute, own_units), folders)
    headers = {file: text for file, text in texts.items() if text not in upload.files.values()}
    _, files, include_paths = _named_from_common_folder(headers, folders)
    # The upload's files are named from its own folder, so these get a folder to themselves.
    return replace(
        upload,
        files=upload.files | {f"included/{name}": text for name, text in files.items()},
        include_paths=(*(f"included/{name}" for name in include_paths), *upload.include_paths),
    )


def _file_with_main(folder: Path) -> Path | None:
    name = _only_one([path.name for path in units_in(folder) if mentions_main(read_source(path))], folder)
    return folder / name if name else None


def _named_from_common_folder(
    texts: dict[Path, str], include_folders: Sequence[Path]
) -> tuple[Path, dict[str, str], tuple[str, ...]]:
    """Returns the folder that holds all the files, and the files and the -I folders by their paths from there."""
    used = [folder for folder in include_folders if any(folder in path.parents for path in texts)]
    root = Path(os.path.commonpath([*(path.parent for path in texts), *used] or [Path("/")]))
    files = {str(path.relative_to(root)): text for path, text in texts.items()}
    return root, files, tuple(str(folder.relative_to(root)) for folder in used)


def _include_folders(flags: BuildFlags) -> list[Path]:
    """Returns the -I folders, less a CUDA toolkit's own: we bring those headers, and the real ones need nvcc."""
    return [absolute(folder) for folder in flags.include_folders if not (folder / "cuda_runtime.h").is_file()]
