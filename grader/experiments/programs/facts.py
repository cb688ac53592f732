"""Turns what was learnt of a program's own launch into evidence, and says what that leaves open."""

from itertools import groupby

from msgspec.structs import replace

from grader.cuda.devices.interface import Launch
from grader.cuda.runtime.errors import CudaError
from grader.cuda.runtime.hardware import launch_refusal
from grader.cuda.runtime.trace import Call, Ending
from grader.experiments.evidence import Doubt, HostTrace, OwnLaunch
from grader.experiments.host_runs.without_libraries import PRODUCTS
from grader.experiments.programs.choice import ReadKernel
from grader.experiments.programs.main_run import SeenMain
from grader.experiments.programs.sighting import Sighting
from grader.experiments.programs.true_run import has_crashed
from grader.records import Place
from grader.rubric.matrices import spec_of
from grader.rubric.schema import Code
from grader.rubric.signature import SIDES

_MOST_CALLS = 200
_TRANSPOSED = ("transposed-result", "transposed-m", "transposed-n", "transposed-both")
_PLAINLY_WRONG = ("elementwise", "whole-numbers", "missing-terms", "repeated-terms")


def own_launch_of(
    main: SeenMain, read: ReadKernel | None, rivals: tuple[str, ...], code: Code, has_kernels: bool
) -> OwnLaunch:
    """Returns the facts on a run of `main`, and on the kernel that was chosen from it."""
    if read is None or read.seen is None:
        has_launched = any(call.kind == "launch" for call in main.run.calls)
        doubt: Doubt | None = "no-such-kernel" if main.launches else "unread" if has_launched else "not-reached"
        if (
            not has_launched
            and not main.was_stopped
            and any(call.kind in PRODUCTS and not call.error for call in main.run.calls)
        ):
            return OwnLaunch(by_library=True)
        return OwnLaunch(doubt=doubt if has_kernels else None)
    seen, sighting = read.seen, read.readings.own.sighting
    needed, room = sighting.spec.byte_counts(sighting.shape), sighting.room
    is_unfetched = _had_to_fetch(main, sighting) and seen.fetched.get(sighting.matrices["P"].value, 0) < needed["P"]
    sizes_taken = sum(role in SIDES for role in read.readings.best.roles)
    facts = OwnLaunch(
        kernel=sighting.kernel.name,
        shape=sighting.shape,
        place=seen.call.place,
        arguments=main.invocation.arguments,
        on_host=tuple(name for name in room if not room[name]),
        too_small=tuple(name for name in room if 0 < room[name] < needed[name]),
        unsent=tuple(name for name in "MN" if room[name] and not seen.sets(sighting, name)),
        unfetched=is_unfetched,
        reads_p_early=any(
            0 <= each.address - sighting.matrices["P"].value < room["P"] for each in main.run.early_accesses
        ),
        has_one_size=not (code.square or read.readings.takes_any_shape) and sizes_taken == 1,
        suits_kernel=read.readings.own.rule == read.readings.best.rule,
        rivals=rivals,
    )
    doubt = _doubt(main, read, facts, code)
    stopped_at = (read.doubt_place or main.run.ending.place) if doubt == "broke-off" else None
    return replace(facts, short_call=_short_call(main, sighting, facts), doubt=doubt, stopped_at=stopped_at)


def trace_of(main: SeenMain, sighting: Sighting | None, launch: Launch | None) -> HostTrace:
    """Returns the calls of `main`, with `launch` in place of the sighted one and no other launch.

    Once it has its result, how a `main` ends is not judged: it has NumPy's product, and may be too slow to check it.
    """
    run, calls = main.run, dict[object, Call]()
    seen = next((each for each in main.launches if sighting and each.call.launch == sighting.launch), None)
    for call in run.calls:
        if call.kind != "launch" or seen is None:
            calls.setdefault((call.name, call.place, call.error, call.address), replace(call, report=None))
        elif call.launch == seen.call.launch and launch:
            calls["launch"] = _made_as(seen.call, launch)
    kept = tuple(call for number, call in enumerate(calls.values()) if number < _MOST_CALLS or call.kind == "launch")
    has_result = seen is not None and sighting is not None and seen.fetches(sighting)
    if run.ending.kind == "returned" or not (seen and (has_result or main.was_stopped or run.ending.kind == "exited")):
        ending = replace(run.ending, status=0) if run.ending.kind == "returned" else run.ending
        is_over = run.ending.kind in ("returned", "exited")
        return HostTrace(ending, kept, run.allocations[:_MOST_CALLS], run.early_accesses, finished=is_over)
    allocations = tuple(replace(each, freed=True) for each in run.allocations[:_MOST_CALLS])
    return HostTrace(Ending("returned"), kept, allocations, run.early_accesses)


