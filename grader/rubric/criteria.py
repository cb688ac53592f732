"""The rubric keys that weigh the code: its criteria, and when to give advice."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict

from grader.rubric.key_types import Count, Keys, LargeSize, Points, Share

LEAST_LOSS = 0.031


class Weighted(Keys, frozen=True, kw_only=True):
    """What every criterion has."""

    points: Annotated[Points, Meta(description="What it is worth.")]
    title: Annotated[str, Meta(description="Its name in reports.")] = ""
    section: Annotated[str, Meta(description="Its section of the report.")] = "functionality"


class CallWeights(Keys, frozen=True):
    """The items of `cuda_calls`."""

    memory: Annotated[Points, Meta(description="Enough device memory is allocated.")]
    inputs: Annotated[Points, Meta(description="The inputs are on the device at the launch.")]
    launch: Annotated[Points, Meta(description="The launch is valid and fits the kernel.")]
    result: Annotated[Points, Meta(description="The whole result comes back to P.")]
    no_failure: Annotated[Points, Meta(description="No CUDA call fails.")]
    freed: Annotated[Points, Meta(description="All device memory is freed.")]


class ThreadWeights(Keys, frozen=True):
    """The items of `thread_ids`."""

    shared_work: Annotated[Points, Meta(description="The threads share the work.")]
    product: Annotated[Points, Meta(description="The product is right.")]
    no_hazard: Annotated[Points, Meta(description="The kernel has no hazard.")]
    sizes: Annotated[
        Points, Meta(description="The kernel is right and safe at `other_sizes`, pro rata, and at real sizes.")
    ]


class CudaCalls(Weighted, frozen=True, kw_only=True):
    """The criterion for the host code."""

    items: Annotated[CallWeights, Meta(description="Weights, which are scaled to `points`.")]


class ThreadIds(Weighted, frozen=True, kw_only=True):
    """The criterion for the kernel."""

    items: Annotated[ThreadWeights, Meta(description="Weights, which are scaled to `points`.")]
    least_loss: Annotated[
        float,
        Meta(
            ge=0,
            le=1,
            description="The least share of the code's points that a fault at only some sizes costs.",
        ),
    ] = LEAST_LOSS


class Tiling(Weighted, frozen=True, kw_only=True):
    """The criterion for reusing what was loaded."""

    max_share_of_loads: Annotated[
        Share, Meta(description="The most global loads allowed, as a share of the plain kernel's.")
    ] = 0.25


class SpeedTier(Keys, frozen=True):
    """One level of speed, and what it earns."""

    share: Annotated[float, Meta(gt=0, le=1, description="The share of the size's points that it earns.")]
    size: Annotated[LargeSize | None, Meta(description="One of `large_sizes`. By default, each of them.")] = None
    gflops: Annotated[
        Annotated[float, Meta(gt=0)] | None, Meta(description="The least GFLOP/s that reach the tier.")
    ] = None
    milliseconds: Annotated[Annotated[float, Meta(gt=0)] | None, Meta(description="Or the longest time that does.")] = (
        None
    )
    share_of_cublas: Annotated[
        Annotated[float, Meta(gt=0)] | None,
        Meta(description="Or the least share of cuBLAS's speed that does."),
    ] = None


class Speed(Weighted, frozen=True, kw_only=True):
    """The criterion for speed at `large_sizes`."""

    share_of_reference: Annotated[
        Share, Meta(description="Without `tiers`, the share of our tiled kernel's speed that earns full points.")
    ] = 0.5
    tiers: Annotated[
        tuple[SpeedTier, ...],
        Meta(description="The sizes that have tiers share the points equally. Each earns its best tier."),
    ] = ()


class Criteria(Keys, frozen=True):
    """What the code is graded on."""

    demo: Annotated[Weighted | None, Meta(description="The right output for each test input.")] = None
    cuda_calls: Annotated[
        CudaCalls | None,
        Meta(description="The host code. Where we allocate the matrices, only `launch` and `no_failure` count."),
    ] = None
    thread_ids: Annotated[ThreadIds | None, Meta(description="The kernel's use of thread indices.")] = None
    tiling: Annotated[Tiling | None, Meta(description="The kernel's reuse of what it loads.")] = None
    speed: Annotated[Speed | None, Meta(description="The kernel's speed at `large_sizes`.")] = None

    def by_id(self) -> dict[str, Weighted]:
        """Returns the criteria that the rubric has, in the order of the report."""
        return {id: criterion for id, criterion in asdict(self).items() if criterion}


class Advice(Keys, frozen=True):
    """When a measurement is worth a note. No note costs points."""

    sectors_per_request: Annotated[
        float, Meta(description="A line with this many sectors for each request is uncoalesced.")
    ] = 8
    times_the_ideal: Annotated[
        float, Meta(description="A line must also need this many times the fewest possible transactions.")
    ] = 2
    divergent_share: Annotated[
        float, Meta(description="A branch is noted if it splits a warp this share of the time.")
    ] = 0.25
    occupancy: Annotated[float, Meta(description="An occupancy below this is noted.")] = 0.5
    gpu: Annotated[str, Meta(description="The GPU whose limits the lessons quote.")] = "an H100"
    warps_per_sm: Annotated[Count, Meta(description="That GPU's limit on warps in one SM.")] = 64
    blocks_per_sm: Annotated[Count, Meta(description="Its limit on blocks in one SM.")] = 32
    shared_kib_per_sm: Annotated[Count, Meta(description="Its shared memory in one SM, in KiB.")] = 228
