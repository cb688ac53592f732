"""Decides which runs to show: those that bring out each fault, or else the one at the assignment's size."""

import re
from collections import defaultdict
from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import msgspec
from msgspec import Struct

from grader.checks.findings.compiler import build_errors, unsupported_in_build
from grader.checks.findings.hazards import hazard_groups
from grader.checks.findings.phrases import size_words
from grader.errors import UsageError
from grader.experiments.cpu_time import OutOfTime
from grader.experiments.entries import SubmissionRunner
from grader.experiments.evidence import HostTrace
from grader.experiments.opening import open_runner
from grader.experiments.options import RunOptions
from grader.intake import Submission
from grader.records import Shape
from grader.reports.step_links import StepLink
from grader.result import Finding
from grader.rubric.handout import without_hidden_inputs
from grader.rubric.key_types import MAX_SIDE
from grader.rubric.schema import Code, Rubric, shape_of
from grader.rubric.sizes import allowed_size
from grader.stepping.bad_cells import cells_to_explain
from grader.stepping.cells import Cell
from grader.stepping.faults import fault_moments
from grader.stepping.moments import FaultMoment, Moment, thread_number
from grader.stepping.replay import RecordedLaunch, record_launch
from grader.stepping.survey import Survey, survey, under_our_launch
from grader.wording import sentence

MOST_TERMS = 128**3  # rows times inner times cols
MOST_SCENES = 3  # for one graded part
_USUAL_LAUNCHES = 4  # of one run, unless its faults need more
_MOST_UNSAFE_LAUNCHES = 3
_MOST_SEARCH_STEPS = 500_000  # of the CPU device, after which no other size is tried. A tiled kernel takes a quarter.
_THIN = 4  # in a matrix with a shorter side there is little to see


class StepRequest(Struct, frozen=True):
    """What the student asks to see."""

    size: Shape | None = None
    cell: Cell | None = None
    finding: StepLink | None = None


class Scene(NamedTuple):
    """One run, with the launches of it that were recorded."""

    part: str  # the title of the graded part, if the rubric has several
    run: Survey
    launches: list[RecordedLaunch]
    kernel_names: dict[str, str]  # by the name in the PTX
    faults: list[FaultMoment]
    start: Moment  # of the cell that was asked for, or of cell 0,0


class Walkthrough(NamedTuple):
    """All that the page shows. `problems` are errors of the upload and of the build, which may leave no scenes."""

    title: str
    sources: dict[str, str]
    request: StepRequest
    scenes: list[Scene]
    problems: tuple[Finding, ...]


