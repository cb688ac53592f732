"""Writes a kernel as C++. What it cannot write, such as a call, fails any block that reaches it.

No text of the student's gets into the C++: registers are numbered, and numbers are written anew.
"""

from collections import defaultdict
from pathlib import Path
from string import Template
from types import SimpleNamespace
from typing import Any, NamedTuple, cast

import numpy as np

from grader.cuda.devices.cpu.compiled.symbolic import CppListing, CppPreamble, Symbolic, canonical_of, type_name
from grader.cuda.devices.cpu.compiled.tensor_products import OFFERED_BYTES, product_function, register_type
from grader.cuda.devices.cpu.compiled.turns import (
    EXCHANGES,
    WAITS,
    for_single_threads,
    kind_of,
    needed_waits,
    reachable_from,
    turn_ends,
    turn_starts,
)
from grader.cuda.devices.cpu.decoding.control_flow import CARRY, CONVERGE, SKIP, BasicBlock, registers_of
from grader.cuda.devices.cpu.decoding.fragments import TensorProduct, tensor_product
from grader.cuda.devices.cpu.executing.group import ThreadGroup
from grader.cuda.devices.cpu.executing.instructions.arithmetic import CLOCKS
from grader.cuda.devices.cpu.executing.instructions.common import reader
from grader.cuda.devices.cpu.executing.instructions.decoders import decode
from grader.cuda.devices.cpu.executing.instructions.transfers import atomic_update, site_of
from grader.cuda.devices.cpu.executing.instructions.warps import vote_result, wanted_lanes
from grader.cuda.devices.cpu.executing.program import DecodedFunction
from grader.cuda.devices.cpu.executing.state import SHARED_MASK, SHARED_WINDOW, SHARED_ZONE_BITS
from grader.cuda.devices.cpu.machine.memory import SET, ZONE_BITS
from grader.cuda.devices.cpu.machine.values import UNSIGNED, DType, retyped, widened
from grader.cuda.devices.cpu.operations import DTYPES, operation
from grader.cuda.devices.cpu.watching.access_log import AccessSite
from grader.cuda.ptx.functions import Statement
from grader.cuda.ptx.operands import is_literal, literal_bits, members
from grader.records import Place

# A block that reaches an allocation past the first GLOBAL_ZONES fails. After MOST_FAILURES, the rest are interpreted.
GLOBAL_ZONES, SMALL_ZONES, MOST_FAILURES, MOST_THREADS = 2048, 1 << 32 - SHARED_ZONE_BITS, 16, 1024
_CONSTANTS = {
    "GLOBAL_ZONES": GLOBAL_ZONES,
    "SMALL_ZONES": SMALL_ZONES,
    "MOST_FAILURES": MOST_FAILURES,
    "MOST_THREADS": MOST_THREADS,
    "OFFERED_BYTES": OFFERED_BYTES,
    "ZONE_BITS": ZONE_BITS,
    "SHARED_ZONE_BITS": SHARED_ZONE_BITS,
    "SHARED_WINDOW": SHARED_WINDOW,
    "SET": SET,
}
_FAIL = "return FAILED;"
_BLOCK_INDICES = {f"%ctaid.{axis}": f"who.block.index[{number}]" for number, axis in enumerate("xyz")}
# A block's threads take turns on one core, and its copies are made at once, so these have nothing left to order.
_ORDERING = ("membar", "fence", "bar.warp.sync", "cp.async.commit_group", "cp.async.wait_")
_FINDERS = {
    "shared": "in_shared",
    "local": "in_local",
    "param": "in_local",
    "global": "in_global",
    "const": "in_global",
}
_LONGEST_OFFSET = 1 << 30
_U32, _U64 = UNSIGNED[4], UNSIGNED[8]
# What the interpreter's code raises when it is given more than a stand-in or a lone thread can do.
_UNTRANSLATABLE = (TypeError, AttributeError, ValueError, LookupError, OverflowError)


def inputs_of(code: DecodedFunction) -> list[str]:
    """Returns the names whose values the interpreter gives each thread at its start, the same in every block."""
    return sorted(code.entry.live.difference(_BLOCK_INDICES))


def translated(code: DecodedFunction, may_stray: frozenset[Place | None]) -> str:
    """Returns the C++ of a kernel. On the lines of `may_stray`, an access that is out of bounds fails no block."""
    with np.errstate(all="ignore"):
        return _KernelWriter(code, may_stray).text()


