"""Decides what to compile for a file, a folder or an upload."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from posixpath import dirname

from msgspec import Struct
from msgspec.structs import replace

from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.compiler.diagnostics import has_failed
from grader.cuda.compiler.host.options import HostOptions
from grader.cuda.compiler.source.include_lines import include_lines
from grader.errors import UsageError
from grader.intake import Submission, names, read_path
from grader.intake.limits import UploadTooLargeError
from grader.intake.reading.notebooks import with_notebooks_opened
from grader.intake.reading.python import has_main_block, uses_gpu_library, with_cells_joined
from grader.intake.reading.read import whole_upload
from grader.intake.unpacking.unpack import UnpackedUpload, unpack
from grader.notebook_cells import cells_among
from grader.rubric.schema import Code, Rubric
from grader.standalone.files import (
    MAX_BYTES,
    UNIT_SUFFIXES,
    absolute,
    has_main,
    mentions_main,
    read_source,
    read_with_headers,
    units_in,
)
from grader.standalone.projects import ProjectFolder
from grader.standalone.scripts import gpu_programs, program_files, python_programs_in, with_files_beside
from grader.text import decoded
from grader.wording import sentence

_MAX_OTHER_UNITS = 50
CELLS = "cells"  # `lab.ipynb/cells` names the Python of a notebook that writes a program too


class BuildFlags(Struct, frozen=True):
    """What a person would add to nvcc's command line."""

    defines: dict[str, str] = {}  # -D
    include_folders: tuple[Path, ...] = ()  # -I
    level: int | None = None  # -O


class SourceSet(Struct, frozen=True):
    """A program, ready to build. Python's units are one file, or a notebook's cells in order."""

    files: dict[str, str]
    units: tuple[str, ...]  # always compiled; another file is linked if it defines something that these need
    defines: dict[str, str] = {}
    include_paths: tuple[str, ...] = ()  # folders among `files`
    starter: dict[str, str] = {}  # the assignment's, if it is one
    notes: tuple[str, ...] = ()  # what the person should know about this choice of files
    borrowed: dict[str, str] = {}  # the starter's files that the person does not have, each with its rubric's name
    root: Path | None = None  # the folder on disk that a Python script imports from; a notebook or an upload has none
    host_options: HostOptions = HostOptions()

    def without_borrowed_errors(self, host: HostSide, code: DeviceSide) -> tuple[HostSide, DeviceSide]:
        """Returns the builds less their errors in borrowed files, whose lines the person cannot see or change.

        Raises UsageError if nothing else explains the failure.
        """
        said = (*host.diagnostics, *code.diagnostics)
        borrowed = {each: each.place.file for each in said if each.place and each.place.file in self.borrowed}
        host, code = (
            replace(host, diagnostics=tuple(each for each in host.diagnostics if each not in borrowed)),
            replace(code, diagnostics=tuple(each for each in code.diagnostics if each not in borrowed)),
        )
        if has_failed(borrowed) and not has_failed((*host.diagnostics, *code.diagnostics)):
            first, file = next(pair for pair in borrowed.items() if pair[0].kind != "warning")
            raise UsageError(
                sentence("sources.does-not-fit-starter", rubric=self.borrowed[file], file=file, said=first.message)
            )
        return host, code


def sources_at(path: Path, rubric: Rubric, flags: BuildFlags) -> SourceSet:
    """Returns the program at `path`.

    A source file with a `main` is a program, whatever the rubric. So is a folder, notebook or archive with one such
    file, unless it holds files of the rubric's assignment. Anything else is read as an upload for that assignment.
    """
    for folder in flags.include_folders:
        if not folder.is_dir():
            raise UsageError(f"-I {folder}: there is no such folder.")
    sources = _sources_at(path, rubric, flags)
    if flags.level is None:
        return sources
    return replace(sources, host_options=replace(sources.host_options, level=flags.level))


def _sources_at(path: Path, rubric: Rubric, flags: BuildFlags) -> SourceSet:
    if (program := _own_program(path, rubric, flags)) is None:
        return _as_assignment(path, rubric, flags)
    if _needs_starter(program, rubric):
        with suppress(UsageError):  # then the build says what is missing
            return _as_assignment(path, rubric, flags)
    return program


