"""Proposes small edits. A new kind of edit is a function from a node to candidates, and an entry in `_PROPOSERS`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from grader.repair.candidates import arithmetic, calls, declarations, formulas, guards, limits, names, statements
from grader.repair.edits import Candidate
from grader.repair.syntax.program import StudentProgram
from grader.repair.syntax.tree import Node

_PROPOSERS: tuple[Callable[[Node, StudentProgram], Iterable[Candidate]], ...] = (
    names.other_integers,
    names.other_numbers,
    names.other_objects,
    names.exchanged_inputs,
    names.thread_for_block,
    arithmetic.other_operators,
    arithmetic.without_an_operand,
    arithmetic.other_orders,
    arithmetic.other_parentheses,
    arithmetic.rounded_up,
    arithmetic.with_a_factor,
    arithmetic.with_a_term,
    formulas.usual_formulas,
    guards.stricter_conditions,
    guards.usual_conditions,
    guards.new_guards,
    guards.zero_filling,
    calls.other_functions,
    calls.other_directions,
    calls.other_arguments,
    calls.dim3_for_commas,
    calls.missing_arguments,
    declarations.other_types,
    declarations.own_declarations,
    declarations.first_values,
    declarations.other_memory_spaces,
    limits.covering_grids,
    limits.without_a_cap,
    limits.larger_limits,
    limits.wider_types,
    limits.set_on_every_call,
    statements.new_barriers,
    statements.without_a_statement,
    statements.moved_statements,
)
_MOST_CANDIDATES = 6000
_MOST_OF_ONE = 100  # from one proposer at one node
_MOST_REPEATS = 10


def propose(program: StudentProgram) -> list[Candidate]:
    """Returns the edits worth trying on a program, each once, at its lowest cost."""
    cheapest: dict[object, Candidate] = {}
    for node in program.own_nodes:
        for candidate in (each for proposer in _PROPOSERS for each in islice(proposer(node, program), _MOST_OF_ONE)):
            if candidate.changes not in cheapest or candidate.cost < cheapest[candidate.changes].cost:
                cheapest[candidate.changes] = candidate
        if len(cheapest) > _MOST_CANDIDATES:
            break
    return [*cheapest.values(), *_repeated(cheapest.values())]


def _repeated(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    """Yields edits that make one replacement all through a function, as for a literal 16 that stands for the width."""
    alike: dict[object, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        if candidate.kind in ("size", "comparison", "index") and len(candidate.changes) == 1:
            (change,), node = candidate.changes, candidate.node
            old = node.file.text[change.start : change.end]
            is_of_one_axis = old[-2:] == change.text[-2:] in (".x", ".y")  # a slip in x is often made in y too
            alike[node.root, *(each[: -2 if is_of_one_axis else None] for each in (old, change.text))].append(candidate)
        elif candidate.kind == "rounding":  # of both sides of a grid
            siblings = alike[candidate.node.root, candidate.node.line, candidate.cost]
            siblings += [candidate] if all(each.node.end <= candidate.node.start for each in siblings) else []
    for first, *others in alike.values():
        if 0 < len(others) < _MOST_REPEATS:
            changes = first.changes + tuple(other.changes[0] for other in others)
            yield first._replace(cost=first.cost + (-1 if first.node.kind == "number" else 2.5), changes=changes)
