"""The figures of the GPU that times are estimated for."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec

Count = Annotated[int, msgspec.Meta(gt=0)]
Amount = Annotated[float, msgspec.Meta(gt=0)]
WARP = 32
_REGISTER_STEP = 8  # a thread's registers are handed out in eights
_SCHEDULERS = 4  # each has its own quarter of the registers
_RESERVED_SHARED_BYTES = 1024  # which the driver takes for each block


class GpuModel(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One GPU. h100.yaml explains the fields."""

    name: str
    architecture: Count
    sms: Count
    megahertz: Amount
    warps_per_sm: Count
    blocks_per_sm: Count
    registers_per_sm: Count
    shared_kib_per_sm: Count
    instruction_cycles: Amount
    double_cycles: Amount
    integer_multiply_cycles: Amount
    tensor_cycles: dict[str, Amount]
    cache_lines_per_cycle: Amount
    l2_gigabytes_per_second: Amount
    l2_store_cycles: Amount
    dram_gigabytes_per_second: Amount
    shared_wait_cycles: Amount
    load_wait_cycles: Amount
    tile_wait_cycles: Amount
    block_start_cycles: Amount
    launch_microseconds: Amount
    unit_overlap: Amount
    wait_overlap: Amount
    cublas_teraflops: dict[str, Amount]
    cublas_microseconds: Amount

    def resident_blocks(self, warps: int, registers: int, shared_bytes: int) -> int:
        """Returns how many blocks of this many warps fit on one SM at once."""
        warp_registers = -(-max(registers, 1) // _REGISTER_STEP) * _REGISTER_STEP * WARP
        by_registers = self.registers_per_sm // _SCHEDULERS // warp_registers * _SCHEDULERS
        by_memory = self.shared_kib_per_sm * 1024 // (shared_bytes + _RESERVED_SHARED_BYTES)
        return min(self.blocks_per_sm, min(self.warps_per_sm, by_registers) // warps, by_memory)

    def cublas_milliseconds(self, terms: int, element_type: str) -> float:
        """Returns about how long cuBLAS takes for a product with this many multiply-adds."""
        return 2 * terms / self.cublas_teraflops.get(element_type, 1) / 1e9 + self.cublas_microseconds / 1000

    def cycles_for(self, size: float, gigabytes_per_second: float) -> float:
        """Returns the cycles in which one SM gets this many bytes, at its share of the whole GPU's bandwidth."""
        return size * self.sms * self.megahertz / gigabytes_per_second / 1000


def gpu_model(changes: Mapping[str, object] = {}) -> GpuModel:
    """Returns the H100, with any of its figures changed. Raises `msgspec.ValidationError` if a change is not valid."""
    return msgspec.convert(_h100() | dict(changes), GpuModel)


@cache
def _h100() -> dict[str, object]:
    return msgspec.yaml.decode(Path(__file__).with_name("h100.yaml").read_bytes(), type=dict[str, object])
