"""What a check says of a criterion, before the rubric's weights are applied."""

from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.result import Finding

Findings = tuple[Finding, ...]


class ItemScore(Struct, frozen=True):
    """How much of one item of a criterion was earned. An item is one test input, or a line such as "all freed"."""

    id: str
    share: float  # from 0 to 1
    causes: Findings = ()  # of the loss; the first is charged with it
    title: str = ""  # from templates/findings/criteria.yaml by default
    by_size: bool = False  # it falls short at only some sizes, which costs the rubric's `least_loss` at least


class SizeFault(Struct, frozen=True):
    """A fault that shows at one size. `item` is "sizes" for the kernel's, or else an item of `cuda_calls`."""

    item: str
    causes: Findings


class Assessment(Struct, frozen=True):
    """The verdict on one criterion."""

    items: tuple[ItemScore, ...]
    remarks: Findings = ()  # reported, but they cost nothing under this criterion
    reason: str = ""  # a sentence on why the score is what it is
    review_reason: str = ""  # if it is set, a person must decide, and the score is only a suggestion
    group: str = ""  # as in `Criterion`

    @property
    def has_lost_points(self) -> bool:
        """Whether any item falls short."""
        return any(item.share < 1 for item in self.items)

    def causes(self, item_ids: Collection[str] | None = None) -> Findings:
        """Returns the causes of what was lost under these items, or under all."""
        return tuple(cause for item in self.items if item_ids is None or item.id in item_ids for cause in item.causes)

    def with_size_faults(self, item_id: str, faults: Sequence[SizeFault], sizes: int) -> "Assessment":
        """Returns the assessment with one item's share less that of each fault, among so many sizes."""

        def charged(item: ItemScore) -> ItemScore:
            causes = (*item.causes, *faults[0].causes)  # the later sizes mostly show the same fault again
            return replace(item, share=max(0.0, item.share - len(faults) / sizes), causes=causes, by_size=True)

        return replace(self, items=tuple(charged(i) if i.id == item_id and faults else i for i in self.items))

    def with_cause(self, cause: Finding, alone: bool) -> "Assessment":
        """Returns the assessment with one more cause for each loss. With `alone`, it replaces the others."""
        items = (
            replace(item, causes=(cause,) if alone else (*item.causes, cause)) if item.share < 1 else item
            for item in self.items
        )
        return replace(self, items=tuple(items))

    def without_causes(self) -> "Assessment":
        """Returns the assessment with no finding against the student."""
        return replace(self, items=tuple(replace(item, causes=()) for item in self.items), remarks=())

    def without_least_loss(self) -> "Assessment":
        """Returns the assessment with every item charged just pro rata."""
        return replace(self, items=tuple(replace(item, by_size=False) for item in self.items))


def passed_unless(item_id: str, causes: Findings) -> ItemScore:
    """Returns full marks for an item, or none if there are causes."""
    return ItemScore(item_id, 0 if causes else 1, causes)
