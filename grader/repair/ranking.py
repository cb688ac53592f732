"""Orders the edits: first those that a person would most likely need, and that best fit the symptoms.

Everything is a cost, and costs add up. The order decides how soon a cure is found, and which is named if several work.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from grader.repair.arguments import Arguments
from grader.repair.clues import Clues, Suspect, is_round
from grader.repair.edits import Candidate
from grader.repair.idioms import Oddness
from grader.repair.records import EditKind
from grader.repair.syntax.names import Variable, first_value, is_kernel, is_on_device
from grader.repair.syntax.program import LOOPS, StudentProgram
from grader.repair.syntax.tree import Node, split_tokens

# By symptom, the kinds of edit that it speaks for.
_FAVOURED: dict[str, dict[EditKind, float]] = {
    "race": {"barrier": -3.5, "memory-space": -1.5, "misplaced-statement": -2},
    "divergent-barrier": {"stray-statement": -2, "misplaced-statement": -2.5},
    "early-exit": {"stray-statement": -4},
    "unset-variable": {"first-value": -3, "memory-space": -3},
    "uninitialized-read": {"array": -3},
    "out-of-bounds": {"guard": -0.5},
    "too-many-threads": {"constant": -4},
    "real-size": {"grid": -3, "limit": -3, "rounding": -1.5},
    "later-call": {"lifetime": -4},
    "whole-numbers": {"precision": -3},
    "imprecise": {"precision": -3},
    "missing-terms": {"stray-statement": -1.5, "number": -1, "constant": -1, "operator": -0.5},
    "transposed-result": {"order": -2},
    "transposed-m": {"order": -2},
    "transposed-n": {"order": -2},
    "swapped-operands": {"order": -2, "array": -2},
}
# These kinds are far-fetched without one of their symptoms.
_NEEDS_A_SYMPTOM: tuple[EditKind, ...] = ("barrier", "first-value", "misplaced-statement")
_ONLY_FOR: dict[EditKind, str] = {"limit": "real-size", "lifetime": "later-call"}
# These can only matter at an edge or on a shape that is not square.
_FOR_OTHER_SHAPES: tuple[EditKind, ...] = ("guard", "rounding", "logic", "comparison")
_FORMULAS: tuple[EditKind, ...] = ("formula", "product")
# By the evidence's suspect, what an edit costs in each part of the program.
_COST_BY_SUSPECT: dict[Suspect, dict[str, float]] = {
    "kernel": {"kernel": 0, "geometry": 1.5, "arguments": 1.5, "host": 4},
    "geometry": {"kernel": 3, "geometry": 0, "arguments": 3, "host": 4},
    "host": {"kernel": 6, "geometry": 4, "arguments": 0, "host": 0},
    "unknown": {"kernel": 1, "geometry": 0, "arguments": 0, "host": 0},
}
_MOST_RANKED = 1500  # no search gets further
_FOR_AN_ODD_PHRASE, _FOR_ANOTHER_KERNEL, _FOR_AN_ODD_GRID, _FOR_NO_LOOP = 0.5, 3, 3, 5
_PER_ODD_RUN, _MOST_FOR_ODDNESS = 0.35, 4.0


def ranked(candidates: list[Candidate], program: StudentProgram, clues: Clues) -> list[Candidate]:
    """Returns the candidates with the evidence added to their costs, cheapest first."""
    nodes = program.own_nodes
    own = set(nodes)
    defined = {variable.name for variable in program.names.variables} | {each.word for each in program.functions}
    uses = Counter(node.word for node in nodes if node.kind == "name" and node.word in defined)
    stores = Counter(node.words[0] for node in nodes if node.is_a("assignment", "=") and is_on_device(node))
    unused = {v.name for v in program.names.variables if v.node in own and not v.is_parameter} - set(uses - stores)
    by_place = _costs_by_place(nodes, program, clues)
    idioms, arguments = Oddness(program.names, nodes), Arguments(program)
    for node in _suspect_definitions(nodes, program, idioms):
        by_place[node] -= 1
    for node in filter(idioms.is_odd, nodes):
        by_place[node] -= _FOR_AN_ODD_PHRASE
    by_evidence = [
        each._replace(
            cost=each.cost + by_place[each.node] + _cost_by_symptom(each, program, clues) + arguments.cost(each)
        )
        for each in candidates
        if each.node in by_place and _ONLY_FOR.get(each.kind, "") in {"", *clues.symptoms}
    ]
    # A new formula gains most from leaving nothing odd, so it must not be dropped before that is counted.
    likely = sorted(by_evidence, key=lambda each: each.cost - 3 * (each.kind in _FORMULAS))[:_MOST_RANKED]
    costed = []
    for candidate, oddness in zip(likely, idioms.changes(likely), strict=True):
        # A new guard makes a phrase longer than any idiom, and is no less likely for that.
        most = 1 if candidate.kind == "guard" else _MOST_FOR_ODDNESS
        cost = candidate.cost + max(-_MOST_FOR_ODDNESS, min(most, _PER_ODD_RUN * oddness))
        costed.append(candidate._replace(cost=cost + _cost_by_use(candidate, uses, unused)))
    return sorted(_with_definitions_first(costed, program), key=lambda candidate: candidate.cost)


def _with_definitions_first(candidates: list[Candidate], program: StudentProgram) -> Iterator[Candidate]:
    """Whatever might stand in for a use of a variable is tried as its first value too, which would mend every use."""
    cheapest: dict[tuple[Node | None, str], float] = {}
    for each in sorted(candidates, key=lambda each: -each.cost):
        if each.node.kind == "name" and (variable := program.names.variable(each.node.word, each.node)):
            cheapest[first_value(variable.node), each.changes[0].text] = each.cost
    for each in candidates:
        cost = cheapest.get((each.node, each.changes[0].text), each.cost) if len(each.changes) == 1 else each.cost
        yield each._replace(cost=min(each.cost, cost))


def _suspect_definitions(nodes: list[Node], program: StudentProgram, idioms: Oddness) -> set[Node]:
    """Returns the first values of the indices that look out of place wherever they are used."""
    odd_uses: dict[Variable, list[bool]] = {}
    for node in nodes:
        if node.kind == "name" and (variable := program.names.variable(node.word, node)) and variable.is_integer:
            odd_uses.setdefault(variable, []).append(idioms.is_odd(node))
    suspects = (variable.node for variable, uses in odd_uses.items() if all(uses) and is_on_device(variable.node))
    return {node for declarator in suspects for node in declarator.walk()}.intersection(nodes)


def _cost_by_symptom(candidate: Candidate, program: StudentProgram, clues: Clues) -> float:
    kind, node = candidate.kind, candidate.node
    bonus = min((_FAVOURED.get(symptom, {}).get(kind, 0) for symptom in clues.symptoms), default=0)
    if clues.suspect == "kernel" and not is_on_device(node) and node.root.kind == "function":
        bonus = 0  # the kernel shows its symptoms under our launch too
    cost = bonus + 3 * (kind in _NEEDS_A_SYMPTOM and not bonus)
    is_in_test = any(outer.is_a("binary", "<", "<=", ">", ">=") for outer in (node, *node.ancestors()))
    old = program.names.integer(node) if kind == "size" else None
    new = program.names.integer_named(candidate.changes[0].text, node) if old else None
    exchanges_sides = bool(old and new and old.part.startswith("side.") and new.part.startswith("side."))
    if clues.fails_at_usual_size:
        return cost + 5 * (exchanges_sides or kind in ("guard", "rounding"))
    if clues.real_size:  # the small sizes are right, which speaks for no kind of edit over another
        return cost
    fails_when_round = any(map(is_round, clues.failing))
    if kind in ("size", *_FORMULAS) or (kind == "order" and not is_on_device(node)):
        return cost - 1 - fails_when_round
    return cost + (2 * fails_when_round - 1 if kind in _FOR_OTHER_SHAPES else 0 if is_in_test else 1.5)


def _cost_by_use(candidate: Candidate, uses: Counter[str], unused: set[str]) -> float:
    """A variable that is never read was probably meant to be, and an edit that leaves one unused is suspect."""
    gained: Counter[str] = Counter()
    for change in candidate.changes:
        gained.update(token.text for token in split_tokens(change.text))
        gained.subtract(token.text for token in split_tokens(candidate.node.file.text, change.start, change.end))
    is_put_to_use = any(gained[name] > 0 for name in unused)
    is_left_unused = any(count < 0 and uses[name] + count == 0 for name, count in gained.items())
    # What a variable with one use lacks is better added where it is set.
    patches_a_use = (
        candidate.kind.startswith("missing") and candidate.node.kind == "name" and uses[candidate.node.word] == 1
    )
    return 5 * is_left_unused - 2 * is_put_to_use + patches_a_use


def _costs_by_place(nodes: list[Node], program: StudentProgram, clues: Clues) -> dict[Node, float]:
    """Code is likelier to be at fault on the suspect side, and where it feeds a line on which something went wrong."""
    lines = {(place.file, place.line) for place in clues.places}
    showed = [
        node for node in nodes if node.kind in ("subscript", "call", "launch") and (node.file.name, node.line) in lines
    ]
    feeding = _feeding(showed, nodes)
    geometry = _feeding([node.children[1] for node in nodes if node.kind == "launch"], nodes)
    arguments = {each for node in nodes if node.kind == "launch" for each in node.children[2].walk()}
    loops = _feeding([node.children[node.kind == "for"] for node in nodes if node.kind in ("for", "while")], nodes)
    seen = clues.real_size.kernel_run if clues.real_size else None
    faulty, costs = re.findall(r"\w+", seen.kernel) if seen else [], {}
    for node in nodes:
        side = "kernel" if is_on_device(node) else "geometry" if node in geometry else "host"
        side = "arguments" if node in arguments else side
        cost = _COST_BY_SUSPECT[clues.suspect][side] if node.root.kind == "function" else 0
        cost += _FOR_ANOTHER_KERNEL * (is_kernel(node.root) and node.root.word not in (faulty or [node.root.word]))
        cost -= _FOR_AN_ODD_GRID * (side == "geometry" and "odd-grid" in clues.symptoms)
        cost += _FOR_NO_LOOP * (side != "geometry" and node not in loops and "never-finishes" in clues.symptoms)
        costs[node] = cost - (node in feeding) - 0.7 * ((node.file.name, node.line) in lines)
    return costs


def _feeding(targets: Iterable[Node], nodes: list[Node]) -> set[Node]:
    """Returns the nodes that the targets depend on: their own, those that set the names in them, and their guards."""
    setters: dict[str, list[Node]] = {}
    for node in nodes:
        if node.kind in ("declarator", "macro", "function"):
            setters.setdefault(node.word, []).append(node)
        elif node.kind == "assignment" and node.children[0].kind != "subscript":
            setters.setdefault(node.children[0].words[0], []).append(node)
    found: set[Node] = set()
    waiting = list(targets)
    for node in waiting:
        if node not in found:
            found.update(node.walk())
            waiting += [each for name in sorted(node.names()) for each in setters.get(name, ()) if _reaches(each, node)]
            for outer in node.ancestors():
                if outer.kind in ("if", "conditional", *LOOPS):
                    waiting += outer.children[:3] if outer.kind == "for" else outer.children[:1]
    return found


def _reaches(setter: Node, use: Node) -> bool:
    is_a_kernel_launch = setter.kind == "function" and is_on_device(setter) != is_on_device(use)
    return not is_a_kernel_launch and (
        setter.root is use.root or setter.root.kind != "function" or setter is setter.root
    )
