"""Reads what the compilers and the linker say."""

import re
from collections.abc import Collection, Iterable

from msgspec import structs

from grader.cuda.compiler.artefacts import Diagnostic
from grader.cuda.compiler.budget import check_budget
from grader.cuda.compiler.toolchain import BuildError
from grader.cuda.compiler.unsupported import is_our_gap
from grader.records import Place
from grader.sandbox import Finished

DRIVER = "<driver>"  # the file name under which the compiler sees the driver
_MOST = 20
_LONGEST = 1000
_GCC = re.compile(
    r"(?P<file>.+?):(?P<line>\d+):(?:\d+:)? +"
    r"(?P<kind>(?:fatal |internal compiler )?[Ee]rror|warning|note)?:? ?(?P<message>.*)"
)
_LINKER = re.compile(
    r"(?:\S*ld(?:\.\w+)?: )?(?:(?P<file>.+?):(?P<line>\d+)\b)?"
    r".*?(?P<message>(?:undefined reference to|multiple definition of) [`'].*?')"
)
_NVRTC = re.compile(
    r"(?P<file>.+?)\((?P<line>\d+)\): "
    r"(?P<kind>(?:catastrophic |internal )?[Ee]rror|[Ww]arning)(?: #[\w-]+)?: (?P<message>.*)"
)
_OLD_HABITS = re.compile(
    r"conversion from '(const )?void\*' to|with no type|jump to|return-statement with|extra qualif"
)
_MACHINE_PATH = re.compile(r"(?<![\w./\"'-])/(?:[\w.+@-]+/)+(?=[\w.+-]+[:(])")


def has_failed(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(diagnostic.kind != "warning" for diagnostic in diagnostics)


def error_at(place: Place, message: str) -> Diagnostic:
    return Diagnostic("error", message, place, f"{place.file}:{place.line}: error: {message}")


def unsupported_at(place: Place | None, message: str) -> Diagnostic:
    return Diagnostic("unsupported", message, place, f"{place.file}:{place.line}: {message}" if place else message)


def from_gcc(finished: Finished, files: Collection[str]) -> tuple[Diagnostic, ...]:
    log = finished.stderr.decode(errors="replace")
    found: list[Diagnostic] = []
    context: Place | None = None  # the student's line that led into a header
    driver_line: int | None = None  # or the driver's line that did
    for line in _lines(log):
        check_budget()
        if match := _LINKER.match(line):
            error = _diagnostic("error", match["message"].replace("`", "'"), _place(match, files))
            found.append(structs.replace(error, driver_line=_driver_line(match)))
        elif not (match := _GCC.match(line)):
            continue
        elif match["kind"] is None:
            context, driver_line = _place(match, files) or context, _driver_line(match)
        elif match["kind"] != "note":
            diagnostic = _from_gcc_line(match, _place(match, files) or context)
            if diagnostic.place is None:
                diagnostic = structs.replace(diagnostic, driver_line=_driver_line(match) or driver_line)
            found.append(diagnostic)
            context = driver_line = None
        elif found:
            place = found[-1].place or _place(match, files)
            found[-1] = structs.replace(found[-1], place=place, text=_shown(f"{found[-1].text}\n{line}"))
    if finished.status and not has_failed(found):
        found.append(_unexplained(log))
    return settled(found)


def _lines(log: str) -> list[str]:
    return [line[:_LONGEST] for line in log.split("\n")]


def _from_gcc_line(match: re.Match[str], place: Place | None) -> Diagnostic:
    message = re.sub(r" \[-[Wf][\w=+-]+\]$", "", match["message"])
    is_excused = match["message"].endswith("[-fpermissive]") and not _OLD_HABITS.search(message)
    if match["kind"].startswith("internal"):
        return unsupported_at(place, f"the compiler itself failed: {message}")
    return _diagnostic("error" if match["kind"] != "warning" or is_excused else "warning", message, place)


def _unexplained(log: str) -> Diagnostic:
    """A failure that names no line is ours, unless the assembler or the linker objects to what it was given."""
    if "internal compiler error" in log:
        return unsupported_at(None, "the compiler itself failed on this program")
    if match := re.search(r"(?:Error: |relocation ).*", log):
        return _diagnostic("error", match[0], None)
    raise BuildError(f"The compiler failed, and not over the submission:\n{log[-_LONGEST:]}")


def from_nvrtc(log: str, files: Collection[str], failed: bool) -> tuple[Diagnostic, ...]:
    found: list[Diagnostic] = []
    for line in _lines(log):
        if match := _NVRTC.match(line):
            kind = "warning" if match["kind"].lower() == "warning" else "error"
            found.append(_diagnostic(kind, match["message"], _place(match, files)))
        elif found and not found[-1].place and (match := re.search(r"at line (?P<line>\d+) of (?P<file>.+)", line)):
            found[-1] = structs.replace(found[-1], place=_place(match, files))
    if failed and not has_failed(found):
        found.append(_diagnostic("error", log.strip().partition("\n")[0] or "the kernel did not compile", None))
    return settled(found)


def _place(match: re.Match[str], files: Collection[str]) -> Place | None:
    file = match["file"] or ""
    names = (file, file.removeprefix("./"), file.removeprefix("/"))
    return next((Place(name, int(match["line"][:9])) for name in names if name in files), None)


def _driver_line(match: re.Match[str]) -> int | None:
    place = _place(match, [DRIVER])
    return place.line if place else None


def _diagnostic(kind: str, message: str, place: Place | None) -> Diagnostic:
    message = _shown(message)
    text = f"{place.file}:{place.line}: {kind}: {message}" if place else f"{kind}: {message}"
    if kind == "warning":
        return Diagnostic("warning", message, place, text)
    return Diagnostic("unsupported" if is_our_gap(message) else "error", message, place, text)


def _shown(text: str) -> str:
    return _MACHINE_PATH.sub("", text[:_LONGEST])


def settled(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    """Errors first and without repeats. Those after something that we lack may only follow from it, and are dropped."""
    failures: list[Diagnostic] = []
    warnings = []
    for diagnostic in dict.fromkeys(diagnostics):
        if diagnostic.kind == "warning":
            warnings += [diagnostic] if diagnostic.place else []
        elif not failures or failures[-1].kind == "error":
            failures.append(diagnostic)
    return tuple((failures + warnings)[:_MOST])
