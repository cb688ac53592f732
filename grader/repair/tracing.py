"""Traces one wrong cell of P: the elements of M and N that its thread multiplied, under the student's own launch."""

from math import prod

from msgspec.structs import replace

from grader.cuda.devices import open_device
from grader.cuda.devices.interface import Factor, Launch, LaunchReport
from grader.experiments.entries import SubmissionRunner
from grader.experiments.products.compare import telling_cell
from grader.records import Shape
from grader.repair.clues import Clues
from grader.repair.trials import Trials
from grader.result import MatrixElement, TracedCell
from grader.rubric.matrices import element_at

_SHAPES_TRIED = 4
_MOST_PRODUCTS = 512


def trace_wrong_cell(runner: SubmissionRunner, clues: Clues) -> TracedCell | None:
    """Returns the first wrong cell at the smallest shape that has one, or None if no thread stored a wrong value."""
    shapes = sorted(clues.failing, key=lambda shape: (min(shape) == 1, prod(shape)))
    if runner.code.size_macro:  # any other size would need a build
        shapes = list(clues.failing[:1])
    trials = Trials(runner)
    return next(filter(None, (_trace(trials, shape) for shape in shapes[:_SHAPES_TRIED])), None)


def _trace(trials: Trials, shape: Shape) -> TracedCell | None:
    runner, recording = trials.runner, trials.recording(shape)
    if not recording.reports or any(report.fault for report in recording.reports):
        return None
    (rows, _, cols), p_format, last = shape, runner.spec.p, recording.launches[-1]
    size, indices = p_format.dtype.itemsize, p_format.indices(rows, cols)
    stored = [area for area in recording.reports[-1].touched if (area.unit_writers >= 0).any()]
    if len(stored) != 1 or recording.allocations.get(stored[0].address) != p_format.byte_count(rows, cols):
        return None  # we cannot be sure where P is
    area = stored[0]
    writers = area.writers_by_element(size)[indices]
    output = p_format.decode(area.after.tobytes()[: p_format.byte_count(rows, cols)], rows, cols)
    wrong = trials.wrong_cells(output, shape) & (writers >= 0)
    if not wrong.any():
        return None
    row, column = telling_cell(wrong)
    thread = int(writers[row, column])
    with open_device("cpu", runner.builds.device(shape).ptx or "") as device:

        def launch(recorded: Launch) -> LaunchReport:
            return device.launch(replace(recorded, trace_thread=thread) if recorded is last else recorded)

        trace = recording.replay(device, launch)[-1].trace
    stores = (
        [s for s in trace.stores if (s.address, s.offset) == (area.address, size * indices[row, column])]
        if trace
        else []
    )
    if not trace or trace.truncated or not stores or len(stores[-1].terms) > _MOST_PRODUCTS:
        return None
    inputs = recording.inputs_sent(runner.probe(shape))
    if set(inputs.values()) != {"M", "N"}:
        return None

    def element(factor: Factor) -> MatrixElement | None:
        name = inputs.get(factor.address or 0)
        return None if name is None or factor.offset is None else element_at(name, factor.offset, shape, runner.spec)

    multiplied = [trace.multiplications[term] for term in stores[-1].terms]
    products = [(element(each.left), element(each.right)) for each in multiplied]
    who = last.thread(thread)
    return TracedCell(
        shape,
        row,
        column,
        thread=who.index,
        block=who.block,
        products=tuple(pair for pair in products if any(pair)),  # the zeros that pad a tile are no products
    )