def _own_program(path: Path, rubric: Rubric, flags: BuildFlags) -> SourceSet | None:
    if names.is_notebook(path.parent.name) and path.parent.is_file():
        return _from_packed(path.parent, rubric, flags, path.name)
    if path.is_file() and path.suffix.lower() in UNIT_SUFFIXES:
        return _from_file(absolute(path), ProjectFolder.around(absolute(path)), flags)
    if path.is_file() and names.is_python(path.name):
        script = {path.name: read_source(path)}
        return SourceSet(with_files_beside(script, absolute(path).parent), (path.name,), root=absolute(path).parent)
    if path.is_file():
        return _from_packed(path, rubric, flags)
    if not path.is_dir() or _holds_assignment(lambda name: (path / name).is_file(), rubric):
        return None
    project = ProjectFolder(absolute(path))
    mains = [str(each.relative_to(project.root)) for each in project.mains()]
    if _holds_assignment(lambda name: _is_among(name, mains), rubric):  # in a folder further down
        return None
    if main := _only_one(mains, path):
        return _from_file(project.root / main, project, flags)
    programs = python_programs_in(project.root) + sorted(each.name for each in path.glob("*.ipynb"))
    return _own_program(path / program, rubric, flags) if (program := _only_one(programs, path)) else None


def sources_of_upload(submission: Submission, rubric: Rubric, name: str = "The upload") -> SourceSet:
    """Returns the assignment's program, with the starter's files in place of any that were not uploaded."""
    parts = _parts_with_host_code(rubric)
    if rubric.code is None or not parts:
        raise UsageError(f"the assignment {rubric.name} has no program to run. `mmgrade check` checks it.")
    if submission.why_not_run:
        raise UsageError(f"{name}: {submission.why_not_run}")
    if submission.sources.keys() <= set(submission.from_starter):
        raise UsageError(f"{name} has no {' or '.join(rubric.code.files)}. Is {rubric.name} the right --rubric?")
    if rubric.code.is_python:
        return _python_of_upload(submission, rubric.code, name)
    main = _main_of_upload(submission, parts, name)
    part_id = next((id for id, code in parts.items() if main in code.units), next(iter(parts)))
    code = parts[part_id]
    units = code.units if main is None or main in code.units else (main, *code.units)
    missing = [file for file in code.files if file in submission.from_starter]
    if main is not None and main not in submission.from_starter:  # then the starter's are linked only if it needs them
        units = tuple(unit for unit in units if unit not in submission.from_starter)
        missing = missing if main in code.units else []
    notes = [sentence("run.from-starter", upload=name, file=file) for file in missing]
    if submission.code_doubt:
        notes.append(sentence("run.guessed-files", upload=name))
    return SourceSet(
        files=submission.sources,
        units=units,
        defines={macro: str(value) for macro, value in code.defines.items()} | submission.defines_for(part_id),
        include_paths=code.include_paths,
        starter=code.starter,
        notes=tuple(notes),
        borrowed=dict.fromkeys(submission.from_starter, rubric.name),
    )


def _python_of_upload(submission: Submission, code: Code, name: str) -> SourceSet:
    """Returns the script of an assignment in Python, which is the one with a `__main__` block, or the notebook."""
    scripts = [unit for unit in code.units if unit in submission.sources and unit not in submission.from_starter]
    script = _only_one([unit for unit in scripts if has_main_block(submission.sources[unit])] or scripts, name)
    notes = (sentence("run.guessed-files", upload=name),) if submission.code_doubt else ()
    units = (script,) if script else cells_among(submission.sources) or code.units[:1]
    return SourceSet(submission.sources, units, starter=code.starter, notes=notes)


def _parts_with_host_code(rubric: Rubric) -> dict[str, Code]:
    parts = rubric.graded_parts.items()
    return {id: part.code for id, part in parts if part.code.entry != "kernel" or part.code.is_python}


def _main_of_upload(submission: Submission, parts: dict[str, Code], name: str) -> str | None:
    """Returns the file with `main`: one that the rubric compiles if there is one, or else one of the student's own."""
    mains = _mains_among(submission.sources)
    mains = [file for file in mains if file not in submission.from_starter] or mains
    by_part = (next((unit for unit in code.units if unit in mains), None) for code in parts.values())
    return _only_one(sorted(set(filter(None, by_part))) or mains, name)


def _mains_among(files: dict[str, str]) -> list[str]:
    return [name for name, text in files.items() if name.lower().endswith(UNIT_SUFFIXES) and mentions_main(text)]


def _only_one(mains: Sequence[str], where: object) -> str | None:
    if len(mains) > 1:
        raise UsageError(f"{where} holds several programs. Name one of {', '.join(mains)}.")
    return mains[0] if mains else None


def _from_file(main: Path, project: ProjectFolder, flags: BuildFlags) -> SourceSet:
    """Returns a file with its headers, and with the files that it may need to be linked with."""
    folders = _include_folders(flags)
    texts = read_with_headers([main], folders, project.header)
    for other in islice(dict.fromkeys(project.other_units(main, list(texts))), _MAX_OTHER_UNITS):
        with suppress(UsageError, OSError):  # an unreadable neighbour must not stop a program that does not need it
            if other not in texts and not has_main(other) and sum(map(len, texts.values())) < MAX_BYTES:
                texts |= read_with_headers([other], folders, project.header)
    root, files, include_paths = _named_from_common_folder(
        texts, [*dict.fromkeys([*folders, *project.include_folders])]
    )
    defines = project.defines_for(texts.values()) | flags.defines
    commands = re.findall(r"\bnvcc .*", texts[main])  # as a comment at the top of a file often gives
    options = HostOptions.named_in([*project.build_scripts(main), *commands])
    return SourceSet(files, (str(main.relative_to(root)),), defines, include_paths, host_options=options)


