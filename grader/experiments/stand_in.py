"""Runs the host code with a stand-in for the kernel, so that a kernel's fault costs the host nothing.

The stand-in notes which inputs a launch could reach, and fills the other memory that it was given with marked
values. Unlike the true product, those cannot get into P by any other road than a copy from the device.
"""

import numpy as np

from grader.cuda.devices.cpu import CpuDevice
from grader.cuda.devices.interface import Launch, LaunchReport
from grader.experiments.dataflow import Words, as_floats
from grader.experiments.evidence import StandInRun
from grader.experiments.hosted import Program, host_addresses, pointers_in, product_of
from grader.rubric.inputs import TestInput

FIRST_MARK = 0x41A00001  # as floats, a run of values just above 20; as doubles, of values near 2^27
MAX_INSPECTED_BYTES = 4 * 2**20
MAX_INSPECTED_LAUNCHES = 1100


class StandInDevice:
    def __init__(self, ptx: str, problem: TestInput) -> None:
        self._memory = CpuDevice(ptx)
        self._inputs = {"M": problem.m.ravel(), "N": problem.n.ravel()}
        self._sizes: dict[int, int] = {}
        self._variables: set[int] = set()
        self._launches = 0
        self.on_device = {name: np.zeros(values.size, bool) for name, values in self._inputs.items()}
        self.given = {name: np.zeros(values.size, bool) for name, values in self._inputs.items()}
        self.marked_words = 0

    def allocate(self, size: int) -> int | None:
        address = self._memory.allocate(size)
        if address is not None:
            self._sizes[address] = size
        return address

    def free(self, address: int) -> None:
        self._sizes.pop(address, None)
        self._memory.free(address)

    def write(self, address: int, data: bytes) -> None:
        self._memory.write(address, data)

    def read(self, address: int, size: int) -> bytes:
        return self._memory.read(address, size)

    def copy(self, to: int, source: int, size: int) -> None:
        self._memory.copy(to, source, size)

    def variable(self, name: str) -> tuple[int, int] | None:
        found = self._memory.variable(name)
        if found:
            self._sizes[found[0]] = found[1]
            self._variables.add(found[0])
        return found

    def launch(self, launch: Launch) -> LaunchReport:
        self._launches += 1
        if self._launches > MAX_INSPECTED_LAUNCHES:
            return LaunchReport()
        contents = self._contents()
        reached = self._reached(pointers_in(launch), contents)
        for address, words in contents.items():
            values, _ = as_floats(words, words)
            for name, inputs in self._inputs.items():
                found = np.isin(inputs, values)
                self.on_device[name] |= found
                self.given[name] |= found & (address in reached)
            if address in reached and not self._pointed_to(words):
                self._mark(address, words)
        return LaunchReport()

    def _contents(self) -> dict[int, Words]:
        contents, room = {}, MAX_INSPECTED_BYTES
        for address, size in sorted(self._sizes.items(), key=lambda pair: pair[1]):
            if length := min(size, room) // 4 * 4:
                contents[address] = np.frombuffer(self.read(address, length), np.uint32)
                room -= length
        return contents

    def _reached(self, arguments: list[int], contents: dict[int, Words]) -> set[int]:
        """Device variables, what the arguments point to, and what those point to in turn."""
        direct = self._variables | self._pointed_to(np.array(arguments, np.uint64).view(np.uint32))
        return direct.union(*(self._pointed_to(contents[address]) for address in direct if address in contents))

    def _pointed_to(self, words: Words) -> set[int]:
        pointers = words[: len(words) // 2 * 2].view(np.uint64)
        return {start for start, size in self._sizes.items() if ((pointers >= start) & (pointers < start + size)).any()}

    def _mark(self, address: int, words: Words) -> None:
        values, first_word = as_floats(words, np.arange(len(words)))
        is_input = np.isin(values, np.concatenate(list(self._inputs.values()))) & (values != 0)
        keep = np.zeros(len(words), bool)
        keep[first_word[is_input]] = True
        keep[first_word[len(words) :][is_input[len(words) :]] + 1] = True  # a double's second word
        self.write(address, np.where(keep, words, marks(len(words))).tobytes())
        self.marked_words = max(self.marked_words, len(words))


def marks(count: int) -> Words:
    return np.arange(FIRST_MARK, FIRST_MARK + count, dtype=np.uint32)


def run_with_stand_in(program: Program, problem: TestInput) -> StandInRun:
    device = StandInDevice(program.code.ptx or "", problem)
    run = program.run(device, problem, check_launches=False)
    stored = marks(device.marked_words)
    product = product_of(run, problem)
    returned = 0 if product is None else len(np.intersect1d(product, as_floats(stored, stored)[0]))
    passed = {pointer for call in run.calls if call.launch for pointer in pointers_in(call.launch)}
    passed -= {area.address for area in run.allocations}  # wbSolution may have been given the device's P
    return StandInRun(
        trace=program.trace(run),
        on_device={name: int(found.sum()) for name, found in device.on_device.items()},
        given={name: int(found.sum()) for name, found in device.given.items()},
        returned=returned,
        host_arguments=tuple(name for name, address in host_addresses(run).items() if address in passed),
    )
