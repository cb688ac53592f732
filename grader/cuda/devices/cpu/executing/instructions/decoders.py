"""The table of instructions: which function decodes each opcode."""

from collections.abc import Callable

from grader.cuda.devices.cpu.decoding.work import Arithmetic
from grader.cuda.devices.cpu.executing.group import ThreadGroup
from grader.cuda.devices.cpu.executing.instructions import arithmetic, asynchronous, tensor, transfers, warps
from grader.cuda.devices.cpu.executing.instructions.common import Action, Instruction, do_nothing
from grader.cuda.devices.cpu.executing.instructions.terms import terms_action
from grader.cuda.devices.cpu.executing.instructions.tracing import origin_action
from grader.cuda.devices.interface import Fault
from grader.cuda.ptx.functions import PtxFunction, Statement
from grader.cuda.ptx.module import PtxError, reading_ptx


def _faulting(fault: Fault) -> Instruction:
    def run(group: ThreadGroup) -> None:
        raise group.stop(fault)

    return Instruction(run, do_nothing)


def _trap(statement: Statement, _: PtxFunction) -> Instruction:
    return _faulting(Fault("trap", statement.place))


def _without_effect(_: Statement, __: PtxFunction) -> Instruction:
    return Instruction(do_nothing, do_nothing)


# By the opcode's first part. Whatever is not here is looked up in operations/.
_DECODERS: dict[str, Callable[[Statement, PtxFunction], Instruction]] = {
    "mov": arithmetic.move,
    "selp": arithmetic.select,
    "clear": arithmetic.clear_bit_field,
    "cvta": arithmetic.convert_address,
    "isspacep": arithmetic.is_in_space,
    **dict.fromkeys(("addc", "subc", "madc"), arithmetic.with_carry),
    **dict.fromkeys(("ld", "ldu"), transfers.load),
    "st": transfers.store,
    **dict.fromkeys(("atom", "red"), transfers.atomic),
    **dict.fromkeys(("membar", "fence"), transfers.fence),
    "bar": warps.warp_barrier,  # a block's barrier ends a basic block, and is the scheduler's
    "activemask": warps.active_mask,
    "shfl": warps.shuffle,
    "vote": warps.vote,
    "match": warps.match,
    "redux": warps.reduce,
    **dict.fromkeys(("mma", "wmma"), tensor.multiply),
    "aligned": transfers.require_alignment,
    "cp": asynchronous.copy_control,
    "mbarrier": asynchronous.mbarrier,
    **dict.fromkeys(("trap", "brkpt"), _trap),
    **dict.fromkeys(("nanosleep", "prefetch", "prefetchu", "pmevent"), _without_effect),
}


def decode(statement: Statement, function: PtxFunction) -> Instruction:
    """Returns the instruction for a statement. One that we do not know stops the launch, if it is ever reached."""
    parts = statement.opcode.split(".")
    decoder = arithmetic.with_carry if "cc" in parts else _DECODERS.get(parts[0], arithmetic.compute)
    try:
        with reading_ptx():
            return decoder(statement, function)
    except PtxError:
        return _faulting(Fault("unsupported", statement.place, detail=statement.opcode))


def tracing_actions(statement: Statement, counted: Arithmetic) -> list[Action]:
    """Returns what a traced launch does just before the statement."""
    try:
        with reading_ptx():
            if counted.tensor_multiplies:
                return [tensor.trace_action(statement)]
            return [origin_action(statement, counted), terms_action(statement)]
    except PtxError:
        return []  # `decode` has not understood it either
