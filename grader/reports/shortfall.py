"""Accounts for every point between a score and full marks: what is lost, to what, and what awaits a person."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.reports.phrases import criterion_titles, is_wrong_value, title_of, worst_first
from grader.result import Criterion, Finding, Result
from grader.wording import sentence


class Loss(Struct, frozen=True):
    """Some of the missing points, and their cause."""

    points: float  # negative where points are given back
    title: str
    finding: Finding | None = None
    anchor: str = ""  # where the page says more, if no finding does


class Shortfall(Struct, frozen=True):
    """The points of `lost` and `open` sum to the maximum less the score."""

    lost: tuple[Loss, ...]  # the largest first
    open: tuple[Loss, ...]  # missing from criteria that are in review, so a person may still give them
    to_confirm: float  # given for now in those criteria
    bonus: float = 0  # stands in `lost` as negative points

    @property
    def lost_points(self) -> float:
        """Returns the points that are lost for good."""
        return round(_total(self.lost) + self.bonus, 2)

    @property
    def open_points(self) -> float:
        """Returns the missing points that await a person."""
        return _total(self.open)


def shortfall_of(result: Result) -> Shortfall:
    """Splits the points that a result lacks among their causes. A result with no score lacks none."""
    if result.score is None or not result.sections:
        return Shortfall((), (), 0)
    marked = [criterion for criterion in result.criteria.values() if criterion.status != "not_run"]
    in_review = [criterion for criterion in marked if criterion.status == "review"]
    open_losses = list(_losses_in(in_review, result))
    losses = list(_losses_in([criterion for criterion in marked if criterion.status != "review"], result))
    losses += [Loss(-line.points, line.title, anchor="adjustments") for line in result.adjustments]
    # The total is rounded to a tenth and never falls below zero, so it can differ from the sum of its parts.
    difference = round(result.max_score - result.score - _total(losses + open_losses), 2)
    is_floored = result.score == 0 and difference < 0 and any(line.points < 0 for line in result.adjustments)
    losses.append(Loss(difference, sentence("report.never-below-zero" if is_floored else "report.rounding")))
    to_confirm = round(sum(criterion.score for criterion in in_review), 2)
    bonus = sum(line.points for line in result.adjustments if line.points > 0)
    return Shortfall(_largest_first(losses), _largest_first(open_losses), to_confirm, bonus)


def headline(shortfall: Shortfall, result: Result) -> str:
    """Returns one sentence that says how many points are lost, and how many await a person."""
    lost, open = shortfall.lost_points, shortfall.open_points
    return sentence("report.headline", lost=lost, open=open, bonus=shortfall.bonus, result=result)


def _losses_in(criteria: Sequence[Criterion], result: Result) -> Iterator[Loss]:
    """Yields what each finding cost in these criteria, and then whatever no finding explains."""
    unexplained = {criterion.id: criterion.max_score - criterion.score for criterion in criteria}
    for finding in worst_first(result.findings):
        costs = [cost for cost in finding.costs if cost.criterion in unexplained]
        for cost in costs:
            unexplained[cost.criterion] -= round(cost.points, 2)
        yield Loss(sum(round(cost.points, 2) for cost in costs), title_of(finding), finding)
    titles, numbers = criterion_titles(result), {id: number for number, id in enumerate(result.criteria, 1)}
    for criterion in criteria:
        decision = criterion.decision if criterion.decision and not criterion.decision.stale else None
        cause = sentence(
            "report.cause",
            title=titles[criterion.id],
            criterion=criterion,
            decision=decision,
            is_wrong=is_wrong_value(criterion),
        )
        yield Loss(unexplained[criterion.id], cause, anchor=f"criterion-{numbers[criterion.id]}")


def _largest_first(losses: Sequence[Loss]) -> tuple[Loss, ...]:
    rounded = (replace(loss, points=round(loss.points, 2)) for loss in losses)
    return tuple(sorted((loss for loss in rounded if loss.points), key=lambda loss: -loss.points))


def _total(losses: Sequence[Loss]) -> float:
    return round(sum(round(loss.points, 2) for loss in losses), 2)
