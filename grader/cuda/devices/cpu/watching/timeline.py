"""Builds the timeline of a recorded launch. `executing/instructions/recording.py` tells it what the threads do."""

from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.cpu.decoding.source_map import HeldScalar, SourceMap
from grader.cuda.devices.cpu.machine.budget import LaunchStopped
from grader.cuda.devices.cpu.machine.memory import Region
from grader.cuda.devices.cpu.machine.values import Mask, Value
from grader.cuda.devices.cpu.operations.formats import decoded
from grader.cuda.devices.interface import Fault, LaunchReport
from grader.cuda.devices.timeline import (
    Assignment,
    LaunchTimeline,
    MemoryAccess,
    Step,
    Threads,
    TimelineArray,
    TimelineScope,
    TimelineVariable,
)
from grader.cuda.ptx.module import source_name
from grader.records import Place

MOST_VALUES = 3_000_000


class CodePoint(NamedTuple):
    """The scopes and loops that a statement is in, those of its callers included."""

    scopes: tuple[int, ...] = ()
    loops: tuple[int, ...] = ()


class _FrameNumbers(NamedTuple):
    """The timeline's numbers for what belongs to one function, at one depth of calls."""

    first_scope: int
    first_loop: int
    variables: dict[tuple[int, str], int]  # by the variable's number in the function, and the part of it


class TimelineRecorder:
    """Cuts a launch into steps, and files each assignment and access under the step that made it."""

    def __init__(self, most_steps: int) -> None:
        self.maps: dict[str, SourceMap] = {}  # of each function that may run
        self._most_steps = most_steps
        self._steps: list[Step] = []
        self._scopes: list[TimelineScope] = []
        self._variables: list[TimelineVariable] = []
        self._loops: list[Place] = []
        self._arrays: dict[int, TimelineArray] = {}
        self._frames: dict[tuple[str, int], _FrameNumbers] = {}
        self._position: object = None  # of the step that is open
        self._turn: tuple[int, Threads] | None = None  # that the next step starts
        self._ended: Threads = np.zeros(0, np.int64)
        self._values = 0
        self._cut_at: Literal["steps", "values"] | None = None

    def point(self, function: str, depth: int, scopes: tuple[int, ...], loops: tuple[int, ...]) -> CodePoint:
        """Returns a function's own scopes and loops by the timeline's numbers."""
        frame = self._frame(function, depth)
        return CodePoint(tuple(frame.first_scope + n for n in scopes), tuple(frame.first_loop + n for n in loops))

    def start_turn(self, function: str, depth: int, loop: int, threads: Threads) -> None:
        """Ends the open step, since these threads start a turn of a loop."""
        self._turn, self._position = (self._frame(function, depth).first_loop + loop, threads), None

    def reach(self, place: Place | None, calls: object, point: CodePoint, threads: Threads, products: int) -> None:
        """Notes that these threads run a statement. It joins the open step if that has the same line and calls."""
        if self._position != (place, calls):
            self._stop_if_full()
            self._steps.append(Step(place, threads, point.loops, products, turn=self._turn))
            self._position, self._turn = (place, calls), None
        step = self._steps[-1]
        step.scopes |= dict.fromkeys(point.scopes)
        if threads is not step.threads and not np.isin(threads, step.threads).all():
            step.threads = np.union1d(step.threads, threads)

    def wait(self, place: Place | None, point: CodePoint, threads: Threads, products: int) -> None:
        """Makes a step of these threads' arrival at a barrier."""
        self.reach(place, "barrier", point, threads, products)
        self._steps[-1].is_barrier, self._position = True, None

    def leave(self, threads: Threads) -> None:
        """Notes that these threads have ended."""
        self._ended = np.union1d(self._ended, threads)

    def assign(self, function: str, depth: int, held: HeldScalar, threads: Threads, values: Value, unset: Mask) -> None:
        """Notes the values that these threads give to a scalar."""
        variable = self._frame(function, depth).variables[held.variable, held.scalar.part]
        values = decoded(values, held.scalar.format) if held.scalar.format else values
        self._step(threads).assignments.append(Assignment(variable, threads, values, unset))
        self._values += len(values)

    def access(self, region: Region, access: MemoryAccess) -> None:
        """Notes an access to global, constant or shared memory."""
        if region.address not in self._arrays and region.space not in ("local", "param"):
            strides = {stride for each in self.maps.values() for stride in each.strides.get(region.name, ())}
            self._arrays[region.address] = TimelineArray(
                region.address, region.space, region.size, source_name(region.name), tuple(sorted(strides)[::-1])
            )
        self._step(access.threads).accesses.append(access)
        self._values += 2 * len(access.threads)

    def finish(self, report: LaunchReport, origin_unit: int) -> LaunchTimeline:
        """Returns all that was recorded."""
        report = replace(report, fault=None) if self._cut_at else report
        lists = self._steps, self._scopes, self._variables, self._loops
        return LaunchTimeline(*lists, self._arrays, self._ended, origin_unit, report, self._cut_at)

    def _step(self, threads: Threads) -> Step:
        if not self._steps:  # code with no lines at all
            self.reach(None, None, CodePoint(), threads, 0)
        self._stop_if_full(new_steps=0)
        return self._steps[-1]

    def _stop_if_full(self, new_steps: int = 1) -> None:
        if len(self._steps) + new_steps > self._most_steps or self._values > MOST_VALUES:
            self._cut_at = "values" if self._values > MOST_VALUES else "steps"
            raise LaunchStopped(Fault("unsupported"))

    def _frame(self, function: str, depth: int) -> _FrameNumbers:
        if (function, depth) not in self._frames:
            source, first = self.maps[function].source, len(self._scopes)
            frame = self._frames[function, depth] = _FrameNumbers(first, len(self._loops), {})
            self._scopes += [TimelineScope(scope.function, first + scope.frame) for scope in source.scopes]
            self._loops += [loop.place for loop in self.maps[function].loops]
            for number, (name, scope, line, scalars, _, known) in enumerate(source.variables):
                for scalar in scalars:
                    frame.variables[number, scalar.part] = len(self._variables)
                    self._variables.append(TimelineVariable(name, scalar.part, scalar.kind, first + scope, line, known))
        return self._frames[function, depth]
