"""Takes demangled C++ names apart.

The two compilers mangle static kernels and anonymous namespaces differently, so demangled names are compared.
"""

import re

from grader.cuda.compiler.tokens import opening

_HIDDEN_SCOPE = re.compile(r"\(anonymous namespace\)::|\b_(?:INTERNAL|GLOBAL__N)_\w+::|\[abi:\w+\]")


def plain_name(demangled: str) -> str:
    """Returns the name without the scopes and tags that only a compiler adds."""
    return _HIDDEN_SCOPE.sub("", demangled)


def name_and_types(demangled: str) -> tuple[str, str | None]:
    """Splits `void space::k<16>(float*, int)` into `space::k<16>` and `float*, int`.

    A variable or an extern "C" function has no types.
    """
    text = plain_name(demangled).removesuffix(" const")
    if not text.endswith(")"):
        return text, None
    parenthesis = opening(text, len(text) - 1)
    name = text[:parenthesis]
    arguments = opening(name, len(name) - 1) if name.endswith(">") else len(name)
    return name[name.rfind(" ", 0, arguments) + 1 :], text[parenthesis + 1 : -1]


def identifier(demangled: str) -> str:
    """Returns the word that the source declares: `k` for `void space::k<16>(float*, int)`."""
    if re.search(r"\boperator\b", demangled):
        return "operator"
    name = name_and_types(demangled)[0]
    name = name[: opening(name, len(name) - 1)] if name.endswith(">") else name
    return re.split(r"\W", name)[-1]