class _KernelWriter:
    """Writes the function that gives a thread, or a gang of them, one turn."""

    def __init__(self, code: DecodedFunction, may_stray: frozenset[Place | None]) -> None:
        self.code, self.may_stray, self.listing = code, may_stray, CppListing(CppPreamble())
        self._blocks = reachable_from(code.entry)
        self.waits = needed_waits(self._blocks)
        self._turn_ends = turn_ends(self._blocks, self.waits)
        self._single = for_single_threads(self._blocks)
        self._starts = turn_starts(self._blocks, self._turn_ends, self._single)
        self._kept = frozenset[str]().union(*(start.live for start in self._starts))
        self._sums = _float_results(self._blocks)
        self._numbers: dict[str, int] = {}
        self._addresses = 0
        self.offers: dict[BasicBlock, list[tuple[str, str]]] = {}  # the operands that a warp offers as it comes there
        self._products: dict[TensorProduct, str] = {}  # the C++ function of each
        self._product_places: list[str] = []

    def text(self) -> str:
        """Returns the whole translation unit."""
        lines = self.listing.lines
        lines.append("start: if constexpr (Who::IS_GANG) return SINGLY; else {")
        for row, name in enumerate(inputs_of(self.code)):
            self.write(name, self.listing.value(_U64, f"who.input({row})"))
        for name in sorted(self.code.entry.live.intersection(_BLOCK_INDICES)):
            self.write(name, self.listing.value(_U32, _BLOCK_INDICES[name]))
        lines.append("}")
        for block in self._blocks:
            lines.append(f"b{block.number}:")
            if block in self._single:
                lines.append(f"if constexpr (Who::IS_GANG) return who.go({block.number + 1}, SINGLY); else")
            lines.append("{")
            _BlockWriter(self, block).write()
            lines.append("}")
        declared = [
            (name in self._kept, type_name(self._type_of(name)), number) for name, number in self._numbers.items()
        ]
        starts = [start.number for start in self._starts]
        return Template(Path(__file__).with_name("kernel.cpp").read_text()).substitute(
            constants="\n".join(f"#define {name} {value}ull" for name, value in _CONSTANTS.items()),
            preamble=self.listing.preamble,
            kept="\n".join(f"Lanes<{kind}> r{number};" for is_kept, kind, number in declared if is_kept),
            addresses=self._addresses,
            has_warp_waits=int(any(kind_of(block) == CONVERGE for block, _ in self.waits)),
            products="\n".join(self._products.values()),
            product_places="\n".join(self._product_places),
            passing="\n".join(f"V({kind}) r{number};" for is_kept, kind, number in declared if not is_kept),
            entries="\n".join(["case 0: goto start;", *(f"case {each + 1}: goto b{each};" for each in starts)]),
            body="\n".join(lines),
        )

    def read(self, name: str) -> Symbolic:
        """Fetches the value that a register had at the start of the basic block."""
        variable = self._variable(name)
        value = self.listing.value(self._type_of(name), f"who.get(kept.{variable})" if name in self._kept else variable)
        return canonical_of(value) if name in self._sums else value

    def write(self, name: str, value: Any) -> None:
        """Leaves a register's value for later basic blocks."""
        lifted = self.listing.lifted(value)
        stored = f"as<{type_name(self._type_of(name))}>({lifted.any_nan if name in self._sums else lifted})"
        variable = self._variable(name)
        self.listing.lines.append(
            f"who.put(kept.{variable}, {stored});" if name in self._kept else f"{variable} = {stored};"
        )

    def multiply_before(self, block: BasicBlock, product: TensorProduct) -> None:
        """Has a warp that is released into this basic block first multiply what it has offered."""
        name = f"product{[*self._products, product].index(product)}"
        if product not in self._products:
            self._products[product] = product_function(name, product, self.listing.preamble)
        self._product_places.append(f"case {block.number + 1}: return {name};")

    def new_kept_address(self) -> str:
        """Returns a pointer to a word of its own that each gang keeps."""
        self._addresses += 1
        return f"&kept.addresses[{self._addresses - 1}]"

    def jump(self, source: BasicBlock, target: BasicBlock) -> str:
        """Returns the statement that takes this edge."""
        if (source, target) not in self._turn_ends:
            return f"goto b{target.number};"
        wait = WAITS[kind_of(source)] if (source, target) in self.waits else 0
        end_turn = f"return who.go({target.number + 1} + {wait});"
        if wait or _uses_global(self._blocks[target.number : source.number + 1]):
            return end_turn
        return f"{{ if (--laps) goto b{target.number}; {end_turn} }}"

    def _variable(self, name: str) -> str:
        return f"r{self._numbers.setdefault(name, len(self._numbers))}"

    def _type_of(self, name: str) -> DType:
        width = self.code.function.width_of(name) or (1 if name == CARRY else 8)
        if width in (4, 8) and (name in self._sums or name.startswith("%f")):
            return np.dtype(f"f{width}")
        return UNSIGNED[min(width, 8)]


