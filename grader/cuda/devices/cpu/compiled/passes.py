"""Runs a compiled kernel over a launch's blocks: on every core, with the result of running them in order."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from enum import IntEnum
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.cores import core_count
from grader.cuda.devices.cpu.compiled.library import BlockRunner
from grader.cuda.devices.cpu.compiled.translation import (
    GLOBAL_ZONES,
    MOST_FAILURES,
    MOST_THREADS,
    SMALL_ZONES,
    inputs_of,
)
from grader.cuda.devices.cpu.executing import calls
from grader.cuda.devices.cpu.executing.program import DecodedFunction
from grader.cuda.devices.cpu.executing.state import SHARED_MASK, SHARED_ZONE_BITS, BlockBatch, LaunchState
from grader.cuda.devices.cpu.machine.memory import FIRST_FAR_ZONE, ZONE_BITS, Backup, Region
from grader.cuda.devices.cpu.machine.values import UNSIGNED, Integers, retyped

MOST_BLOCKS = (1 << 30) - 1  # a claim has room for no larger number
_PROGRESS_SECONDS = 0.25
_MOST_RESTARTS = 4  # for one more allocation that is stored to; then all are taken to be
_STORED, _BLOCK_SHIFT = 2, 2


def _words(names: str, **arrays: int) -> list[Any]:
    return [(name, np.uint64, (arrays[name],) if name in arrays else ()) for name in names.split()]


# The structs of memory.h.
_REGION = np.dtype(_words("address size plain_size bytes marks claims stride was_read"))
_PASS_FIELDS = "next_block end_block blocks_done in_order cores running stopped wanted"
_PASS = np.dtype(_words(f"{_PASS_FIELDS} failures failed grid threads inputs", failed=MOST_FAILURES, grid=3))
_TABLES = [("globals", _REGION, GLOBAL_ZONES), ("locals", _REGION, SMALL_ZONES), ("shared", _REGION, SMALL_ZONES)]
_CORE = np.dtype([*_TABLES, *_words("pass number block is_earliest waited undo undo_count undo_room spare")])


class _Stop(IntEnum):
    """Why a pass ended early. memory.h has the first four."""

    RUNNING = 0
    FAILED_OFTEN = 1
    CELLS_SHARED = 2
    CLAIMS_WANTED = 3
    INTERRUPTED = 4


class PassResult(NamedTuple):
    """How far a pass came."""

    end: int  # the first block that it did not start
    failed: tuple[int, ...]  # these left no trace, and are for the interpreter


class CompiledLaunch:
    """One launch of a compiled kernel. `backup` has the regions that it is known to store to."""

    def __init__(self, state: LaunchState, code: DecodedFunction, arguments: list[Region], backup: Backup) -> None:
        self._launch, self._backup, self._arguments = state.launch, backup, arguments
        # The interpreter lays out one block, and so gives every variable its address and every thread its index.
        batch = BlockBatch(state, np.zeros(1, np.int64))
        registers = calls.start(batch, code, arguments).registers
        batch.close()
        self._inputs = np.zeros((len(inputs_of(code)), MOST_THREADS), np.uint64)
        for row, name in zip(self._inputs, inputs_of(code), strict=True):
            row[: batch.sets.count] = retyped(registers[name], UNSIGNED[8])
        self._variables = [*batch.shared.values(), *batch.locals.values()]
        self._regions = [region for zone, region in state.memory.zones.items() if zone < FIRST_FAR_ZONE]
        self.read: set[Region] = set()
        self.in_order = False
        self._claims: dict[Region, NDArray[np.uint32]] = {}

    def run(self, runner: BlockRunner, first: int, on_progress: Callable[[int, int], None]) -> PassResult:
        """Runs the blocks from `first` on, until all have run or several have failed.

        A pass on many cores ends as one in order would, or else it is given up and made again in order.
        """
        writable = [region for region in self._regions if region.space == "global" and not region.freed]
        restarts = 0
        while not self.in_order:
            self._claim([region for region in writable if region in self._backup.saved])
            outcome = self._pass(runner, 0, on_progress)
            if outcome["stopped"] == _Stop.RUNNING:
                return _result(outcome)
            self._backup.restore()
            wanted = [region for region in writable if region.address == outcome["wanted"]]
            if outcome["stopped"] == _Stop.CLAIMS_WANTED and wanted:
                restarts += 1
                for region in wanted if restarts < _MOST_RESTARTS else writable:
                    self._backup.save(region)
            else:
                self.in_order = True
                self._claim(writable)
        return _result(self._pass(runner, first, on_progress))

    def writers(self, region: Region, words: int) -> Integers | None:
        """Returns the block that stored to each of the region's first words, or -1. None if it stored to no word."""
        claims = self._claims.get(region)
        if claims is None or not np.bitwise_or.reduce(claims) & _STORED:
            return None
        return np.where(claims[:words] & _STORED, (claims[:words] >> _BLOCK_SHIFT).astype(np.int64) - 1, -1)

    def _claim(self, regions: list[Region]) -> None:
        self._claims, self.read = {region: np.zeros(region.stride // 4, np.uint32) for region in regions}, set()

    def _pass(self, runner: BlockRunner, first: int, on_progress: Callable[[int, int], None]) -> Any:
        shared: Any = np.zeros((), _PASS)
        shared["next_block"], blocks = first, prod(self._launch.grid) - first
        shared["end_block"], shared["grid"] = prod(self._launch.grid), self._launch.grid
        shared["in_order"], shared["threads"] = self.in_order, prod(self._launch.block)
        shared["inputs"] = self._inputs.ctypes.data
        running = np.zeros(1 if self.in_order else min(core_count(), blocks), np.uint64)
        shared["cores"], shared["running"] = len(running), running.ctypes.data
        cores = [self._core(shared, number) for number in range(len(running))]
        on_progress(0, blocks)
        with ThreadPoolExecutor(len(cores)) as pool:
            try:
                work = [pool.submit(runner, core.ctypes.data, own.ctypes.data, len(own)) for core, own in cores]
                while wait(work, _PROGRESS_SECONDS).not_done:
                    on_progress(int(shared["blocks_done"]), blocks)
            except BaseException:
                shared["stopped"] = _Stop.INTERRUPTED
                raise
        was_read = np.any([core["globals"]["was_read"] for core, _ in cores], axis=0)
        self.read.update(region for region in self._regions if was_read[_slot(region, GLOBAL_ZONES)])
        return shared

    def _core(self, shared: Any, number: int) -> tuple[Any, NDArray[np.uint8]]:
        """Returns one core's tables, and its own memory for a block's variables."""
        core: Any = np.zeros((), _CORE)
        core["pass"], core["number"] = shared.ctypes.data, number
        for region in self._regions:
            claims = self._claims.get(region)
            plain_size = region.limit if claims is None or self.in_order else 0
            pointers = (0 if each is None else each.ctypes.data for each in (region.bytes, region.marks, claims))
            core["globals"][_slot(region, GLOBAL_ZONES)] = (region.address, region.limit, plain_size, *pointers, 0, 0)
        own = np.zeros(sum(len(region.bytes) for region in (*self._variables, *self._arguments)), np.uint8)
        start = 0
        for region in (*self._variables, *self._arguments):
            stride = region.stride if region.threads_per_copy == 1 else 0
            entry = (region.address, region.size, 0, own.ctypes.data + start, 0, 0, stride, 0)
            own[start : start + len(region.bytes)] = region.bytes
            start += len(region.bytes)
            if region.space == "shared":
                core["shared"][(region.address & SHARED_MASK) >> SHARED_ZONE_BITS] = entry
            else:
                core["locals"][_slot(region, SMALL_ZONES)] = entry
        # Only the variables are wiped for each block.
        return core, own[: sum(len(region.bytes) for region in self._variables)]


def _slot(region: Region, slots: int) -> int:
    return (region.address >> ZONE_BITS) % slots


def _result(outcome: Any) -> PassResult:
    failed = outcome["failed"][: int(outcome["failures"])].tolist()
    return PassResult(int(min(outcome["next_block"], outcome["end_block"])), tuple(sorted(failed)))
