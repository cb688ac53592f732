"""Rewrites the instructions that move whole tiles or copy asynchronously as plain loads, stores and shuffles.

Bounds, races, unset values, traffic and tracing then work for them as for any other access. The rewritten code uses
three opcodes of our own:

- `bar.warp.sync.whole` is `__syncwarp` for an instruction that all 32 lanes must run together;
- `aligned` stops the launch unless its operand is a multiple of 16;
- `st.deferred` is a store that is not finished until the thread has waited for it.
"""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from grader.cuda.devices.cpu.decoding.control_flow import SKIP, negated
from grader.cuda.devices.cpu.decoding.fragments import ELEMENT_BYTES, Fragment, Role, fragment, shape_in
from grader.cuda.ptx.functions import PtxFunction, Statement, parse_statement
from grader.cuda.ptx.module import PtxError, reading_ptx
from grader.cuda.ptx.operands import is_literal, literal_bits, members, parse_address

_WHOLE_WARP = "bar.warp.sync.whole -1"
# The widths of the scratch registers, by the start of their names. No compiler writes a name with a "#".
_SCRATCH = {"%#p": 1, "%#h": 2, "%#r": 4, "%#d": 8}


def lowered(function: PtxFunction) -> PtxFunction:
    """Returns the function with those instructions rewritten. A form that we do not know is left as it is."""
    if not any(each.opcode.startswith(tuple(_RULES)) for each in function.statements):
        return function
    statements: list[Statement] = []
    for number, statement in enumerate(function.statements):
        simpler = _simpler(statement, function)
        if simpler and statement.guard:
            label = f"#lowered{number}"
            skip = Statement(SKIP, (label,), statement.place, negated(statement.guard))
            simpler = [skip, *simpler, Statement(":", (label,))]
        statements += simpler or [statement]
    return replace(function, statements=statements, widths=function.widths | _SCRATCH)


def _simpler(statement: Statement, function: PtxFunction) -> list[Statement]:
    rule = next((rule for start, rule in _RULES.items() if statement.opcode.startswith(start)), None)
    try:
        with reading_ptx():
            lines = rule(statement, function) if rule else ()
            return [parse_statement(line, statement.place, statement.has_line) for line in lines]
    except PtxError:
        return []


def _vector(names: list[str]) -> str:
    return "{" + ",".join(names) + "}"


def _lane_coordinates() -> Iterator[str]:
    """Sets %#r0 to the lane's line in a tile, and %#r1 to its place among the four lanes of that line."""
    yield "shr.u32 %#r0, %laneid, 2"
    yield "and.b32 %#r1, %laneid, 3"


def _product(statement: Statement, _: PtxFunction) -> Iterator[str]:
    yield _WHOLE_WARP
    yield f"{statement.opcode} {','.join(statement.operands)}"


def _fragment_transfer(statement: Statement, _: PtxFunction) -> Iterator[str]:
    """wmma.load and wmma.store: each lane moves the elements of its own fragment."""
    parts, is_load = statement.opcode.split("."), statement.opcode.startswith("wmma.load")
    vector, address = statement.operands[:2] if is_load else statement.operands[1::-1]
    role: Role = "a" if "a" in parts else "b" if "b" in parts else "c"
    held, registers = fragment(role, shape_in(statement.opcode), parts[-1]), members(vector)
    by_rows, size = "row" in parts, ELEMENT_BYTES[held.type]
    stride = statement.operands[2] if len(statement.operands) > 2 else str(held.width if by_rows else held.height)
    space = ".shared" if ".shared" in statement.opcode else ""
    base, offset = parse_address(address)

    yield _WHOLE_WARP
    yield f"add.u64 %#d0, {base}, {offset}"
    if space and role != "c" and size == 2:  # the GPU's assembler uses ldmatrix here
        yield from (f"mul.lo.u32 %#r0, {stride}, {size}", "aligned %#r0", "aligned %#d0")
    yield from _lane_coordinates()
    yield f"mul.lo.u32 %#r1, %#r1, {held.run}"
    major, minor = ("%#r0", "%#r1") if held.lines_are_rows == by_rows else ("%#r1", "%#r0")
    yield f"mad.lo.u32 %#r0, {major}, {stride}, {minor}"
    yield f"mad.wide.u32 %#d0, %#r0, {size}, %#d0"
    for number, register in enumerate(registers):
        if number < held.registers:
            places = _element_places(held, number, by_rows)
            yield from _register_transfer(register, places, size, stride, f"{'ld' if is_load else 'st'}{space}")
        else:
            yield f"mov.b32 {register}, {registers[number % held.registers]}"
    yield _WHOLE_WARP


def _element_places(held: Fragment, register: int, by_rows: bool) -> list[tuple[int, int]]:
    """Returns, for each element in a register of lane 0, how many strides and then elements from the start it is."""
    cells = held.cells()[0, register * held.per_register :][: held.per_register].tolist()
    places = [divmod(cell, held.width) for cell in cells]
    return places if by_rows else [(column, row) for row, column in places]


def _register_transfer(
    register: str, places: list[tuple[int, int]], size: int, stride: str, opcode: str
) -> Iterator[str]:
    """Moves one register from or to the places after %#d0: at once if they are neighbours, else one by one."""
    is_load, is_packed = opcode.startswith("ld"), places[0][0] != places[-1][0]
    pieces = [f"%#h{number}" for number in range(len(places))] if is_packed else [register]
    bits = 8 * size * len(places) // len(pieces)
    type_name = "f32" if size == 4 else f"b{bits}"
    if is_packed and not is_load:
        yield f"mov.b32 {_vector(pieces)}, {register}"
    for piece, (strides, elements) in zip(pieces, places, strict=False):
        yield f"mad.wide.u32 %#d1, {stride}, {strides * size}, %#d0"
        address = f"[%#d1+{elements * size}]"
        yield f"{opcode}.{type_name} {piece}, {address}" if is_load else f"{opcode}.{type_name} {address}, {piece}"
    if is_packed and is_load:
        yield f"mov.b32 {register}, {_vector(pieces)}"


