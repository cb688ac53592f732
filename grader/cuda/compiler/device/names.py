"""Lists what NVRTC is asked to name: the instances of kernel templates, which it then compiles, and the variables."""

from collections.abc import Sequence

from grader.cuda.compiler.artefacts import HostSide
from grader.cuda.compiler.source import sides
from grader.cuda.compiler.source.declarations import TopLevelDeclaration, declared_names
from grader.cuda.compiler.source.signatures import launch_sites
from grader.cuda.compiler.source.units import TranslationUnit
from grader.cuda.compiler.symbols import name_and_types


def instances_in_library(host: HostSide) -> list[str]:
    """Returns the template instances that the host's compiler needed."""
    spelled = [name_and_types(symbol.name) for symbol in host.symbols if symbol.kind == "kernel"]
    return sorted({f"(void (*)({types})){name}" for name, types in spelled if name.endswith(">")})


def instances_in_launches(units: Sequence[TranslationUnit]) -> list[str]:
    """Returns the instances that launches spell out, as `kernel<16><<<...>>>` does, for when no host side built."""
    declarations = [each for unit in units for each in unit.declarations]
    templates = {each.name: each for each in declarations if sides.is_kernel(each) and each.words[0] == "template"}
    found = set()
    for words in (each.words for each in declarations if templates and each.body):
        for callee in (words[site.start : site.opener] for site in launch_sites(words)):
            at = callee.index("<") if "<" in callee else len(callee)
            if at and callee[at - 1] in templates:
                arguments = " ".join(callee[at:]) or "<>"
                found.add(templates[callee[at - 1]].qualified(callee[at - 1]) + arguments)
    return sorted(found)


def variable_names(declarations: Sequence[TopLevelDeclaration]) -> list[str]:
    """Returns the qualified name of each `__device__` and `__constant__` variable. NVRTC cannot name a managed one."""
    names = []
    for variable in filter(sides.is_device_variable, declarations):
        words = variable.words
        if words[0] != "template" and "__managed__" not in variable.space_specifiers:
            tags = {words[index + 1] for index, word in enumerate(words[:-1]) if word in ("struct", "union", "enum")}
            names += [variable.qualified(name) for name in declared_names(variable) if name not in tags]
    return list(dict.fromkeys(names))
