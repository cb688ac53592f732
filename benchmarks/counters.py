"""Compares the CPU device's counts with Nsight Compute's, on a machine with a GPU and `ncu`. Prints a table.

python benchmarks/counters.py
"""

import csv
import re
import struct
import subprocess
import sys
from collections import Counter
from pathlib import Path

from benchmarks.ptx import compile_trusted
from grader.cuda.devices import open_device
from grader.cuda.devices.interface import Launch

TILE = 16
RUNS = (
    ("plain", 64),
    ("plain", 37),
    ("rows_on_x", 64),
    ("tiled", 64),
    ("tiled_volatile", 37),
    ("by_columns", 64),
    ("by_columns_volatile", 64),
    ("float4_tiled", 64),
)
COLUMNS = ("global loads", "operations", "sectors", "wavefronts", "bank conflicts")
OPERATIONS = {"FADD": 1, "FMUL": 1, "FFMA": 2}


def ptx() -> str:
    return compile_trusted(Path(__file__).with_suffix(".cu").read_text())


def grid(width: int) -> tuple[int, int, int]:
    return -(-width // TILE), -(-width // TILE), 1


def counted_by_us(kernel: str, width: int) -> Counter[str]:
    """Returns the CPU device's counts for one launch."""
    with open_device("cpu", ptx()) as device:
        pointers = [struct.pack("<Q", device.allocate(4 * width * width)) for _ in "mnp"]
        launch = Launch(kernel, grid(width), (TILE, TILE, 1), 0, (*pointers, struct.pack("<i", width)))
        counts = device.launch(launch).counts
    totals = Counter({"global loads": counts.global_loads, "operations": counts.flops})
    for line in counts.traffic:
        totals["sectors" if line.space == "global" else "wavefronts"] += line.transactions
        totals["bank conflicts"] += line.transactions - line.ideal if line.space == "shared" else 0
    return totals


def launch_all_on_gpu() -> None:
    import cupy

    module = cupy.cuda.function.Module()
    module.load(ptx().encode())
    for kernel, width in RUNS:
        matrices = [cupy.cuda.alloc(4 * width * width) for _ in "mnp"]
        module.get_function(kernel)(grid(width), (TILE, TILE, 1), (*matrices, cupy.int32(width)))
        cupy.cuda.runtime.deviceSynchronize()


def profile() -> str:
    """Nsight Compute's source page: a table a launch, a row a machine instruction."""
    options = "--clock-control none --section SourceCounters --page source --print-source sass --csv"
    command = ["ncu", *options.split(), sys.executable, __file__, "--launch"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def counted_by_ncu(table: str) -> Counter[str]:
    totals: Counter[str] = Counter()
    for row in csv.DictReader(line for line in table.splitlines()[1:] if line.startswith('"')):
        opcode, *modifiers = re.sub(r"@\S+", "", row["Source"]).split()[0].split(".")
        threads = int(row["Predicated-On Thread Instructions Executed"])
        totals["operations"] += OPERATIONS.get(opcode, 0) * threads
        if opcode == "LDG":
            totals["global loads"] += threads * (4 if "128" in modifiers else 2 if "64" in modifiers else 1)
        totals["sectors"] += int(row.get("L2 Theoretical Sectors Global", 0))
        totals["wavefronts"] += int(row.get("L1 Wavefronts Shared", 0))
        totals["bank conflicts"] += int(row.get("L1 Wavefronts Shared Excessive", 0))
    return totals


def print_table(source_page: str) -> None:
    print("| kernel | width |", " | ".join(COLUMNS), "|\n|---|" + "---:|" * (1 + len(COLUMNS)))
    tables = dict.fromkeys(table.strip() for table in source_page.split('"Kernel Name"')[1:])  # some are printed twice
    for (kernel, width), table in zip(RUNS, tables, strict=True):
        ours, theirs = counted_by_us(kernel, width), counted_by_ncu(table)
        cells = [f"{ours[c]:,}" + ("" if ours[c] == theirs[c] else f" (ncu: {theirs[c]:,})") for c in COLUMNS]
        print(f"| `{kernel}` | {width} |", " | ".join(cells), "|")


if __name__ == "__main__":
    if "--launch" in sys.argv:
        launch_all_on_gpu()
    else:
        print_table(profile())
