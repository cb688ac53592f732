"""Reads the messages of g++, the linker and NVRTC."""

import re
from collections.abc import Collection

from msgspec import Struct, structs

from grader.cuda.compiler.artefacts import Diagnostic
from grader.cuda.compiler.diagnostics import DRIVER, error_at, has_failed, in_report_order, unsupported_at, warning_at
from grader.cuda.compiler.diagnostics.unsupported import is_our_gap
from grader.cuda.compiler.toolchain import BuildError
from grader.records import Place
from grader.sandbox import Finished

_MAX_LINE_LENGTH = 1000
_GCC_LINE = re.compile(
    r"(?P<file>.+?):(?P<line>\d+):(?:\d+:)? +"
    r"(?P<kind>(?:fatal |internal compiler )?[Ee]rror|warning|note)?:? ?(?P<message>.*)"
)
_LINKER_MESSAGE = re.compile(r"(?P<what>undefined reference to|multiple definition of) [`'](?P<symbol>[^']*)")
_LINKER_PLACE = re.compile(r"(?:\S*ld(?:\.\w+)?: )?(?P<file>.+?):(?P<line>\d+)\b")
_NVRTC_LINE = re.compile(
    r"(?P<file>.+?)\((?P<line>\d+)\): "
    r"(?P<kind>(?:catastrophic |internal )?[Ee]rror|[Ww]arning)(?: #[\w-]+)?: (?P<message>.*)"
)
# Of all that -fpermissive lets through, these are the habits from C that some release of nvcc accepted.
_OLD_HABITS = re.compile(
    r"conversion from '(const )?void\*' to|with no type|jump to|return-statement with|extra qualif"
)
_MACHINE_PATH = re.compile(r"(?<![\w./\"'-])/(?:[\w.+@-]+/)+(?=[\w.+-]+[:()])")


class LinkError(Struct, frozen=True):
    """A symbol that no file defines, or that several do."""

    symbol: str  # demangled
    is_undefined: bool
    place: Place | None
    driver_line: int | None

    def diagnostic(self) -> Diagnostic:
        """Returns the error as the student sees it."""
        what = "undefined reference to" if self.is_undefined else "multiple definition of"
        return structs.replace(_failure(f"{what} '{self.symbol}'", self.place), driver_line=self.driver_line)


def read_gcc_log(finished: Finished, files: Collection[str]) -> tuple[Diagnostic, ...]:
    """Returns the diagnostics of a run of g++, each on a line of one of `files` where it can be."""
    log = finished.stderr.decode(errors="replace")
    found: list[Diagnostic] = []
    # An error inside a header is placed on the line that led there, which g++ names before it.
    caller: Place | None = None
    driver_line: int | None = None
    for match in filter(None, map(_GCC_LINE.match, _lines(log))):
        place = _place(match, files)
        if match["kind"] is None:
            caller, driver_line = place or caller, _driver_line(match) or driver_line
        elif match["kind"] != "note":
            diagnostic = _gcc_diagnostic(match, place or caller)
            if diagnostic.place is None:
                diagnostic = structs.replace(diagnostic, driver_line=_driver_line(match) or driver_line)
            found.append(diagnostic)
            caller = driver_line = None
        elif found:
            text = _without_paths(f"{found[-1].text}\n{match[0]}")
            found[-1] = structs.replace(found[-1], place=found[-1].place or place, text=text)
    if finished.status and not has_failed(found):
        found.append(_failure_without_a_line(log))
    return tuple(dict.fromkeys(found))


def _gcc_diagnostic(match: re.Match[str], place: Place | None) -> Diagnostic:
    message = re.sub(r" \[-[Wf][\w=+-]+\]$", "", match["message"])
    if "mmgrade_thrust" in match["file"] and match["kind"] == "error":
        return unsupported_at(place, "this use of Thrust")
    if match["kind"].startswith("internal"):
        return unsupported_at(place, f"the compiler itself failed: {message}")
    nvcc_refuses = match["message"].endswith("[-fpermissive]") and not _OLD_HABITS.search(message)
    if match["kind"] == "warning" and not nvcc_refuses:
        return warning_at(place, _without_paths(message))
    return _failure(message, place)


def _failure_without_a_line(log: str) -> Diagnostic:
    """Returns what the assembler or the linker objects to. Any other such failure is ours, and raises BuildError."""
    if "internal compiler error" in log:
        return unsupported_at(None, "the compiler itself failed on this program")
    if match := re.search(r"(?:Error: |relocation ).*", log):
        return _failure(match[0], None)
    raise BuildError(f"The compiler failed, and not over the submission:\n{log[-_MAX_LINE_LENGTH:]}")


def read_linker_log(finished: Finished, files: Collection[str]) -> list[LinkError]:
    """Returns the undefined and the doubly defined symbols, from a run of either of the GNU linkers."""
    errors = []
    for line in _lines(finished.stderr.decode(errors="replace")):
        if message := _LINKER_MESSAGE.search(line):
            where = _LINKER_PLACE.match(line[: message.start()])
            place, driver_line = (_place(where, files), _driver_line(where)) if where else (None, None)
            errors.append(LinkError(message["symbol"], message["what"].startswith("undefined"), place, driver_line))
    return errors


def read_nvrtc_log(log: str, files: Collection[str], failed: bool) -> tuple[Diagnostic, ...]:
    """Returns the diagnostics of a run of NVRTC, each on a line of one of `files` where it can be."""
    found: list[Diagnostic] = []
    for line in _lines(log):
        if match := _NVRTC_LINE.match(line):
            message, place = _without_paths(match["message"]), _place(match, files)
            found.append(warning_at(place, message) if match["kind"].lower() == "warning" else _failure(message, place))
        elif found and not found[-1].place and (match := re.search(r"at line (?P<line>\d+) of (?P<file>.+)", line)):
            found[-1] = structs.replace(found[-1], place=_place(match, files))
    if failed and not has_failed(found):
        found.append(_failure(log.strip().partition("\n")[0] or "the kernel did not compile", None))
    return in_report_order(found)


def _lines(log: str) -> list[str]:
    return [line[:_MAX_LINE_LENGTH] for line in log.split("\n")]


def _place(match: re.Match[str], files: Collection[str]) -> Place | None:
    file = match["file"]
    names = (file, file.removeprefix("./"), file.removeprefix("/"))
    return next((Place(name, int(match["line"][:9])) for name in names if name in files), None)


def _driver_line(match: re.Match[str]) -> int | None:
    place = _place(match, [DRIVER])
    return place.line if place else None


def _failure(message: str, place: Place | None) -> Diagnostic:
    """Returns the student's error or, if the message is about real CUDA that we lack, a note of ours."""
    error = error_at(place, _without_paths(message))
    return structs.replace(error, kind="unsupported") if is_our_gap(error.message) else error


def _without_paths(text: str) -> str:
    return _MACHINE_PATH.sub("", text[:_MAX_LINE_LENGTH])
