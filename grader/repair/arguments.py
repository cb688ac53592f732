"""Measures how odd a call's arguments look. This only orders the edits."""

from collections import Counter

from grader.repair.edits import Candidate, Change, changed_text
from grader.repair.syntax.program import StudentProgram
from grader.repair.syntax.tree import Node

_FOR_A_NAMESAKE, _FOR_A_REPEAT = 4, 3


class Arguments:
    """The calls and launches in a student's code."""

    def __init__(self, program: StudentProgram) -> None:
        calls = [node for node in program.own_nodes if node.kind in ("call", "launch")]
        self._calls = {call.children[-1]: call.word for call in calls}
        self._passed = Counter(
            (callee, position, each.text)
            for arguments, callee in self._calls.items()
            for position, each in enumerate(arguments.children)
        )
        self._parameters = {
            function.word: [each.name for each in program.names.variables if each.scope is function]
            for function in program.functions
        }

    def cost(self, candidate: Candidate) -> float:
        """Favours passing a size under its parameter's own name, and not passing one matrix in the place of two."""
        arguments = next((each for each in candidate.node.ancestors() if each in self._calls), None)
        if arguments is None or candidate.kind not in ("size", "order", "array"):
            return 0
        callee, text = self._calls[arguments], arguments.file.text
        old = [each.text for each in arguments.children]
        new = [changed_text(text, _within(candidate, each), each.start, each.end) for each in arguments.children]
        if candidate.kind == "array":
            return -_FOR_A_REPEAT * (self._repeats(callee, old, new, 1) > self._repeats(callee, new, old, 0))
        parameters = self._parameters.get(callee, ())
        gained = sum((now == name) - (then == name) for then, now, name in zip(old, new, parameters, strict=False))
        return -_FOR_A_NAMESAKE * max(gained, 0)

    def _repeats(self, callee: str, arguments: list[str], others: list[str], own: int) -> int:
        """Counts, for the arguments that differ from the `others`, where else each is passed."""
        return sum(
            arguments.count(each) - 1 + self._passed[callee, position, each] - own
            for position, (each, other) in enumerate(zip(arguments, others, strict=True))
            if each != other
        )


def _within(candidate: Candidate, node: Node) -> list[Change]:
    return [each for each in candidate.changes if node.start <= each.start and each.end <= node.end]
