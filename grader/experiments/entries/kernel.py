"""The way in for `entry: kernel`: there is no host code, and we launch the kernel as the rubric declares."""

import struct
from contextlib import suppress
from functools import cached_property

from grader.cuda.compiler.artefacts import DeviceSide, Kernel
from grader.cuda.devices import open_device
from grader.cuda.runtime.run import run_host
from grader.cuda.runtime.trace import CallFunction
from grader.experiments.entries.launching import LaunchingRunner
from grader.experiments.evidence import Geometry, KernelRun, SkipReason
from grader.experiments.launching.binding import Binding, declared_binding
from grader.experiments.launching.geometry import covering_grid
from grader.experiments.options import PLAIN, RunOptions
from grader.records import Shape
from grader.rubric.formulas import value_of
from grader.rubric.inputs import TestInput
from grader.rubric.signature import KernelLaunch

_GRID_AND_BLOCK = struct.Struct("<6I")


class KernelRunner(LaunchingRunner):
    """Launches a bare kernel. The standard launch is the only run there is."""

    has_host_code = False

    @property
    def declared(self) -> KernelLaunch:
        """The rubric's `launch`."""
        assert self.code.launch, "a rubric with `entry: kernel` does not load without it"
        return self.code.launch

    def run_program(self, test_input: TestInput, options: RunOptions = PLAIN) -> SkipReason:
        """Makes no run, since there is no host code."""
        return "no-host-code"

    def launch(
        self, test_input: TestInput, binding: Binding, geometry: Geometry, options: RunOptions = PLAIN
    ) -> KernelRun:
        """Launches the kernel. With no other launch to compare, a plain run needs its details only if it fails."""
        if (
            options == PLAIN
            and (quick := super().launch(test_input, binding, geometry, RunOptions(quick=True))).flawless
        ):
            return quick
        return super().launch(test_input, binding, geometry, options)

    def as_submitted(self, kernels: DeviceSide, shape: Shape) -> tuple[Binding, Geometry] | None:
        """Returns the one launch that the rubric declares."""
        usual, geometries = self.binding(shape, None), self.standard_geometries(shape, None)
        same = [] if isinstance(usual, str) else [each for each in kernels.kernels if each.name == usual.kernel.name]
        binding = self.bind(same[0]) if same else None
        return (binding, geometries[0]) if binding and geometries else None

    def standard_geometries(self, shape: Shape, known: Geometry | None) -> list[Geometry]:
        """Returns the one launch that the rubric declares, or none if the student's own settings do not give one."""
        rows, _, cols = shape
        sides = (*self.declared.block, *(self.declared.covers or self.declared.block))
        x, y, *covers = (int(self._numbers.get(side, 0)) if isinstance(side, str) else side for side in sides)
        if min(x, y, *covers) < 1:
            return []
        width, height = {"cols": (cols, rows), "rows": (rows, cols), "cells": (rows * cols, 1)}[self.declared.x]
        geometry = Geometry(covering_grid(width, height, covers), (x, y, 1), self.declared.shared_bytes)
        return self._as_the_student_sets_it(geometry, shape) if self.declared.grid_function else [geometry]

    def bind(self, kernel: Kernel) -> Binding | None:
        """Returns the binding that the rubric declares, if the kernel's parameters fit it."""
        return declared_binding(kernel, self.declared.parameters, self.struct_fields, self.spec, self._numbers)

    def _as_the_student_sets_it(self, geometry: Geometry, shape: Shape) -> list[Geometry]:
        """Calls the student's function that sets the grid and block. Returns no geometry if it does not return."""
        host = self.builds.host(shape)
        if host.library is None:
            return []
        self.builds.time_limit.check()
        job = CallFunction((_GRID_AND_BLOCK.pack(*geometry.grid, *geometry.block),), shape, output=0)
        with open_device("cpu", "") as device:
            run = run_host(host, self.builds.device(shape), device, job)
        if run.ending.kind != "returned" or run.result is None:
            return []
        sides = _GRID_AND_BLOCK.unpack(run.result)
        return [Geometry(sides[:3], sides[3:], geometry.shared_bytes)]

    @cached_property
    def _numbers(self) -> dict[str, float]:
        """The defines that are numbers, or arithmetic on numbers."""
        numbers = {}
        for name, text in self.defines.items():
            with suppress(ValueError):
                if isinstance(value := value_of(text, {}), float):
                    numbers[name] = value
        return numbers
