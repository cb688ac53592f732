"""Builds a batch of candidates with as few builds as it can."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.records import Shape
from grader.repair.edits import Candidate, edited
from grader.repair.switch import SwitchedProgram, SwitchFinder
from grader.repair.syntax.names import is_on_device
from grader.repair.trials import Trials, Version

_MOST_BUILDS = 4  # of one batch, as the alternatives that do not compile are taken out


def changes_host_code(candidate: Candidate) -> bool:
    """Says whether an edit reaches outside the bodies of kernels and of functions that only they call."""
    root = candidate.node.root
    if not is_on_device(root) or "__host__" in root.file.text[root.start : root.token.start]:
        return True
    body = root.children[-1]
    return not all(each.file == root.file.name and body.start < each.start < body.end for each in candidate.changes)


class Batch:
    """Builds its candidates when they are asked for: those in kernels together, and those in host code together."""

    def __init__(self, candidates: Sequence[Candidate], finder: SwitchFinder, trials: Trials, shape: Shape) -> None:
        self._trials, self._shape = trials, shape
        self._alternatives = {candidate: finder.alternatives(candidate) for candidate in candidates}
        self._versions: dict[bool, dict[Candidate, Version]] = {}

    def version(self, candidate: Candidate) -> Version | None:
        """Returns a build that behaves as the edited program does, or None if the edit does not compile."""
        with_host = changes_host_code(candidate)
        if self._alternatives[candidate] is None:
            sources = edited(self._trials.sources, candidate.changes)
            alone = self._trials.build(sources, self._shape, with_host=with_host)
            return None if alone.errors else alone
        if with_host not in self._versions:
            self._versions[with_host] = self._build_together(with_host)
        return self._versions[with_host].get(candidate)

    def _build_together(self, with_host: bool) -> dict[Candidate, Version]:
        edits = {
            each: found for each, found in self._alternatives.items() if found and changes_host_code(each) == with_host
        }
        for _ in range(_MOST_BUILDS):
            if not edits:
                break
            program = SwitchedProgram(self._trials.sources, list(edits.values()))
            built = self._trials.build(program.sources, self._shape, with_host=with_host, alternatives=len(edits))
            if not built.errors:
                return {each: replace(built, choices=program.choices(found)) for each, found in edits.items()}
            # An error inside a macro is reported where the macro is used, on no alternative's line.
            written = self._trials.as_written(program.sources)
            broken = [edit for error in built.errors if error.place for edit in program.edits_at(error.place, written)]
            broken = broken or [edit for edit in edits.values() if any(switch.is_in_macro for switch in edit)]
            edits = {each: found for each, found in edits.items() if broken and found not in broken}
        return {}