def _from_packed(path: Path, rubric: Rubric, flags: BuildFlags, chosen: str = "") -> SourceSet | None:
    """Returns the program in a notebook or an archive: C++ with a `main` if there is any, and otherwise Python.

    Of a notebook's several, it is the last or the `chosen` one.
    """
    try:
        opened = with_notebooks_opened(unpack(whole_upload(path).parts), with_old_versions=False)
    except UploadTooLargeError as cause:
        raise UsageError(f"{path} {cause}.") from None
    sources = opened.only(names.is_source).files
    top = os.path.commonpath([dirname(name) for name in sources] or [""])
    files = {name.removeprefix(f"{top}/"): decoded(data) or "" for name, data in sources.items()}
    mains = _mains_among(files)
    if (chosen == CELLS or names.is_python(chosen) or not (mains or chosen)) and (
        script := _python_in_packed(opened, path, rubric, chosen)
    ):
        return script
    if chosen and chosen not in mains:
        raise UsageError(f"{path} writes no program {chosen}. It writes {', '.join(mains) or 'none'}.")
    is_notebook = names.is_notebook(path.name)
    is_upload = _holds_assignment(lambda name: name in files or _is_among(name, mains), rubric)
    if is_notebook and rubric.code:  # one name may be chance
        is_upload &= all(_is_among(name, list(files)) for name in rubric.code.files)
    if not chosen and (not mains or is_upload):
        return None
    main = chosen or (mains[-1] if is_notebook else _only_one(mains, path) or "")
    has_others = len(mains) > 1 and not chosen
    notes = [sentence("sources.last-program", notebook=path, main=main, other=mains[0])] if has_others else []
    cells = (opened.files[cell].decode() for cell in cells_among(opened.files))
    if is_notebook and not chosen and any(map(uses_gpu_library, cells)):
        notes.append(sentence("sources.cells-too", notebook=path, main=main, cells=CELLS))
    include_paths = tuple(
        sorted({str(each) for name in files for each in Path(name).parents if each.name == "include"})
    )
    return SourceSet(files, (main,), flags.defines, include_paths, notes=tuple(notes))


def _python_in_packed(opened: UnpackedUpload, path: Path, rubric: Rubric, chosen: str) -> SourceSet | None:
    """Returns the Python program in a notebook or an archive, unless that is an upload for the assignment."""
    texts = {name: decoded(data) or "" for name, data in opened.only(names.is_code).files.items()}
    programs = gpu_programs(with_cells_joined(texts))
    if not names.is_notebook(path.name):
        is_upload = _holds_assignment(lambda name: _is_among(name, list(texts)), rubric)
        program = None if is_upload else _only_one(programs, path)
        return SourceSet(*program_files(program, texts)) if program else None
    notebook = next((name.partition("/")[0] for name in texts), "")
    if chosen:
        program = notebook if chosen == CELLS else f"{notebook}/{chosen}"
    elif _holds_assignment(lambda name: _is_among(name, list(texts)), rubric) and notebook not in programs:
        return None
    else:  # cells that only write a script and start it with `!python` import no library themselves
        program = notebook if notebook in programs or not programs else programs[-1]
    if program not in with_cells_joined(texts):
        return None
    files, units = program_files(program, texts)
    return SourceSet(with_files_beside(files, absolute(path).parent), units)


def _is_among(name: str, paths: Sequence[str]) -> bool:
    return any(f"/{path}".endswith(f"/{name}") for path in paths)


def _holds_assignment(has_file: Callable[[str], bool], rubric: Rubric) -> bool:
    """Returns whether the assignment has a program, and there is a file that students hand in for it."""
    if rubric.code is None or not _parts_with_host_code(rubric):
        return False
    return any(has_file(str(Path(rubric.code.folder, name))) for name in rubric.code.files)


def _needs_starter(program: SourceSet, rubric: Rubric) -> bool:
    """Returns whether the files are only a part of the assignment, for which the starter has the rest."""
    if rubric.code is None or names.is_python(program.units[0]):
        return False
    texts = program.files.values()
    included = rubric.code.starter.keys() & {line.name for text in texts for line in include_lines(text)}
    if any(map(mentions_main, texts)):
        return bool(included - {Path(name).name for name in program.files} - program.files.keys())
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
