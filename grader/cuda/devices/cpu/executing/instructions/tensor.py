"""mma and wmma.mma, in which a warp multiplies two small matrices that are spread over its lanes' registers.

Values, taints and origins all go the same way: gather the lanes' fragments into a matrix for each warp, work on the
matrices, and deal the result out to the lanes again. Loading and storing fragments is in `decoding/lowering.py`.
"""

from collections.abc import Callable

import numpy as np

from grader.cuda.devices.cpu.decoding.fragments import ELEMENT_BYTES, Fragment, TensorProduct, tensor_product
from grader.cuda.devices.cpu.executing.group import ThreadGroup
from grader.cuda.devices.cpu.executing.instructions.common import Action, Instruction, reader, set_taint, taint_at_use
from grader.cuda.devices.cpu.machine.budget import LANES_PER_STEP
from grader.cuda.devices.cpu.machine.lanes import WARP, Lanes
from grader.cuda.devices.cpu.machine.values import Integers, Value
from grader.cuda.devices.cpu.operations import DTYPES, tensor_cores
from grader.cuda.devices.cpu.watching.provenance import MIXED, NO_ORIGIN, NO_ORIGINS, of_element, side_by_side
from grader.cuda.devices.cpu.watching.thread_trace import ThreadRecorder
from grader.cuda.devices.cpu.watching.unset_values import as_computed
from grader.cuda.ptx.functions import PtxFunction, Statement
from grader.cuda.ptx.module import PtxError
from grader.cuda.ptx.operands import members

_STEPS_A_PRODUCT = 3  # for each lane's share, about what a fused multiply-add costs
_PRODUCTS_AT_ONCE = 1 << 17  # so that the work stays in the processor's cache


class _MatrixOperand:
    """The registers that hold one of the four matrices."""

    def __init__(self, fragment: Fragment, operand: str) -> None:
        self.fragment, self.names = fragment, members(operand)[: fragment.registers]
        if len(self.names) < fragment.registers:
            raise PtxError(operand)
        self._reads = [reader(name, "b64" if fragment.type == "f64" else "b32") for name in self.names]
        self.cells = fragment.cells()
        self._holders = self.cells.ravel().argsort()

    def gather(self, lanes: Lanes, columns: list[Value]) -> Value:
        """Returns a matrix for each warp, given each element of the fragment for all threads. Absent lanes give 0."""
        held = np.zeros((len(lanes.distinct_warps) * WARP, len(columns)), columns[0].dtype)
        slots = _slots(lanes)
        for number, column in enumerate(columns):
            held[slots, number] = column
        matrices = held.reshape(-1, self.cells.size).take(self._holders, axis=1)
        return matrices.reshape(-1, self.fragment.height, self.fragment.width)

    def deal(self, lanes: Lanes, matrices: Value) -> Value:
        """Returns each thread's fragment of its warp's matrix, a row a thread."""
        held = matrices.reshape(len(matrices), -1).take(self.cells, axis=1)
        return held.reshape(-1, self.cells.shape[1])[_slots(lanes)]

    def bits(self, group: ThreadGroup) -> Value:
        """Returns the matrices as the registers hold them."""
        dtype, count = DTYPES[self.fragment.type], self.fragment.per_register
        registers = [np.ascontiguousarray(read(group.registers)).view(dtype).reshape(-1, count) for read in self._reads]
        return self.gather(group.lanes, [column for register in registers for column in register.T])

    def values(self, group: ThreadGroup) -> Value:
        """Returns the matrices' numbers."""
        return tensor_cores.numbers(self.bits(group), self.fragment.type)

    def each_element(self, lanes: Lanes, describe: Callable[[str, int], Value]) -> Value:
        """Returns matrices of what `describe` says of each register's first, second or later element."""
        places = range(self.fragment.per_register)
        return self.gather(lanes, [describe(name, place) for name in self.names for place in places])


def _slots(lanes: Lanes) -> Integers | slice:
    """Returns where each thread would be in the group if all its warps were whole."""
    if lanes.has_whole_warps:
        return slice(None)
    slots: Integers = np.searchsorted(lanes.distinct_warps, lanes.warps) * WARP + lanes.in_warp
    return slots


def _operands(statement: Statement) -> tuple[TensorProduct, list[_MatrixOperand]]:
    product = tensor_product(statement.opcode)
    if product is None:
        raise PtxError(statement.opcode)
    fragments = (product.d, product.a, product.b, product.c)
    return product, [_MatrixOperand(*each) for each in zip(fragments, statement.operands, strict=True)]


