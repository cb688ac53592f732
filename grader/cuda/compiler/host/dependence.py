"""Says which code a driver can run, and whether that depends on a macro. If not, one build may serve every size."""

import re
from collections.abc import Sequence

from grader.cuda.compiler.host.text import host_declarations
from grader.cuda.compiler.source import sides
from grader.cuda.compiler.source.preprocess import PLACEHOLDER
from grader.cuda.compiler.source.units import TranslationUnit
from grader.cuda.compiler.tokens import CppToken

_CALLED_UNNAMED = {"begin", "end", "swap"}  # by a range-based for, or by the standard library


def driver_reaches_placeholder(units: Sequence[TranslationUnit], driver: str) -> bool:
    """Returns whether PLACEHOLDER may be in host code that runs when the driver does. In doubt, it is."""
    if not all(unit.is_reusable for unit in units):
        return True
    kept = [declaration for declarations in host_declarations(units, driver) for declaration in declarations]
    # Types, variables and prototypes all count, and so does a function that an attribute may run at start-up.
    functions = [each for each in kept if each.body is not None and "__attribute__" not in each.words[: each.body]]
    words = set(re.findall(r"\w+", driver)) | _CALLED_UNNAMED
    for declaration in set(kept).difference(functions):
        # A prototype does not call its own function.
        words.update(word for word in declaration.words if word != declaration.name or declaration.body is not None)
    for function in sides.reachable(words, functions, for_device=False):
        words.update(function.words[: function.body] if sides.is_device_only(function) else function.words)
    return PLACEHOLDER in words


def tokens_that_run(units: Sequence[TranslationUnit], driver: str) -> list[CppToken]:
    """Returns the tokens of the kernels, the types and variables, and the functions that they or the driver name."""
    declarations = [each for unit in units for each in unit.declarations]
    functions = {each for each in declarations if each.kind == "function" and not sides.is_kernel(each)}
    names = sides.words_in(set(declarations) - functions).union(re.findall(r"\w+", driver))
    unused = functions - sides.reachable(names, functions, for_device=False)
    return [token for each in declarations if each not in unused for token in each.tokens]
