"""Says what Thrust changes in the host's build. Its algorithms run on the host, so functors must compile there."""

from collections.abc import Iterable, Iterator

from msgspec import structs

from grader.cuda.compiler.artefacts import Diagnostic
from grader.cuda.compiler.source import sides
from grader.cuda.compiler.source.includes import THRUST_HEADERS
from grader.cuda.compiler.source.units import TranslationUnit
from grader.cuda.compiler.tokens import closing
from grader.records import Place


def uses_thrust(unit: TranslationUnit) -> bool:
    """Returns whether the unit includes Thrust and names it."""
    return not THRUST_HEADERS.isdisjoint(unit.includes) and any("thrust" in each.words for each in unit.declarations)


def with_device_code_excused(diagnostics: Iterable[Diagnostic], units: Iterable[TranslationUnit]) -> list[Diagnostic]:
    """Makes each error in device code that g++ read for Thrust's sake a lack of ours. It may be right for a GPU."""
    excused = {place for unit in filter(uses_thrust, units) for place in _device_lines(unit)}
    return [
        structs.replace(each, kind="unsupported") if each.kind == "error" and each.place in excused else each
        for each in diagnostics
    ]


def _device_lines(unit: TranslationUnit) -> Iterator[Place]:
    """Yields the lines of the bodies of the functions, methods and lambdas that are `__device__` alone."""
    for declaration in unit.declarations:
        words = declaration.words
        for index, word in enumerate(words if not sides.is_device_variable(declaration) else ()):
            if word == "__device__" and "__host__" not in words[max(index - 1, 0) : index + 2] and "{" in words[index:]:
                brace = words.index("{", index)
                yield from (token.place for token in declaration.tokens[brace : closing(words, brace)])
