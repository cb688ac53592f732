"""Reports the mistakes that neither compiler can, since neither sees the program as the student wrote it."""

from collections.abc import Callable, Iterable, Sequence

from grader.cuda.compiler.artefacts import Diagnostic
from grader.cuda.compiler.diagnostics import error_at, unsupported_at
from grader.cuda.compiler.diagnostics.unsupported import unknown_name
from grader.cuda.compiler.source import includes, sides
from grader.cuda.compiler.source.declarations import TopLevelDeclaration, declared_names
from grader.cuda.compiler.source.signatures import launch_sites
from grader.cuda.compiler.source.units import TranslationUnit
from grader.records import Place

LIBRARY_NAMESPACES = frozenset({"thrust", "cub", "cutlass", "cute", "boost"})
_HOST_VARIABLE = "is a variable of the host, so no kernel can use it"


def preprocessor_problems(
    unit: TranslationUnit, is_of_other_side: Callable[[TopLevelDeclaration], bool]
) -> list[Diagnostic]:
    """Returns what the preprocessor said, less what is inside a function of the other side."""
    problems = []
    for problem in unit.problems:
        function = _function_at(unit, problem.place) if problem.place else None
        if function and is_of_other_side(function):
            continue
        # A macro's missing `)` is only noticed at the end of the file. The macro is the last thing that was read.
        if function and problem.message.startswith("unterminated argument list"):
            problems.append(error_at(function.tokens[-1].place, problem.message))
        else:
            problems.append(problem)
    return problems


def _function_at(unit: TranslationUnit, place: Place) -> TopLevelDeclaration | None:
    for function in unit.declarations:
        first = function.tokens[0]
        runs_on = not function.is_closed and place.file == first.file and place.line >= first.line
        if function.body is not None and (function.spans(place) or runs_on):
            return function
    return None


def missing_braces(declarations: Iterable[TopLevelDeclaration]) -> list[Diagnostic]:
    """Returns an error for each declaration that is never closed."""
    problems = []
    for declaration in declarations:
        if not declaration.is_closed:
            name = f"'{declaration.name}'" if declaration.name else "the declaration"
            message = f"expected '}}' to close {name}, which begins on line {declaration.tokens[0].line}"
            problems.append(error_at(declaration.tokens[-1].place, message))
    return problems


def stray_text(declarations: Iterable[TopLevelDeclaration]) -> list[Diagnostic]:
    """Returns an error for text outside any function that never reaches a semicolon. g++ would have found it."""
    stray = [each for each in declarations if each.kind == "other" and each.is_closed and each.words[-1] != ";"]
    message = "this text is no whole declaration, so nvcc refuses the file"
    return [error_at(each.tokens[0].place, message) for each in stray]


def missing_headers(unit: TranslationUnit) -> list[Diagnostic]:
    """Returns an error for each header that does not exist, and a note of ours for each real one that we lack."""
    problems = []
    for name, token in unit.includes.items():
        if includes.origin(name) == "unknown":
            problems.append(error_at(token.place, f"{name}: No such file or directory"))
        elif includes.origin(name) == "lacking" and _may_be_used(name, unit):
            problems.append(unsupported_at(token.place, f"the header <{name}> is not available here"))
    return problems


def _may_be_used(header: str, unit: TranslationUnit) -> bool:
    """Returns False if the header is of a library that has a namespace, and the code never names that."""
    library = header.partition("/")[0]
    return library not in LIBRARY_NAMESPACES or library in sides.words_in(unit.declarations)


def wrong_launches(declarations: Sequence[TopLevelDeclaration]) -> list[Diagnostic]:
    """Returns an error for each malformed launch, launch of a plain function, and plain call of a kernel.

    On the host a kernel is an ordinary function, so g++ would let either kind be called either way.
    """
    kernels = {each.name for each in declarations if sides.is_kernel(each)}
    functions = {each.name for each in declarations if each.kind == "function" and not sides.is_kernel(each)}
    kernels, functions = kernels - functions, functions - kernels  # a name may be overloaded across the two
    problems = []
    for function in declarations:
        if function.body is None or sides.is_device_only(function):
            continue
        words = function.words
        for site in launch_sites(words):
            place, name = function.tokens[site.opener].place, words[site.opener - 1]
            if site.closer is None:
                problems.append(error_at(place, "expected a launch of the form kernel<<<grid, block>>>(arguments)"))
            elif name in functions:
                problems.append(error_at(place, f"'{name}' is launched, but is not declared __global__"))
        for index in range(function.body + 1, len(words) - 1):
            if words[index] in kernels and words[index + 1] == "(" and words[index - 1] in (";", "{", "}", ")", "else"):
                message = f"'{words[index]}' is a kernel, so its call needs <<<grid, block>>>"
                problems.append(error_at(function.tokens[index].place, message))
    return problems


def with_wrong_side_named(
    diagnostics: Iterable[Diagnostic], units: Sequence[TranslationUnit], on_device: bool
) -> list[Diagnostic]:
    """Rewords each error about a name of the other side. A compiler is not shown those, so it calls them unknown."""
    reasons: dict[str, str] = {}
    for declaration in (each for unit in units for each in unit.declarations):
        is_function = declaration.kind == "function"
        if on_device and sides.is_host_only(declaration):
            reason = "is not declared __device__, so no kernel can call it" if is_function else _HOST_VARIABLE
            reasons |= dict.fromkeys(declared_names(declaration), reason)
        elif not on_device and is_function and sides.is_device_only(declaration) and not sides.is_kernel(declaration):
            reasons[declaration.name] = "is declared __device__, so host code cannot call it"
    reworded = []
    for diagnostic in diagnostics:
        name = unknown_name(diagnostic.message)
        is_of_other_side = name in reasons and diagnostic.place and not diagnostic.driver_line
        reworded.append(error_at(diagnostic.place, f"'{name}' {reasons[name]}") if is_of_other_side else diagnostic)
    return reworded
