"""Runs the student's Python: as a script, or by loading it and calling its function. It says how that ended."""

import __future__

import ast
import errno
import io
import linecache
import logging
import os
import random
import re
import signal
import sys
import tempfile
import traceback
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path
from types import FrameType, ModuleType, SimpleNamespace
from typing import Any, NoReturn

import numpy as np

from grader.cuda.python.guest import runtime
from grader.cuda.python.guest.calling import call_repeatedly
from grader.cuda.python.guest.top_level import Shell, needed_for, parsed
from grader.cuda.python.messages import FAILURES, PythonProgram

_TRIAL_SECONDS = 0.5
_MOST_FRAMES, _MOST_CHARACTERS = 8, 500
# These would look for a GPU of their own.
_OTHER_LIBRARIES = ("torch", "triton", "jax", "tensorflow", "pyopencl", "warp", "taichi", "skcuda")
# Matplotlib wants a folder that looks writable, though it may write nothing. A progress bar would come out garbled.
_VARIABLES = {"MPLCONFIGDIR": "/tmp", "MPLBACKEND": "Agg", "TQDM_DISABLE": "1"}
_REFUSALS = (errno.EPERM, errno.EACCES, errno.ENOSYS)  # how the sandbox answers
_UNKNOWN_KEYWORD = re.compile(r"(?:\w+\.)*?(\w+)(?:\.__init__)?\(\) got an unexpected keyword argument '(\w+)'")


class MissingFunction(Exception):
    """The code does not define the function that is graded."""


def run(program: PythonProgram, arguments: Sequence[str]) -> None:
    """Runs the program, and tells the runtime how it ended."""
    module = _prepared(program, arguments)
    try:
        if program.call:
            call_repeatedly(_loaded(program, program.call.function, module), program.call)
        else:
            for unit in program.units:
                exec(
                    compile(parsed(program.files[unit], _path(unit)), _path(unit), "exec", dont_inherit=True),
                    vars(module),
                )
            runtime.end("returned")
    except SystemExit as stop:
        if not isinstance(stop.code, int | None):
            print(stop.code, file=sys.stderr)
        runtime.end("exit", stop.code or 0 if isinstance(stop.code, int | None) else 1, frames=_frames(stop))
    except BaseException as error:
        _fail(error if not isinstance(error, NameError) else next(iter(_load_errors), error), program)


_load_errors: list[BaseException] = []  # that were passed over, and may explain why a name is missing


def _path(unit: str) -> str:
    return str(Path(runtime.Link.program.root, unit))


def _prepared(program: PythonProgram, arguments: Sequence[str]) -> ModuleType:
    """Makes this process look like a fresh interpreter, and returns the module to run the code in."""
    sys.stdin = io.TextIOWrapper(io.BufferedReader(io.FileIO(0)), "utf-8")
    sys.stdout, sys.stderr = (
        io.TextIOWrapper(io.BufferedWriter(io.FileIO(each, "w")), "utf-8", "backslashreplace", line_buffering=True)
        for each in (1, 2)
    )
    first = Path(_path(program.units[0]))
    sys.argv, sys.dont_write_bytecode = [program.units[0], *arguments], True
    sys.path[:0] = [str(first.parent), program.root]
    for name in program.units:
        linecache.cache[_path(name)] = (0, None, program.files[name].splitlines(keepends=True), _path(name))
    warnings.formatwarning = _warning_text
    os.environ.update(_VARIABLES)
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # it cannot keep its cache
    tempfile.tempdir = os.environ["TMPDIR"]  # its search for one would leave files behind
    signal.signal(signal.SIGSTKFLT, lambda *_: runtime.call("interrupted"))
    if program.call:
        random.seed(0)
        np.random.seed(0)
    sys.meta_path.insert(0, SimpleNamespace(find_spec=_refuse_other_libraries))
    module = ModuleType(first.stem if program.call else "__main__")
    vars(module).update(__file__=str(first), display=print, get_ipython=Shell, exit=sys.exit, quit=sys.exit)
    sys.modules[module.__name__] = module
    return module


def _warning_text(message: object, category: type[Warning], filename: str, lineno: int, line: object = None) -> str:
    return f"{runtime.source_name(filename) or Path(filename).name}:{lineno}: {category.__name__}: {message}\n"