def _is_float_arithmetic(statement: Statement) -> bool:
    """Returns whether the instruction gives one and the same NaN, whichever NaNs it is given."""
    known = operation(statement.opcode)
    return bool(known and known.flops and known.results == ("f32",))


def _float_results(blocks: list[BasicBlock]) -> set[str]:
    """Returns the registers that only ever hold results of float arithmetic, or plain numbers.

    Their NaNs are made canonical only when the bits are looked at, which keeps that step out of a sum's loop.
    """
    copies: dict[str, list[str]] = defaultdict(list)
    results, others = set[str](), list(blocks[0].live)
    for statement in (each for block in blocks for each in block.statements):
        targets, source = registers_of(statement)[1], statement.operands[-1] if statement.operands else "{"
        results.update(targets)
        if statement.opcode in ("mov.f32", "mov.b32") and len(targets) == 1 and source[0] != "{":
            if not is_literal(source):
                copies[source] += targets
            elif not source.lower().startswith("0f") or literal_bits(source, "f32") & 0x7FFFFFFF > 0x7F800000:
                others += targets
        elif not _is_float_arithmetic(statement):
            others += targets
    for name in others:
        others += copies.pop(name, [])
    return results.difference(others)


class _Registers(dict[str, Any]):
    """The registers of one thread in one basic block, each fetched when it is first read."""

    def __init__(self, kernel: _KernelWriter) -> None:
        self._kernel = kernel
        self.ignores_nans = False

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            self[name] = self._kernel.read(name)
        value = super().__getitem__(name)
        return getattr(value, "any_nan", value) if self.ignores_nans else value


class _AccessGroup(NamedTuple):
    """Accesses of one width through one value of a register, whose bounds are checked together."""

    offsets: set[int]
    pointer: list[str]  # to the lowest, once it has been checked