def read_request(size: str | None, cell: str | None, finding: str = "") -> StepRequest:
    """Reads a size and a cell as the student typed them, and a finding's link. One number is the size of a square."""
    sides, indices = _numbers(size, "size", (1, 3)), _numbers(cell, "cell", (2,))
    try:
        link = msgspec.json.decode(finding, type=StepLink) if finding else None
    except msgspec.DecodeError:
        raise UsageError(sentence("step.unreadable-finding")) from None
    shape = shape_of(sides * (3 // len(sides))) if sides else None
    return StepRequest(shape, (indices[0], indices[1]) if cell else None, link)


def _numbers(text: str | None, what: str, counts: tuple[int, ...]) -> tuple[int, ...]:
    words = [word.strip() for word in text.split(",")] if text else []
    if words and not (len(words) in counts and all(re.fullmatch("[0-9]{1,9}", word) for word in words)):
        raise UsageError(sentence(f"step.unreadable-{what}"))
    return tuple(map(int, words))


def walk_through(submission: Submission, rubric: Rubric, request: StepRequest) -> Walkthrough:
    """Runs and records the code on public inputs. Raises UsageError if there is nothing that we could show."""
    parts = without_hidden_inputs(rubric).graded_parts
    if not parts:
        raise UsageError(sentence("step.no-code", rubric=rubric.name))
    if submission.why_not_run:
        raise UsageError(sentence("step.not-run", why=submission.why_not_run))
    if request.finding and request.finding.part in parts:
        parts = {request.finding.part: parts[request.finding.part]}
    shapes = {part_id: _shapes(part.code, request) for part_id, part in parts.items()}
    scenes: list[Scene] = []
    problems: list[Finding] = []
    for part_id, part in parts.items():
        try:
            with open_runner(submission.sources, part.code, submission.defines_for(part_id)) as runner:
                problems += (unbuilt := _build_problems(runner, shapes[part_id][0]))
                title = part_id and (rubric.parts[part_id].title or part_id)
                runs = () if unbuilt else _telling_runs(runner, _named_first(runner, shapes[part_id], request.finding))
                scenes += [_scene(runner, title, run, request.cell or (0, 0)) for run in runs]
        except OutOfTime:
            raise UsageError(sentence("step.out-of-time", seconds=part.code.cpu_seconds)) from None
    if not scenes and not problems:
        raise UsageError(sentence("step.no-launch", size=request.size))
    problems = list(dict.fromkeys([*(each for each in submission.findings if each.severity == "error"), *problems]))
    return Walkthrough(rubric.title or rubric.name, submission.written_sources, request, scenes, tuple(problems))


def _shapes(code: Code, request: StepRequest) -> list[Shape]:
    """Returns the shapes to try: the one asked for, or else the rubric's own, with the easiest to read first."""
    if size := request.size:
        if min(size) < 1:
            raise UsageError(sentence("step.empty-side"))
        if max(size) > MAX_SIDE or prod(size) > MOST_TERMS:
            raise UsageError(sentence("step.too-large", side=MAX_SIDE, terms=MOST_TERMS))
        nearest = shape_of(allowed_size(max(size) if code.size_macro else size, code))
        if nearest != size:
            raise UsageError(sentence("step.not-allowed", nearest=nearest))
    others = {shape_of(each) for each in (*code.other_sizes, *(given.size for given in code.inputs.values())) if each}
    own = [shape_of(code.size), *sorted(others, key=lambda shape: (min(shape) < _THIN, max(shape), shape))]
    shapes = [size] if size else [shape for shape in dict.fromkeys(own) if prod(shape) <= MOST_TERMS]
    if not shapes:
        raise UsageError(sentence("step.too-large", side=MAX_SIDE, terms=MOST_TERMS))
    row, col = request.cell or (0, 0)
    if not (with_cell := [shape for shape in shapes if 0 <= row < shape[0] and 0 <= col < shape[2]]):
        raise UsageError(sentence("step.no-such-cell", cell=request.cell, shape=shapes[0]))
    return with_cell


def _named_first(runner: SubmissionRunner, shapes: list[Shape], link: StepLink | None) -> list[Shape]:
    """Puts first the first size that a finding names at which the code builds."""
    by_words = {size_words(shape): shape for shape in shapes}
    any_size = rf"(?<!x )(?<!\d)(?:{'|'.join(map(re.escape, by_words))})(?!\d| x)"
    named = (by_words[words] for words in re.findall(any_size, link.message if link else ""))
    first = next((shape for shape in named if not runner.builds.errors(shape)), shapes[0])
    return list(dict.fromkeys([first, *shapes]))


def _build_problems(runner: SubmissionRunner, shape: Shape) -> list[Finding]:
    host, device = runner.builds.host(shape).diagnostics, runner.builds.device(shape).diagnostics
    in_kernels = build_errors(device, "device")
    places = {(found.file, found.line) for found in in_kernels}
    on_host = (found for found in build_errors(host, "host") if (found.file, found.line) not in places)
    return [*in_kernels, *on_host, *unsupported_in_build(device + host)]


def _telling_runs(runner: SubmissionRunner, shapes: list[Shape]) -> list[Survey]:
    """Returns each run that shows a fault that those before it do not, or else the first."""
    first, telling, known = None, [], set[object]()
    for run in _surveys(runner, shapes):
        first = first or run
        if run.symptoms - known:
            telling.append(run)
            known |= run.symptoms
        if len(telling) == MOST_SCENES:
            break
    return telling or ([first] if first else [])


def _surveys(runner: SubmissionRunner, shapes: list[Shape]) -> Iterator[Survey]:
    """Yields the run at each shape, while that is quick. Our launch stands in if no kernel runs at the first."""
    first = survey(runner, shapes[0], may_use_our_launch=True)
    if isinstance(first, HostTrace) and first.launches:
        raise UsageError(sentence("step.refused", shape=shapes[0], call=first.launches[0]))
    if not isinstance(first, Survey):
        return
    yield first
    runs = [first]
    for shape in shapes[1:]:
        if runs[-1].hangs or sum(run.steps for run in runs) > _MOST_SEARCH_STEPS:
            return
        # Where the size is compiled in, a launch that does not follow it costs nothing at the other sizes.
        if runner.code.size_macro and (ours := under_our_launch(runner, shape)) and ours.flawless:
            continue
        if isinstance(run := survey(runner, shape, may_use_our_launch=not first.is_own_launch), Survey):
            yield run
            runs.append(run)


def _scene(runner: SubmissionRunner, part: str, run: Survey, cell: Cell) -> Scene:
    wanted, traced = _threads_at_fault(run), {}
    start = run.cells.owner(cell) if run.cells else (0, 0)
    wanted[start[0]].add(start[1])
    if run.cells:
        wrong, unstored = cells_to_explain(run.cells)
        for number, thread in map(run.cells.owner, filter(None, (wrong, unstored))):
            wanted[number].add(thread)
        traced = dict([run.cells.owner(wrong)] if wrong else [])
    launches = run.calls.launches
    for number, launch in enumerate(launches):
        if len(wanted) < _USUAL_LAUNCHES and all(launch != launches[other] for other in wanted):
            wanted[number] = set()
    debug = runner.builds.device(run.test_input.shape, RunOptions(debug=True))
    recorded = [record_launch(run, debug.ptx or "", n, wanted[n], traced.get(n)) for n in sorted(wanted)]
    names = {kernel.entry: kernel.name for kernel in debug.kernels}
    return Scene(part, run, recorded, names, fault_moments(run, recorded), Moment(*start, 0))


def _threads_at_fault(run: Survey) -> dict[int, set[int]]:
    """Returns the threads that the hazards and faults name, by launch. A launch with nothing new is left out."""
    wanted: dict[int, set[int]] = defaultdict(set)
    known = set[object]()
    for number, (launch, report) in enumerate(zip(run.calls.launches, run.calls.reports, strict=True)):
        hazards = [group[0] for group in hazard_groups(report.hazards) if (group[0].kind, group[0].place) not in known]
        known |= {(hazard.kind, hazard.place) for hazard in hazards}
        if report.fault or (hazards and len(wanted) < _MOST_UNSAFE_LAUNCHES):
            threads = [thread for hazard in hazards for thread in (hazard.thread, hazard.other_thread)]
            threads += [report.fault.thread] if report.fault else []
            wanted[number] |= {thread_number(thread, launch) for thread in threads if thread}
    return wanted