def _refuse_other_libraries(name: str, *_: object) -> None:
    if name in _OTHER_LIBRARIES and runtime.source_name(sys._getframe(3).f_code.co_filename):
        if runtime.Link.program.call:  # a fallback that caught the error would be graded in place of the real code
            runtime.lack(f"the library {name}")
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def _loaded(program: PythonProgram, function: str, module: ModuleType) -> Any:
    """Runs the top level, or the part of it that the function needs, and returns the function."""
    is_strict, statements = program.top_level in ("all", "trial"), dict[ast.stmt, str]()
    if program.top_level == "trial":
        signal.signal(signal.SIGPROF, lambda *_: runtime.lack("a top level that takes long"))
        signal.setitimer(signal.ITIMER_PROF, _TRIAL_SECONDS)
    for unit in program.units:
        try:
            statements |= dict.fromkeys(parsed(program.files[unit], _path(unit)).body, unit)
        except SyntaxError as error:
            if is_strict or re.search(rf"\bdef {re.escape(function)}\b", program.files[unit]):
                raise
            _load_errors.append(error)
    is_cut = program.top_level == "needed"
    needed = needed_for(function.partition(".")[0], list(statements)) if is_cut else statements.keys()
    runtime.Link.is_loading, flags = True, 0
    for statement in filter(needed.__contains__, statements):
        try:
            code = compile(ast.Module([statement], []), _path(statements[statement]), "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            exec(code, vars(module))
        except (Exception, SystemExit) as error:
            if program.top_level == "trial" and isinstance(error, OSError | EOFError | SystemExit):
                runtime.lack("a top level that needs a person or another program")
            if is_strict:
                raise
            _load_errors.append(error)  # as in a notebook, where later cells still run
    runtime.Link.is_loading = False
    signal.setitimer(signal.ITIMER_PROF, 0)
    with suppress(AttributeError):
        return reduce(_member, function.split("."), module)
    raise next(iter(_load_errors), MissingFunction(function))


def _member(owner: Any, name: str) -> Any:
    """Returns a module's function, or the method of a new instance of a class."""
    return getattr(owner() if isinstance(owner, type) else owner, name)


def _frames(error: BaseException) -> list[tuple[FrameType, int]]:
    """Returns where it was raised, innermost first. A syntax error lies in a file that has no frame."""
    frames = list(traceback.walk_tb(error.__traceback__))[::-1]
    if isinstance(error, SyntaxError) and error.filename:
        frames.insert(0, runtime.frame_at(error.filename, error.lineno or 1))
    return frames


def _fail(error: BaseException, program: PythonProgram) -> NoReturn:
    """Reports an exception that nothing caught, or what we lack if that is its cause."""
    frames, keyword = _frames(error), _UNKNOWN_KEYWORD.match(str(error)) if isinstance(error, TypeError) else None
    is_own = keyword and any(re.search(rf"\b(def|class) {keyword[1]}\b", text) for text in program.files.values())
    if isinstance(error, ModuleNotFoundError):
        what = "the library {}" if error.name in _OTHER_LIBRARIES else "the module {}, which is not installed"
        runtime.end("lacking", payload=what.format(error.name).encode(), frames=frames)
    if isinstance(error, ImportError | AttributeError):
        error = _closed_package() or error
    if isinstance(error, OSError) and error.errno in _REFUSALS:
        on = f", on {str(error.filename)[:300]}" if error.filename else ""  # last, since a long title is cut short
        runtime.end("lacking", payload=f"a call that the sandbox refuses{on}".encode(errors="replace"), frames=frames)
    if keyword and not is_own and not hasattr(np, keyword[1]):
        is_named = any(
            re.search(rf"\b{keyword[1]}\b", text) for text in program.files.values()
        )  # else the name is ours
        what = f"the argument {keyword[2]} of {keyword[1] if is_named else 'this call'}"
        runtime.end("lacking", payload=what.encode(), frames=frames)
    is_syntax = isinstance(error, SyntaxError) and runtime.source_name(error.filename or "")
    cause = "syntax" if is_syntax else "no-function" if isinstance(error, MissingFunction) else "raised"
    said = getattr(error, "msg", "") if is_syntax else f"{type(error).__name__}: {error}".removesuffix(": ")
    said = str(error) if cause == "no-function" else said.replace(program.root + os.sep, "")
    own = [(frame, line, name) for frame, line in frames if (name := runtime.source_name(frame.f_code.co_filename))]
    shown = "" if is_syntax else "".join(_frame_text(*each) for each in reversed(own[:_MOST_FRAMES]))
    payload = f"{said[:_MOST_CHARACTERS]}\0{shown}".encode(errors="replace")
    runtime.end("raised", FAILURES.index(cause), payload=payload, frames=frames)


def _closed_package() -> PermissionError | None:
    """Returns the refusal of an imported package's folder. Python takes such a package for an empty one."""
    specs = [vars(module).get("__spec__") for module in sys.modules.values() if isinstance(module, ModuleType)]
    for spec in specs:
        for folder in (spec.submodule_search_locations or ()) if spec and not spec.origin else ():
            if not os.access(folder, os.R_OK | os.X_OK):
                return PermissionError(errno.EACCES, "Permission denied", folder)
    return None


def _frame_text(frame: FrameType, line: int, file: str) -> str:
    text = linecache.getline(frame.f_code.co_filename, line).strip()[:120]
    return f'File "{file}", line {line}, in {frame.f_code.co_name}\n  {text}\n'