class _BlockWriter:
    """Writes one basic block."""

    def __init__(self, kernel: _KernelWriter, block: BasicBlock) -> None:
        self._kernel, self._block, self._function = kernel, block, kernel.code.function
        self._listing, self._add = kernel.listing, kernel.listing.lines.append
        self._registers = _Registers(kernel)
        self._groups: dict[int, _AccessGroup] = {}  # by the position of each of their statements

    def write(self) -> None:
        """Writes the statements and the ending, up to the first that does not translate."""
        statements, block = self._block.statements, self._block
        last_writes = {name: at for at, each in enumerate(statements) for name in registers_of(each)[1]}
        needed = frozenset[str]().union(*(each.live for each in block.successors))
        try:
            self._find_groups()
            for at, statement in enumerate(statements):
                self._statement(at, statement)
                for name in registers_of(statement)[1]:
                    if name in needed and last_writes[name] == at:
                        self._kernel.write(name, self._registers[name])
            self._ending()
        except _UNTRANSLATABLE:
            self._add(_FAIL)

    def _statement(self, at: int, statement: Statement) -> None:
        base = statement.opcode.partition(".")[0]
        if base in ("ld", "ldu"):
            self._load(at, statement)
        elif base == "st":
            self._store(at, statement)
        elif base in ("atom", "red"):
            self._atomic(statement)
        elif base in EXCHANGES:
            self._exchange(at, statement)
        elif base == "aligned":
            self._add(f"if (!who.all({self._operand(statement.operands[0], 'u32') & 15 == 0})) {_FAIL}")
        elif not statement.opcode.startswith(_ORDERING):
            self._compute(statement)

    def _compute(self, statement: Statement) -> None:
        """Runs the interpreter's own instruction, for one thread that has nothing but registers."""
        if not set(CLOCKS).isdisjoint(statement.operands):
            raise ValueError(statement.opcode)
        thread = SimpleNamespace(registers=self._registers, lanes=SimpleNamespace(count=1))
        self._registers.ignores_nans = _is_float_arithmetic(statement)
        decode(statement, self._function).run(cast(ThreadGroup, thread))
        self._registers.ignores_nans = False

    def _operand(self, operand: str, type_name: str) -> Symbolic:
        return self._listing.lifted(reader(operand, type_name)(self._registers))

    def _load(self, at: int, statement: Statement) -> None:
        site = _site_of(statement)
        pointers = self._pointers(at, site, "LOADS")
        for name, pointer in zip(members(statement.operands[0]), pointers, strict=True):
            value: Any = self._listing.value(site.dtype, f"who.template load<{type_name(site.dtype)}>({pointer})")
            width = self._function.width_of(name)
            self._registers[name] = widened(value, width) if width > site.size else value

    def _store(self, at: int, statement: Statement) -> None:
        if ".async" in statement.opcode or ".bulk" in statement.opcode or ".param" in statement.opcode:
            raise ValueError(statement.opcode)
        pointers = self._pointers(at, _site_of(statement), "STORES")
        for source, pointer in zip(members(statement.operands[1]), pointers, strict=True):
            self._add(f"who.store({pointer}, {self._operand(source, statement.opcode.rpartition('.')[2])});")

    def _atomic(self, statement: Statement) -> None:
        target, site, change, sources = atomic_update(statement)
        (pointer,) = self._pointers(-1, site, "LOADS | STORES")
        old = self._listing.value(site.dtype, f"who.template load<{type_name(site.dtype)}>({pointer})")
        new = change(old, *(self._operand(source, statement.opcode.rpartition(".")[2]) for source in sources))
        self._add(f"who.store({pointer}, {self._listing.lifted(new, site.dtype)});")
        self._registers[target] = old

    def _offer(self, following: BasicBlock) -> None:
        """Hands the warp what the first exchange of the next basic block reads, before waiting for it."""
        exchanges = (each for each in following.statements if each.opcode.partition(".")[0] in EXCHANGES)
        if first := next(exchanges, None):
            offers = _exchanged(first)
            if product := tensor_product(first.opcode):
                self._kernel.multiply_before(following, product)
            for row, (operand, kind) in enumerate(offers):
                value = self._operand(operand, kind)
                self._add(f"who.offer({row}, {value.astype(_U32) if kind == 'pred' else value});")
            self._kernel.offers[following] = offers

    def _exchange(self, at: int, statement: Statement) -> None:
        """Writes an instruction that reads other lanes' registers, which must still be as they offered them."""
        offers, targets = _exchanged(statement), members(statement.operands[0])
        written = {name for each in self._block.statements[:at] for name in registers_of(each)[1]}
        if offers != self._kernel.offers.get(self._block) or any(name.lstrip("!") in written for name, _ in offers):
            raise ValueError(statement.opcode)
        results: list[Any]
        if product := tensor_product(statement.opcode):
            kind = register_type(product)
            rows = (f"who.template take<{kind}>({row})" for row in range(product.d.registers))
            results = [self._listing.value(DTYPES[kind], row) for row in rows]
        elif statement.opcode.startswith("vote"):
            named: Any = self._operand(statement.operands[2], "u32")
            yes, voters = (named & self._listing.value(_U32, each) for each in ("ballot(who.block)", "who.block.met"))
            results = [vote_result(statement, yes, voters)]
        else:
            lane: Any = self._listing.value(np.dtype(np.int32), "who.lane()")
            wanted, valid = wanted_lanes(statement)(self._registers, lane)
            results = [self._listing.value(_U32, f"who.shuffled({wanted})"), valid]
        self._registers.update(zip(targets, results, strict=False))

    def _find_groups(self) -> None:
        groups: dict[tuple[object, ...], _AccessGroup] = {}
        versions: dict[str, int] = {}
        for at, statement in enumerate(self._block.statements):
            base, finder = statement.opcode.partition(".")[0], _finder_of(statement)
            is_plain = base in ("ld", "ldu") or (base == "st" and finder != "in_global")
            if finder and is_plain and statement.place not in self._kernel.may_stray:
                site = _site_of(statement)
                if abs(site.offset) < _LONGEST_OFFSET:
                    form = (base, finder, site.size, site.count, site.offset % site.width)
                    key = (*form, site.register, versions.get(site.register))
                    self._groups[at] = groups.setdefault(key, _AccessGroup(set(), []))
                    self._groups[at].offsets.add(site.offset)
            versions.update(dict.fromkeys(registers_of(statement)[1], at))

    def _pointers(self, at: int, site: AccessSite, use: str) -> list[str]:
        """Checks an access, and returns a pointer and an offset for each of its elements."""
        base, elements = retyped(self._registers[site.register], _U64), range(0, site.width, site.size)
        if group := self._groups.get(at):
            lowest = min(group.offsets)
            if not group.pointer:
                offsets, finder = self._listing.new_name(), _finder_of(self._block.statements[at])
                listed = ", ".join(str(each - lowest) for each in sorted(group.offsets))
                self._add(f"static const u32 {offsets}[] = {{{listed}}};")
                last = self._kernel.new_kept_address() if finder == "in_global" else "nullptr"
                made = (
                    f"{{{offsets}, {len(group.offsets)}, {site.width}, {int(site.count == 1)}, {use} == LOADS, {last}}}"
                )
                group.pointer.append(self._reached(f"template reach<{finder}>", base + lowest % 2**64, made))
            return [f"{group.pointer[0]}, {site.offset - lowest + element}" for element in elements]
        address = base + site.offset % 2**64
        generic = (address & SHARED_MASK) + SHARED_WINDOW if site.shared else address
        if site.place not in self._kernel.may_stray:
            pointer = self._reached("reach_any", generic, f"{site.width}, {use}")
            return [f"{pointer}, {element}" for element in elements]
        self._add(f"if (!who.all({self._listing.lifted(generic & site.width - 1 == 0)})) {_FAIL}")
        return [
            f"{self._reached('reach_any', generic + each, f'{site.size}, {use} | MAY_STRAY')}, 0" for each in elements
        ]

    def _reached(self, method: str, address: Any, arguments: str) -> str:
        address, name = self._listing.lifted(address), self._listing.new_name()
        self._add(f"typename Who::Pointer {name}; alignas(32) u8* {name}s[LANES];")
        self._add(f"if (!who.{method}({address}, {arguments}, {name}, {name}s)) {_FAIL}")
        return name

    def _ending(self) -> None:
        block, ending, kind = self._block, self._block.ending, kind_of(self._block)
        jumps = [self._kernel.jump(block, each) for each in block.successors]
        if kind in ("ret", "exit"):
            self._add("return who.go(EXITED);")
        elif ending and kind in ("bra", SKIP) and ending.guard:
            holds, (yes, no) = self._operand(ending.guard, "pred"), (each.number + 1 for each in block.successors)
            self._add(f"if (who.all({holds})) {jumps[0]}\nif (who.none({holds})) {jumps[1]}")
            self._add(f"return who.part({holds}, {yes}, {no});")
        elif ending and kind == "brx":
            cases = " ".join(f"case {number}: {jump}" for number, jump in enumerate(jumps))
            self._add(f"switch ({self._operand(ending.operands[0], 'u32')}) {{ {cases} }}\n{_FAIL}")
        elif ending and (kind == "call" or (WAITS.get(kind) == "AT_BARRIER" and not _is_plain_barrier(ending))):
            self._add(_FAIL)
        else:
            if ending and kind == CONVERGE and (block, block.successors[0]) in self._kernel.waits:
                self._add(f"who.name({self._operand(ending.operands[0], 'u32')});")
                self._offer(block.successors[0])
            self._add(jumps[0])


