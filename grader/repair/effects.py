"""Judges an edit by what it does to the runs: whether it helps, whether it spoils anything, and what it proves."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from grader.repair.edits import Candidate
from grader.repair.progress import Shares
from grader.repair.records import Aspect, EditKind
from grader.repair.trials import Outcome

LEAST_GAIN = 0.04
_LUCK = 0.07  # of an aspect; a wrong index is right for about one thread in sixteen
_GAIN_FOR_SAFETY = 0.3  # for each hazard that is gone
_WITH_NEW_HAZARDS = 0.6  # of a gain
_MOST_EXTRA_WORK = 1.5
_LIKELY = 2.0  # the cost of an edit, once it is ranked
# Many a wrong edit puts these right too.
_WEAK: frozenset[Aspect] = frozenset({"uses-m", "uses-n", "loads", "fetched", "launch", "ends"})
_PARTS: frozenset[Aspect] = frozenset({"rows", "columns", "stores", "uses-m", "uses-n", "sent-m", "sent-n", "fetched"})
_FOR_FRACTIONS: tuple[EditKind, ...] = ("precision", "stray-term")
_FOR_SAFETY: tuple[EditKind, ...] = ("comparison", "barrier", "first-value", "memory-space")


class Effect(NamedTuple):
    """A run at one shape, without an edit and with it."""

    before: Outcome
    after: Outcome

    @property
    def gain(self) -> float:
        """How much more is right, summed over the aspects."""
        before, after = self
        mended = self.is_safer * len(before.hazards - after.hazards) + (after.bad_calls < before.bad_calls)
        gain = self.added + _GAIN_FOR_SAFETY * mended
        return gain if after.hazards <= before.hazards or before.stopped else gain * _WITH_NEW_HAZARDS

    @property
    def puts_right(self) -> set[Aspect]:
        """The aspects that were wrong, and now are wholly right. A weak one counts only if it was wholly wrong."""
        aspects = self.after.right_aspects - self.before.right_aspects - self._unearned
        return {each for each in aspects if each not in _WEAK or not self.before.shares.get(each)}

    @property
    def breaks_a_part(self) -> bool | None:
        """Whether a part of the product that was wholly right no longer is. None if the runs cannot say."""
        right = self.before.right_aspects & _PARTS
        return None if self.after.stopped or right == _PARTS else not right <= self.after.right_aspects

    @property
    def is_safer(self) -> bool:
        """Whether a hazard is gone, and none has come."""
        return not self.after.stopped and self.after.hazards < self.before.hazards

    @property
    def helps(self) -> bool:
        """Whether it is worth going on from. A kernel that stops shows too little, unless it is only now launched."""
        if not self.after.shares.get("ends", 1) and self.before.shares["launch"]:
            return False
        return self.gain >= LEAST_GAIN or (self.gain >= 0 and bool(self.puts_right))

    def spoils(self, has_helped: bool) -> bool:
        """Says whether anything is worse. If the edit `has_helped` at another shape, only the sum counts."""
        before, after = self
        if (before.is_right_and_safe and not after.is_right_and_safe) or self._is_wasteful or self._overruns_a_tile:
            return True
        if has_helped:
            return not after.stopped and self.added < -_LUCK * len(after.shares)
        now, then = _of_all_cells(after.shares), _of_all_cells(before.shares)
        is_less_right = any(now.get(aspect, 0) < share - _LUCK * (share < 1) for aspect, share in then.items())
        # Where more of the work is done, a new fault may only have come to light.
        has_new_faults = not after.hazards <= before.hazards or after.bad_calls > before.bad_calls
        return is_less_right or (has_new_faults and self.added < _LUCK)

    @property
    def _is_wasteful(self) -> bool:
        """A grid so large that it covers P by luck mends nothing."""
        before, after = self
        if before.stopped or not before.shares.get("stores"):
            return False
        repeats_work = before.shares.get("terms", 0) >= 1 and after.multiplies > _MOST_EXTRA_WORK * before.multiplies
        return after.idle_blocks > before.idle_blocks or repeats_work

    @property
    def _overruns_a_tile(self) -> bool:
        """Whether the edit strays past a named array. A loop that does can happen on the elements that it lacked."""
        before, after = self
        is_new = (each.kind == "out-of-bounds" and each.variable for each in after.hazards - before.hazards)
        return not before.stopped and bool(before.shares.get("terms")) and any(is_new)

    @property
    def _unearned(self) -> set[Aspect]:
        """Skipping an endless loop puts these right too."""
        return set() if self.before.shares.get("ends", 1) else {"stores", "fetched", "calls"}

    @property
    def added(self) -> float:
        """How much more is right, safety aside."""
        now, then = (_of_all_cells(run.shares) for run in (self.after, self.before))
        return sum(now.get(each, 0) - then.get(each, 0) for each in get_args(Aspect) if each not in self._unearned)


def proof_of(candidate: Candidate, effects: Sequence[Effect]) -> Aspect | None:
    """Returns an aspect that an edit puts right, if that shows its line to be at fault.

    Among hundreds of edits, some put one right by chance. So an unlikely edit must leave it right at every shape, or
    else make all of P right at the first. And a hazard is easily hidden while P is wrong.
    """
    shown = {aspect for effect in effects for aspect in effect.puts_right}
    if candidate.cost > _LIKELY:
        lasting = shown.intersection(*(effect.after.right_aspects for effect in effects)) - _WEAK
        shown = lasting | (effects[0].puts_right & {"values"})
    if candidate.kind not in _FOR_FRACTIONS:
        shown.discard("fractions")
    if any(each.is_safer and (candidate.kind in _FOR_SAFETY or _stores_right(each.after)) for each in effects):
        shown.add("safety")
    return min(shown, key=get_args(Aspect).index, default=None)


def _stores_right(run: Outcome) -> bool:
    """Says whether P is right, or at least the better part of it that was stored."""
    return not run.wrong_cells or run.shares.get("values", 0) >= run.shares.get("stores", 0) > 0.5


def _of_all_cells(shares: Shares) -> Shares:
    """Returns the shares as parts of all of P. "rows" and "columns" are measured on the cells that were stored."""
    stored = shares.get("stores", 0)
    return {aspect: share * (stored if aspect in ("rows", "columns") else 1) for aspect, share in shares.items()}
