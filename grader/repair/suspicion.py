"""Learns from the edits that have been tried where the fault is not, as mutation-based fault localisation does.

If each cell already uses its own column of N, any edit to N's index breaks that, while no edit to M's index can.
"""

from collections import defaultdict

from grader.repair.edits import Candidate
from grader.repair.effects import Effect
from grader.repair.syntax.program import SIMPLE_STATEMENTS
from grader.repair.syntax.tree import Node

_COST_OF_BREAKING, _BONUS_FOR_HELPING = 4, 1.5
_HOLD_A_SITE = ("subscript", "declarator", "if", "for", "while", "conditional", "macro", *SIMPLE_STATEMENTS)


class Suspicion:
    """What the edits at each site have done. A site is an index, a first value, a test or a statement."""

    def __init__(self) -> None:
        self._broke: dict[object, list[bool]] = defaultdict(list)
        self._helped: set[object] = set()

    def note(self, candidate: Candidate, effect: Effect) -> None:
        """Takes in what an edit did at the first shape."""
        site = _site_of(candidate)
        if effect.breaks_a_part is not None:
            self._broke[site].append(effect.breaks_a_part)
        if effect.helps and not effect.breaks_a_part:
            self._helped.add(site)

    def cost(self, candidate: Candidate) -> float:
        """Returns the cost of an edit in the light of those."""
        site = _site_of(candidate)
        if site in self._helped:
            return candidate.cost - _BONUS_FOR_HELPING
        broke = self._broke.get(site, ())
        return candidate.cost + _COST_OF_BREAKING * sum(broke) / (len(broke) + 1)


def _site_of(candidate: Candidate) -> tuple[Node, bool]:
    """A line that is right may still lack a guard, so those edits are counted apart."""
    nodes = (candidate.node, *candidate.node.ancestors())
    site = next((each for each in nodes if each.parent and each.parent.kind in _HOLD_A_SITE), candidate.node)
    return site, candidate.kind == "guard"
