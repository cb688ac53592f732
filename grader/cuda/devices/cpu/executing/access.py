"""Performs the loads, stores and atomics of a group of threads.

Each access finds its region, checks the bounds, moves the values and their taints, and is logged for the counters and
the search for races. Usually all the addresses lie in one region, and one NumPy call moves everything. Otherwise the
threads are taken region by region, and those that stray are reported.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from grader.cuda.devices.cpu.executing.async_copies import PendingCopy
from grader.cuda.devices.cpu.executing.group import ThreadGroup
from grader.cuda.devices.cpu.executing.state import SHARED_MASK, SHARED_WINDOW, BlockBatch
from grader.cuda.devices.cpu.machine.budget import LaunchStopped
from grader.cuda.devices.cpu.machine.lanes import AddressPattern
from grader.cuda.devices.cpu.machine.memory import SET, Region
from grader.cuda.devices.cpu.machine.values import INT64, UNSIGNED, Integers, Value, part, per_thread, retyped
from grader.cuda.devices.cpu.watching.access_log import AccessSite, StoredValues
from grader.cuda.devices.cpu.watching.counters import LOADED_BYTES
from grader.cuda.devices.cpu.watching.unset_values import CLEAN, COMPUTED, FRESH, IN_FLIGHT, Taint, UnsetSource
from grader.cuda.devices.interface import Fault

AccessTarget = tuple[Region, AddressPattern, int]  # and the offset of the lowest address
_BYTES_TO_SEARCH = 128  # that the search for races may need for each value stored
_PRIVATE = ("local", "param")


def load(group: ThreadGroup, site: AccessSite) -> list[tuple[Value, Taint | None]]:
    """Returns the value and the taint of each element of the vector. What is out of bounds reads as zero."""
    if target := _single_region(group, site):
        if target[0].space == "global":
            group.loaded_bytes += site.width
        return _load(group.batch, site, *target)
    count = group.lanes.count
    values, taints = np.zeros((site.count, count), site.dtype), np.zeros((site.count, count), np.uint8)
    for chosen, element, piece, target in _split_by_region(group, site):
        for row, (value, taint) in enumerate(_load(group.batch, piece, *target), element):
            values[row, chosen], taints[row, chosen] = value, 0 if taint is None else taint
    return [(value, taint if taint.any() else None) for value, taint in zip(values, taints, strict=True)]


def store(group: ThreadGroup, site: AccessSite, values: list[Value], taints: list[Taint] | None) -> None:
    """Stores the elements of a vector. What is out of bounds is dropped."""
    values = [retyped(value, UNSIGNED[site.size]) for value in values]
    if target := _single_region(group, site):
        _store(group.batch, site, *target, values, taints)
        return
    for chosen, element, piece, target in _split_by_region(group, site):
        elements = slice(element, element + piece.count)
        some = [part(taint, chosen) for taint in taints[elements]] if taints else None
        _store(group.batch, piece, *target, [part(value, chosen) for value in values[elements]], some)


def start_copy(
    group: ThreadGroup, site: AccessSite, end: AccessSite, values: list[Value], taints: list[Taint] | None
) -> None:
    """Stores values that stay in flight until `finish_copies`, which will store them again as the site `end`."""
    batch, whole = group.batch, _single_region(group, site)
    pieces = [(np.arange(group.lanes.count), 0, site, whole)] if whole else _split_by_region(group, site)
    for chosen, element, piece, (region, pattern, start) in pieces:
        elements = slice(element, element + piece.count)
        some = [part(value, chosen) for value in values[elements]]
        _store(batch, piece, region, pattern, start, some, [IN_FLIGHT] * piece.count)
        their_taints = [part(taint, chosen) for taint in taints[elements]] if taints else None
        last, groups = end if piece is site else replace(end, count=1), batch.copies.committed[pattern.lanes.index]
        batch.copies.add(PendingCopy(last, region, pattern, start, some, their_taints, batch.ordering.now, groups))


def finish_copies(batch: BlockBatch, copies: list[PendingCopy]) -> None:
    """Makes the values of asynchronous copies safe to use."""
    for copy in copies:
        batch.budget.spend(6 + 6 * copy.site.count, copy.pattern.lanes.count)
        _store(batch, copy.site, copy.region, copy.pattern, copy.start, copy.values, copy.taints)


def update(group: ThreadGroup, site: AccessSite, change: Callable[..., Value], operands: list[Value]) -> Value:
    """Performs an atomic: the threads take turns to store `change(old, *operands)`. Returns what each found."""
    target = _single_region(group, site)
    pieces = [(np.arange(group.lanes.count), 0, site, target)] if target else _split_by_region(group, site)
    found = np.zeros(group.lanes.count, site.dtype)
    for chosen, _, _, (region, pattern, start) in pieces:
        count, batch = len(chosen), group.batch
        cells, index = (
            region.view(site.dtype)[start // site.size :],
            per_thread(pattern.index(region, site.size), count),
        )
        if site.kind == "atomic" and (taint := _taint_of(batch, site, region, pattern, start)) is not None:
            batch.unset.report_if_unset(taint, pattern.lanes)
        _note_store(batch, site, region, pattern, start, None)
        _mark(region, index, start, site.size, None)
        order, ends = _turns(index) if pattern.overlaps(region) else (np.arange(count), [count])
        chosen, index, old = chosen[order], index[order], np.empty(count, site.dtype)
        given = [per_thread(part(operand, chosen), count) for operand in operands]
        for turn in map(slice, [0, *ends], ends):
            old[turn] = cells[index[turn]]
            cells[index[turn]] = change(old[turn], *[operand[turn] for operand in given])
        found[chosen] = old
        batch.memory_unchanged = batch.memory_unchanged and old.tobytes() == cells[index].tobytes()
        batch.budget.spend(30 * len(ends) + count // 64)
    return found


def _turns(index: Integers) -> tuple[Integers, list[int]]:
    """Returns an order for the threads, and where to cut it so that the threads of one turn have different cells."""
    order = index.argsort(kind="stable")
    rank = np.arange(len(index)) - np.searchsorted(index[order], index[order])
    return order[rank.argsort(kind="stable")], np.cumsum(np.bincount(rank)).tolist()


def _single_region(group: ThreadGroup, site: AccessSite) -> AccessTarget | None:
    """Returns the target if every address is aligned and within one region, and otherwise None."""
    pattern, address = group.lanes.pattern(group.registers[site.register], site.register)
    address += site.offset
    if site.shared:
        address = (address & SHARED_MASK) + SHARED_WINDOW
    region = group.batch.region_near(address)
    if region is None:
        return None
    start = address - region.address
    if start < 0 or start + pattern.span + site.width > region.limit or (start | pattern.low_bits) & (site.width - 1):
        return None
    return region, pattern, start


def addresses_of(group: ThreadGroup, site: AccessSite) -> Integers:
    """Returns the generic address that each thread accesses."""
    addresses = retyped(group.registers[site.register], INT64) + site.offset
    return per_thread((addresses & SHARED_MASK) + SHARED_WINDOW if site.shared else addresses, group.lanes.count)


def by_region(group: ThreadGroup, addresses: Integers) -> Iterator[tuple[Region | None, Integers]]:
    """Yields each region that some of the addresses are in or near, with their positions.

    It stops after yielding None for the first address that is near no region.
    """
    left = np.arange(len(addresses))
    while len(left):
        address = int(addresses[left[0]])
        region, near = group.batch.region_near(address), group.batch.same_zone(addresses[left], address)
        yield region, left[near]
        left = left[~near] if region else left[:0]


def _split_by_region(group: ThreadGroup, site: AccessSite) -> Iterator[tuple[Integers, int, AccessSite, AccessTarget]]:
    """Reports the threads that stray, and yields the others by region: who, from which element on, and where."""
    lanes, batch, addresses = group.lanes, group.batch, addresses_of(group, site)
    left = lanes.count
    for region, chosen in by_region(group, addresses):
        batch.budget.spend(50, left // 4)
        left -= len(chosen)
        if region is None:
            address = int(addresses[chosen[0]]) % 2**64
            raise group.stop(Fault("illegal-address", site.place, address=address), chosen[0])
        offsets = addresses[chosen] - region.address
        if (misaligned := chosen[offsets & (site.width - 1) != 0]).size:
            raise group.stop(Fault("misaligned", site.place, address=int(addresses[misaligned[0]])), misaligned[0])
        if region.space == "global" and site.kind == "read":
            batch.work[LOADED_BYTES, lanes.index[chosen]] += site.width
        yield from _within_bounds(group, site, region, chosen, offsets)


def _within_bounds(
    group: ThreadGroup, site: AccessSite, region: Region, chosen: Integers, offsets: Integers
) -> Iterator[tuple[Integers, int, AccessSite, AccessTarget]]:
    inside = (offsets >= 0) & (offsets + site.width <= region.limit)
    parts = [(inside, 0, site)]
    if not inside.all():
        _report_strays(group, site, region, chosen[~inside], offsets[~inside])
        for element in range(site.count - 1):
            fits = ~inside & (offsets >= 0) & (offsets + (element + 1) * site.size <= region.limit)
            parts.append((fits, element, replace(site, count=1)))
    for mask, element, piece in parts:
        if mask.any():
            pattern, start = group.batch.sets.of(group.lanes.index[chosen[mask]]).pattern(offsets[mask])
            yield chosen[mask], element, piece, (region, pattern, start + element * site.size)


def _report_strays(group: ThreadGroup, site: AccessSite, region: Region, chosen: Integers, starts: Integers) -> None:
    """Adds the hazard of the threads at these positions. A vector may stray with only its last elements."""
    hazards, threads = group.batch.state.hazards, group.lanes.threads[chosen]
    offsets = (starts[:, None] + np.arange(0, site.width, site.size)).ravel()
    strays = offsets[(offsets < 0) | (offsets + site.size > region.limit)]
    hazard = hazards.describe("out-of-bounds", site.place, threads[0])
    hazards.add(hazards.at_element(hazard, region, site.direction, strays[0], site.size), threads, strays=strays)


def _load(
    batch: BlockBatch, site: AccessSite, region: Region, pattern: AddressPattern, start: int
) -> list[tuple[Value, Taint | None]]:
    if region.space not in _PRIVATE:
        _log(batch, site, region, pattern, start, None)
    size, cells = site.size, region.view(site.dtype)
    index = pattern.index(region, size)
    if region.marks is None and site.count == 1:
        return [(cells[start // size :].take(index), None)]
    return [
        (cells[at // size :].take(index), _taint_of(batch, site, region, pattern, at))
        for at in range(start, start + site.width, size)
    ]


def _taint_of(batch: BlockBatch, site: AccessSite, region: Region, pattern: AddressPattern, start: int) -> Taint | None:
    """Returns the taint of the loaded element, with this load as its source, or None if it is set for all."""
    if region.marks is None:
        return None
    taint: Taint = region.marks[start:].take(pattern.index(region, 1)) ^ FRESH
    if not np.count_nonzero(taint):
        return None
    batch.budget.spend(15, len(taint))
    offsets = pattern.offsets + start
    if (early := np.flatnonzero(taint == IN_FLIGHT)).size:
        copied_at = batch.copies.place_of(region, int(offsets.take(early[0], mode="clip")))
        source = UnsetSource(site.place, region, element_size=site.size, in_flight=True, copied_at=copied_at)
        taint = batch.unset.with_source(taint, pattern.lanes, source, offsets)
    source = UnsetSource(site.place, region, element_size=site.size)
    return batch.unset.with_source(taint, pattern.lanes, source, offsets)


def _store(
    batch: BlockBatch,
    site: AccessSite,
    region: Region,
    pattern: AddressPattern,
    start: int,
    values: list[Value],
    taints: list[Taint] | None,
) -> None:
    size, changes = site.size, []
    index = pattern.index(region, size)
    if taints:
        taints = _as_stored(batch, site, region, pattern, taints)
    for element, value in enumerate(values):
        at = start + element * size
        cells = region.view(UNSIGNED[size])[at // size :]
        if region.space not in _PRIVATE or batch.memory_unchanged:
            changed = cells.take(index) != value
            if region.marks is not None:
                changed |= region.marks[at:].take(pattern.index(region, 1)) != SET
            batch.memory_unchanged = batch.memory_unchanged and not changed.any()
            changes.append(changed)
        if element == 0 and region.space not in _PRIVATE:
            _note_store(batch, site, region, pattern, start, StoredValues(values, changes))
        cells[index] = value[-len(index) :]
        _mark(region, index, at, size, taints[element][-len(index) :] if taints else None)
    if region.space not in _PRIVATE:
        batch.budget.held += 600 + _BYTES_TO_SEARCH * site.count * max(len(pattern.offsets), len(values[0]))


def _as_stored(
    batch: BlockBatch, site: AccessSite, region: Region, pattern: AddressPattern, taints: list[Taint]
) -> list[Taint]:
    """Returns the taints that memory is to keep.

    An unset value that reaches global memory is reported, unless it may be padding.
    """
    lanes = pattern.lanes
    batch.budget.spend(15, lanes.count)
    if region.space != "global":
        return taints
    may_be_padding = site.copies_structs and (site.count == 1 or not taints[0].any())  # padding follows data
    kept = []
    for taint in taints:
        if may_be_padding and not (taint & COMPUTED).any():
            kept.append(np.where(taint, FRESH, CLEAN))
        else:
            batch.unset.report_if_unset(taint, lanes)
            kept.append(CLEAN)
    return kept


def _mark(region: Region, index: Integers, start: int, size: int, taint: Taint | None) -> None:
    """Marks the stored bytes as set, or with their taint."""
    if region.marks is None:
        if taint is None or not taint.any():
            return
        region.marks = np.full(len(region.bytes), SET, np.uint8)
    every_byte = 0x0101010101010101 >> 64 - 8 * size
    marks = region.marks.view(UNSIGNED[size])[start // size :]
    marks[index] = SET * every_byte if taint is None else (taint ^ SET).astype(marks.dtype) * every_byte


def _note_store(
    batch: BlockBatch,
    site: AccessSite,
    region: Region,
    pattern: AddressPattern,
    start: int,
    stored: StoredValues | None,
) -> None:
    """Tells the log, the counters and the budget of a store or an atomic."""
    if region.space == "const":
        thread = batch.state.hazards.thread(pattern.lanes.threads[0])
        raise LaunchStopped(
            Fault("illegal-address", site.place, thread, region.address + start, reason="constant-store")
        )
    if region.space in _PRIVATE:
        return
    _log(batch, site, region, pattern, start, stored)
    batch.state.hazards.note_effect(pattern.lanes.threads, batch.ordering.now)
    if region.space == "global":
        if batch.state.backup:
            batch.state.backup.save(region)
        footprint = batch.state.counters.footprints.get(region)  # a quick launch keeps none
        if (not footprint or footprint.is_unwritten(start)) and (stored is None or stored.changed[0].any()):
            batch.budget.renew()
        if footprint:
            footprint.note_store(pattern, start, site.width)
        batch.state.blocks_cooperate |= site.kind != "write"
        batch.last_global_store[pattern.lanes.index] = batch.ordering.now


def _log(
    batch: BlockBatch,
    site: AccessSite,
    region: Region,
    pattern: AddressPattern,
    start: int,
    stored: StoredValues | None,
) -> None:
    log = batch.logs.get(region) or batch.state.open_log(region)
    batch.ordering.now += 1
    batch.budget.held += 150
    log.setdefault((site, pattern), []).append((batch.ordering.now, start, stored))