def _multiplied(a: Value, b: Value, c: Value, product: TensorProduct) -> Value:
    """Returns D for a stack of matrices."""
    left = tensor_cores.factors(a.transpose(2, 0, 1)[..., None].copy(), product.a.type)
    right = tensor_cores.factors(b.transpose(1, 0, 2)[:, :, None].copy(), product.b.type)
    step, results = max(_PRODUCTS_AT_ONCE // int(np.prod(product.shape)), 1), []
    for at in (slice(first, first + step) for first in range(0, len(c), step)):
        rows, columns = ([each[:, at] for each in side] for side in (left, right))
        results.append(tensor_cores.multiply_add(rows, columns, c[at], product))
    return np.concatenate(results)


def multiply(statement: Statement, _: PtxFunction) -> Instruction:
    """Decodes mma and wmma.mma."""
    product, (d, a, b, c) = _operands(statement)
    each_lane = int(np.prod(product.shape)) // WARP

    def run(group: ThreadGroup) -> None:
        group.batch.budget.spend(_STEPS_A_PRODUCT * each_lane * group.lanes.count // LANES_PER_STEP)
        result = _multiplied(a.bits(group), b.bits(group), c.values(group), product)
        registers = np.ascontiguousarray(d.deal(group.lanes, result)).view(f"u{max(result.itemsize, 4)}")
        group.registers.update(zip(d.names, np.ascontiguousarray(registers.T), strict=True))

    def spread(group: ThreadGroup) -> None:
        """An element of D is unset if C's is, or any in its row of A or its column of B."""
        taints = {name: taint_at_use(group, name, statement) for name in (*a.names, *b.names, *c.names)}
        rows, columns, own = (each.each_element(group.lanes, lambda name, _: taints[name]) for each in (a, b, c))
        result = np.maximum(np.maximum(rows.max(axis=2, keepdims=True), columns.max(axis=1, keepdims=True)), own)
        dealt = as_computed(d.deal(group.lanes, result))
        for number, name in enumerate(d.names):
            set_taint(group, name, dealt[:, number * d.fragment.per_register])

    return Instruction(run, spread, 100)


def trace_action(statement: Statement) -> Action:
    """Returns what a traced launch does before the product: it counts the multiplications, as `tracing.py` would."""
    _, (d, a, b, c) = _operands(statement)

    def run(group: ThreadGroup) -> None:
        tracker, recorder = group.batch.state.provenance, group.batch.state.recorder
        assert tracker
        left, right = _origins(group, a, tracker.unit), _origins(group, b, tracker.unit)
        in_column, in_row = (left > NO_ORIGIN).sum(axis=1), (right > NO_ORIGIN).sum(axis=2)
        tracker.products += int((in_column * in_row).sum())
        if recorder and (position := recorder.position_in(group.lanes)) is not None:
            _record(group, statement, recorder, position, (d, a, b, c), (left, right))
        origin = np.full(1, MIXED if in_column.any() or in_row.any() or c.names[0] in group.origins else NO_ORIGIN)
        group.origins.update(dict.fromkeys(d.names, side_by_side([origin] * max(4 // tracker.unit, 1))))

    return run


def _origins(group: ThreadGroup, operand: _MatrixOperand, unit: int) -> Integers:
    units = ELEMENT_BYTES[operand.fragment.type] // unit

    def origin(name: str, place: int) -> Integers:
        return of_element(group.origins.get(name, NO_ORIGINS), place * units, units)

    return operand.each_element(group.lanes, origin)


def _record(
    group: ThreadGroup,
    statement: Statement,
    recorder: ThreadRecorder,
    position: int,
    operands: tuple[_MatrixOperand, ...],
    origins: tuple[Integers, Integers],
) -> None:
    """Lists, as the traced thread's own, the multiplications that go into the elements of D that it holds."""
    (d, a, b, c), lanes, depth = operands, group.lanes, len(group.callers)
    warp = int(np.searchsorted(lanes.distinct_warps, lanes.warps[position]))
    describe = np.frompyfunc(recorder.factor, 2, 1)
    left, right = (
        describe(held[warp], each.values(group)[warp].astype(float)) for held, each in zip(origins, (a, b), strict=True)
    )
    terms = dict.fromkeys(d.names, 0)
    for element, cell in enumerate(d.cells[lanes.in_warp[position]].tolist()):
        row, column = divmod(cell, d.fragment.width)
        name, addend = (each.names[element // each.fragment.per_register] for each in (d, c))
        terms[name] |= recorder.terms.get((depth, addend), 0)
        for factors in zip(left[row], right[:, column], strict=True):
            terms[name] |= recorder.add_multiplication(statement.place, *factors)
    recorder.terms.update({(depth, name): made_from for name, made_from in terms.items()})