def _made_as(call: Call, launch: Launch) -> Call:
    if refusal := launch_refusal(launch):
        return replace(
            call, launch=launch, refusal=refusal, cause=refusal.cause, error=CudaError.InvalidValue.full_name
        )
    return replace(call, launch=launch)


def _short_call(main: SeenMain, sighting: Sighting, facts: OwnLaunch) -> Place | None:
    names = facts.too_small or facts.unsent or ("P",) * facts.unfetched
    pointer = sighting.matrices[names[0]].value if names else None
    for call in main.run.calls if pointer else ():
        if facts.too_small:
            if call.kind == "allocate" and call.address == pointer:
                return call.place
        elif call.copy and pointer == (call.copy.to if facts.unsent else call.copy.source):
            return call.place
    return None


def _had_to_fetch(main: SeenMain, sighting: Sighting) -> bool:
    """Returns whether P needs a copy, and the time for one is over: P has been freed, or `main` ended by itself."""
    pointer = sighting.matrices["P"].value
    holding = (each for each in main.run.allocations if 0 <= pointer - each.address < each.size)
    return any(each.kind == "device" and (each.freed or not main.was_stopped) for each in holding)


def _shares_p(main: SeenMain, sighting: Sighting) -> bool:
    """Returns whether P gets a second launch of the kernel, or one of another product with no copy back in between."""
    pointer = sighting.matrices["P"].value
    on_p = {each.call.launch: each for each in main.launches if each.sightings[0].matrices["P"].value == pointer}
    products = {launch for launch, seen in on_p.items() if seen.sets(seen.sightings[0], "M")}
    spells = groupby(main.run.calls, lambda call: bool(call.copy and call.copy.source == pointer))
    together = ({call.launch for call in calls} & products for _, calls in spells)
    is_repeated = sum(each.sightings[0].kernel == sighting.kernel for each in on_p.values()) > 1
    return is_repeated or any(sighting.launch in launches and len(launches) > 1 for launches in together)


def _doubt(main: SeenMain, read: ReadKernel, facts: OwnLaunch, code: Code) -> Doubt | None:
    """Returns the gravest reason why the runs may not show what the program does."""
    sighting, readings, sample = read.sighting, read.readings, read.sample
    pattern = readings.square.product.pattern if readings.square else None
    is_wrong = sample.terms in ("mismatched", "short") or bool(sample.unsafe_in) or pattern in _PLAINLY_WRONG
    is_wrong |= read.skips_cells or (pattern == "unwritten" and sample.has_ended and not sample.stored)
    has_failed = any(call.error for call in main.run.calls)
    seen, ending = read.seen, main.run.ending.kind
    is_plain = has_failed or (not read.is_fetched and ending == "returned" and not main.invocation.arguments)
    doubts: list[tuple[Doubt | None, object]] = [
        ("kernels-differ", facts.rivals),
        ("other-type", code.type != "float" and sighting.spec.formats != spec_of(code).formats),
        ("swapped", read.swaps_inputs),
        ("adds-to-p", read.adds_to_values),
        ("other-layout", pattern in _TRANSPOSED),
        ("unread", not readings.is_confirmed and not (is_wrong and sighting.is_certain)),
        ("overwritten", seen and seen.is_overwritten),
        (
            "broke-off",
            facts.moves_its_data and (has_crashed(main.run) or (ending == "unsupported" and not read.is_fetched)),
        ),
        (read.doubt, read.doubt and (facts.moves_its_data or read.doubt == "padded")),
        (
            "misguessed" if launch_refusal(sighting.launch) else "guessed",
            not main.fits_its_guesses and main.invocation.guesses,
        ),
        ("unexplained", not sighting.is_certain or not readings.is_settled),
        ("several-launches", _shares_p(main, sighting)),
        ("unfetched", (facts.unfetched or ending == "crashed") and not is_plain),
    ]
    return next((doubt for doubt, holds in doubts if holds), None)