def _exchanged(statement: Statement) -> list[tuple[str, str]]:
    """Returns the operands, each with its type, that the instruction reads from the other lanes of its warp."""
    if product := tensor_product(statement.opcode):
        held = zip((product.a, product.b, product.c), map(members, statement.operands[1:]), strict=True)
        return [(names[at], register_type(product)) for each, names in held for at in range(each.registers)]
    return [(statement.operands[1], {"shfl": "u32", "vote": "pred"}[statement.opcode.partition(".")[0]])]


def _site_of(statement: Statement) -> AccessSite:
    is_store = statement.opcode.startswith("st")
    return site_of(statement, "write" if is_store else "read", statement.operands[0 if is_store else 1])


def _finder_of(statement: Statement) -> str:
    """Returns the function of memory.h for the space that the statement names, or "" if its address is generic."""
    spaces = (part.partition(":")[0] for part in statement.opcode.split("."))
    return next((_FINDERS[space] for space in spaces if space in _FINDERS), "")


def _uses_global(blocks: list[BasicBlock]) -> bool:
    return any(_finder_of(each) == "in_global" for block in blocks for each in block.statements)


def _is_plain_barrier(statement: Statement) -> bool:
    return len(statement.operands) == 1 and set(statement.opcode.split(".")[1:]) <= {"sync", "aligned", "cta"}