def _load_matrix(statement: Statement, _: PtxFunction) -> Iterator[str]:
    """ldmatrix: lanes 8n to 8n + 7 give the addresses of the rows of the nth 8 x 8 tile."""
    parts = statement.opcode.split(".")
    if not {"m8n8", "b16"} <= set(parts):
        raise PtxError(statement.opcode)
    base, offset = parse_address(statement.operands[1])
    yield f"add.u32 %#r4, {base}, {offset}"  # the low half of a generic address is the shared one
    yield _WHOLE_WARP
    yield from _lane_coordinates()
    # A lane takes two neighbours from one row, or if the tile is transposed one element from each of two rows.
    transposed = "trans" in parts
    yield from ("shl.b32 %#r2, %#r1, 1", "shl.b32 %#r3, %#r0, 1") if transposed else ("shl.b32 %#r3, %#r1, 2",)
    for tile, register in enumerate(members(statement.operands[0])):
        for half in range(2 if transposed else 1):
            yield f"add.u32 %#r5, {'%#r2' if transposed else '%#r0'}, {8 * tile + half}"
            yield from ("shfl.idx.b32 %#r5, %#r4, %#r5, 31", "aligned %#r5", "add.u32 %#r5, %#r5, %#r3")
            yield f"ld.shared.b16 %#h{half}, [%#r5]" if transposed else f"ld.shared.b32 {register}, [%#r5]"
        if transposed:
            yield f"mov.b32 {register}, {{%#h0,%#h1}}"
    yield _WHOLE_WARP


def _transpose_matrix(statement: Statement, _: PtxFunction) -> Iterator[str]:
    """movmatrix: lane 4g + t takes column g of rows 2t and 2t + 1."""
    target, source = statement.operands
    yield _WHOLE_WARP
    yield from _lane_coordinates()
    yield from ("and.b32 %#r2, %#r0, 1", "setp.eq.u32 %#p0, %#r2, 0", "shr.u32 %#r0, %#r0, 1")
    yield "mad.lo.u32 %#r0, %#r1, 8, %#r0"
    for half in range(2):
        yield from (f"add.u32 %#r1, %#r0, {4 * half}", f"shfl.idx.b32 %#r2, {source}, %#r1, 31")
        yield from ("mov.b32 {%#h2,%#h3}, %#r2", f"selp.b16 %#h{half}, %#h2, %#h3, %#p0")
    yield f"mov.b32 {target}, {{%#h0,%#h1}}"


def _asynchronous_copy(statement: Statement, function: PtxFunction) -> Iterator[str]:
    """cp.async: reads the source at once. It may be told to read only the first bytes, and to fill up with zeros."""
    destination, source, size_text, *options = statement.operands
    size = literal_bits(size_text, "u32")
    if size not in (4, 8, 16):
        raise PtxError(statement.opcode)
    words = [f"%#r{number}" for number in range(size // 4)]
    shape, values = f".v{len(words)}" * (size > 4), _vector(words)
    load = f"ld.global{shape}.b32 {values}, {source}"
    wanted = options[0] if len(options) > ("cache_hint" in statement.opcode) else size_text
    if is_literal(wanted) and literal_bits(wanted, "u32") >= size:
        yield load
    else:
        yield from (f"mov.b32 {word}, 0" for word in words)
        if function.width_of(wanted) == 1:  # a predicate: "ignore the source"
            yield f"@!{wanted} {load}"
        else:
            yield from (f"setp.ge.u32 %#p0, {wanted}, {size}", f"@%#p0 {load}")
            yield from _load_first_bytes(words, source, wanted)
    yield f"st.deferred.shared{shape}.b32 {destination}, {values}"


def _load_first_bytes(words: list[str], source: str, count: str) -> Iterator[str]:
    """Loads `count` bytes, if that is less than all the words: whole words first, and then single bytes."""
    base, offset = parse_address(source)
    yield f"selp.u32 %#r4, 0, {count}, %#p0"
    for number, word in enumerate(words[:-1]):
        yield f"setp.ge.u32 %#p0, %#r4, {4 * number + 4}"
        yield f"@%#p0 ld.global.b32 {word}, [{base}+{offset + 4 * number}]"
    yield from ("shr.u32 %#r5, %#r4, 2", "and.b32 %#r4, %#r4, 3", f"mad.wide.u32 %#d0, %#r5, 4, {base}")
    for byte in range(3):
        yield from (f"mov.b16 %#h{byte}, 0", f"setp.gt.u32 %#p0, %#r4, {byte}")
        yield f"@%#p0 ld.global.u8 %#h{byte}, [%#d0+{offset + byte}]"
    yield from ("mov.b32 %#r6, {%#h0,%#h1,%#h2,0}", "setp.ne.u32 %#p1, %#r4, 0")
    for number, word in enumerate(words):
        yield from (f"setp.eq.and.u32 %#p0, %#r5, {number}, %#p1", f"selp.b32 {word}, %#r6, {word}, %#p0")


# By the start of the opcode. Each yields lines of PTX.
_RULES: dict[str, Callable[[Statement, PtxFunction], Iterator[str]]] = {
    **dict.fromkeys(("wmma.load.", "wmma.store."), _fragment_transfer),
    **dict.fromkeys(("wmma.mma.", "mma.sync."), _product),
    "ldmatrix.": _load_matrix,
    "movmatrix.": _transpose_matrix,
    **dict.fromkeys(("cp.async.ca.", "cp.async.cg."), _asynchronous_copy),
}
