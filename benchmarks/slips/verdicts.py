"""Grades one case, and asks a real GPU whether it is wrong."""

import os
from collections.abc import Mapping
from functools import cache
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from benchmarks.slips.maker import Case, Solution, uploaded
from grader import load_rubric
from grader.cuda.devices import open_device
from grader.experiments.entries import SubmissionRunner
from grader.experiments.opening import open_runner
from grader.experiments.plan import gather_evidence
from grader.grading import Evidence, judge
from grader.intake import Submission
from grader.records import Shape
from grader.repair.edits import unified_diff
from grader.repair.locate import locate_fault
from grader.repair.recording import RecordingDevice
from grader.result import DeviceUsed, Finding
from grader.rubric.schema import Rubric
from grader.sandbox import usage

# None is a shape of the rubrics', so that the GPU can find what they miss. mp1.1 has its size compiled in.
GPU_SHAPES: tuple[Shape, ...] = ((50, 81, 23), (96, 17, 130), (129, 48, 47), (48, 48, 48))
GpuVerdict = Literal["wrong", "right", "not launched"]


class Verdict(Struct, frozen=True):
    """What became of one case."""

    case: Case
    compiles: bool
    loses_points: bool
    on_gpu: GpuVerdict
    findings: tuple[Finding, ...]
    findings_without_search: tuple[Finding, ...]
    search_seconds: float
    edit: str  # that the search found, as a diff

    @property
    def is_wrong(self) -> bool:
        """Whether the GPU gave a wrong product or, if it was not asked, the case loses points."""
        return self.compiles and (self.loses_points if self.on_gpu == "not launched" else self.on_gpu == "wrong")


@cache
def code_rubric(name: str) -> Rubric:
    """Returns a built-in rubric without its written questions."""
    return replace(load_rubric(name), questions={})


def starter_of(solution: Solution) -> Mapping[str, str]:
    """Returns the files that a solution is put into."""
    code = code_rubric(solution.rubric).code
    assert code
    return code.starter


def check_solution(solution: Solution) -> None:
    """Raises an error unless a solution earns full marks as it stands."""
    rubric = code_rubric(solution.rubric)
    assert rubric.code
    sources = uploaded(solution.text, rubric.code.starter)
    with open_runner(sources, rubric.code, {}) as runner:
        result = judge(_evidence(runner), rubric)
    if result.score != result.max_score:
        raise RuntimeError(f"{solution.name} is not right: {[each.message for each in result.findings]}")


def verdict_on(case: Case, on_gpu: bool = False, searches: bool = True) -> Verdict:
    """Grades a case as `examine` does, but times the search apart."""
    rubric = code_rubric(case.rubric)
    assert rubric.code
    with open_runner(case.files, rubric.code, {}) as runner:
        evidence = _evidence(runner)
        plain = judge(evidence, rubric)
        compiles = all(each.code != "compile-error" for each in plain.findings)
        before, code = _cpu_seconds(), evidence.code[""]
        repair = locate_fault(runner, code, may_search=True).repair if code and compiles and searches else None
        seconds = _cpu_seconds() - before
        gpu = _ask_gpu(runner) if on_gpu and compiles else "not launched"
    result = judge(replace(evidence, repairs={"": repair}), rubric) if repair else plain
    assert result.score == plain.score, "the search changed a score"
    return Verdict(
        case=case,
        compiles=compiles,
        loses_points=result.score != result.max_score,
        on_gpu=gpu,
        findings=result.findings,
        findings_without_search=plain.findings,
        search_seconds=round(seconds, 2),
        edit=unified_diff(case.files, case.files | repair.edited_files) if repair else "",
    )


def _evidence(runner: SubmissionRunner) -> Evidence:
    submission = Submission("slip", "", dict(runner.sources))
    return Evidence(
        submission=submission, device=DeviceUsed("cpu", ""), code={"": gather_evidence(runner, "cpu", with_speed=False)}
    )


def _ask_gpu(runner: SubmissionRunner) -> GpuVerdict:
    """Runs each shape on the GPU, but only once the CPU device has seen its kernels end with every barrier met."""
    for shape in (runner.shape,) if runner.code.size_macro else GPU_SHAPES:
        test_input, host, kernels = runner.probe(shape), runner.builds.host(shape), runner.builds.device(shape)
        with open_device("cpu", kernels.ptx or "") as cpu:
            runner.run_built(host, kernels, rehearsal := RecordingDevice(cpu), test_input)
        hazards = [hazard for report in rehearsal.reports for hazard in report.hazards]
        may_hang = any(each.kind == "divergent-barrier" for each in hazards)
        if may_hang or any(report.fault for report in rehearsal.reports):
            return "not launched"
        with open_device("gpu", kernels.ptx or "") as gpu:
            product, trace = runner.run_built(host, kernels, on_gpu := RecordingDevice(gpu), test_input)
        has_stopped = any(report.fault for report in on_gpu.reports) or (trace is not None and not trace.finished)
        exact = test_input.m @ test_input.n
        tolerance = 1e-4 * np.abs(exact).max()
        if (
            has_stopped
            or product is None
            or product.shape != exact.shape
            or not np.allclose(product, exact, 0, tolerance)
        ):
            return "wrong"
    return "right"


def _cpu_seconds() -> float:
    """Returns the CPU time of this process and of all that it has started, the compilers included."""
    return usage.of_processes(os.getpid()).cpu_seconds
