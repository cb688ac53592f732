"""A module's __device__ and __constant__ variables, each made when it is first named."""

import re
from functools import cached_property

from grader.cuda.devices.cpu.decoding.dwarf import variable_names
from grader.cuda.devices.cpu.decoding.local_arrays import FRAME
from grader.cuda.devices.cpu.machine.budget import LaunchStopped
from grader.cuda.devices.cpu.machine.memory import AddressSpace, Region, RegionSpace
from grader.cuda.devices.cpu.operations import DTYPES
from grader.cuda.devices.interface import Fault
from grader.cuda.ptx.module import PtxError, PtxModule, PtxVariable, parse_variable, reading_ptx, source_name
from grader.cuda.ptx.operands import is_literal, literal_bits

# "generic(table)+4", or one byte of such an address in a packed struct: "0xFF00(generic(table))".
_ADDRESS = re.compile(r"(?:(0x[0-9A-Fa-f]+)\()?(?:generic\()?([%$A-Za-z_][\w$]*)\)?(?:\+(-?\d+))?\)?")
_FIRST_FUNCTION = 0x1000


class ModuleSymbols:
    """The variables and function addresses of one loaded module."""

    def __init__(self, module: PtxModule, memory: AddressSpace) -> None:
        self._module, self._memory = module, memory
        self._regions: dict[str, Region] = {}
        self._functions: list[str] = []

    def load(self, module: PtxModule) -> None:
        """Takes another module. A variable that it declares just as the last one did keeps its memory."""
        for name, declaration in self._module.variables.items():
            if module.variables.get(name, declaration) != declaration:
                self._regions.pop(name, None)
        self._module = module
        vars(self).pop("_debug_names", None)

    def region(self, variable: PtxVariable) -> Region:
        """Returns a variable's memory, filled with its initial value on first use."""
        if variable.name not in self._regions:
            space: RegionSpace = "const" if variable.space == "const" else "global"
            region = self._memory.allocate(variable.size, space, variable.name)
            if region is None:
                raise LaunchStopped(Fault("unsupported", detail=str(variable.size), reason="large-variable"))
            self._regions[variable.name] = region
            region.marks = None  # C sets them to zero
            with reading_ptx():
                region.write(0, b"".join(self._bytes_of(value, variable.type) for value in variable.initial))
        return self._regions[variable.name]

    def source_name(self, name: str) -> str:
        """Returns the source name of a region, or of a register given as "function %register"; "" if unknown."""
        if name.startswith(FRAME) or " " in name:
            return self._debug_names.get(name, "")
        return source_name(name)

    @cached_property
    def _debug_names(self) -> dict[str, str]:
        try:
            with reading_ptx():
                return variable_names(self._module.sections)
        except PtxError:
            return {}

    def function_address(self, name: str) -> int:
        """Returns the address that a pointer to this function holds."""
        if name not in self._functions:
            self._functions.append(name)
        return _FIRST_FUNCTION + self._functions.index(name)

    def function_at(self, address: int) -> str | None:
        """Returns the function that such a pointer names, or None."""
        number = address - _FIRST_FUNCTION
        return self._functions[number] if 0 <= number < len(self._functions) else None

    def _bytes_of(self, value: str, type_name: str) -> bytes:
        size = DTYPES[type_name].itemsize
        bits = literal_bits(value, type_name) if is_literal(value) and "(" not in value else self._address(value)
        return (bits % (1 << 8 * size)).to_bytes(size, "little")

    def _address(self, value: str) -> int:
        found = _ADDRESS.fullmatch(value)
        if not found:
            raise PtxError(value)
        mask, name, offset = found.groups()
        declaration = self._module.variables.get(name)
        address = self.region(parse_variable(declaration)).address if declaration else self.function_address(name)
        address += int(offset or 0)
        return address >> (int(mask, 16).bit_length() - 8) if mask else address
