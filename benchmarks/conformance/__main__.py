"""Holds the CPU device against hardware. Run it from the checkout: python -m benchmarks.conformance --help"""

import re
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from zipfile import ZIP_LZMA, ZipFile
from zlib import crc32

import numpy as np
import typer

from benchmarks.conformance import instructions, kernels, pipelines, warp_instructions
from benchmarks.ptx import compile_trusted
from grader.cuda.devices import open_device
from grader.cuda.devices.gpu import gpu_name, gpu_problem, open_gpu
from grader.records import DeviceKind

BATCH = 50
PLAIN = ".unoptimised"  # ends the name of a second output, kept where the GPU disagrees with itself
app = typer.Typer(add_completion=False)


@app.command()
def record(file: Path, first_seed: int = 0, count: int = 1000, opcodes: bool = False, tensor: bool = False) -> None:
    """Save the GPU's outputs for generated kernels.

    --opcodes adds single instructions, and needs ptxas and sm_90. --tensor adds tensor cores and asynchronous copies.
    """
    if not (name := gpu_name()):
        raise typer.BadParameter(gpu_problem())
    names = instructions.opcodes() if opcodes else []
    seeds = range(first_seed, first_seed + count)
    with ProcessPoolExecutor() as pool, ZipFile(file, "w", ZIP_LZMA) as archive:
        archive.comment = name.encode()
        for outputs in pool.map(instructions.on_gpu, [names[at : at + BATCH] for at in range(0, len(names), BATCH)]):
            for opcode, output in outputs.items():
                archive.writestr(opcode, output)
        cases = tensor_cases(first_seed) if tensor else []
        for case, output in zip(cases, pool.map(tensor_output, cases, ["gpu"] * len(cases)), strict=True):
            archive.writestr(case, output)
        for seed, (output, plain) in zip(seeds, pool.map(kernel_on_gpu, seeds), strict=True):
            archive.writestr(str(seed), output)
            if plain != output:
                archive.writestr(f"{seed}{PLAIN}", plain)


@app.command()
def compare(file: Path) -> None:
    """Run all that a recording holds on the CPU device, and list the differences. Needs no GPU."""
    with ZipFile(file) as archive, ProcessPoolExecutor() as pool:
        names = archive.namelist()
        found = dict(zip(names, pool.map(difference, names, map(archive.read, names)), strict=True))
        card = archive.comment.decode()
    wrong = [name for name in names if found[name] and not name.endswith(PLAIN)]
    # The driver's optimiser may fuse a mul and an add, and it has faults of its own.
    explained = [name for name in wrong if found.get(name + PLAIN) == ""]
    for name in wrong:
        print(f"{name}: {found[name]}" + ("; it agrees with the driver's optimiser off" if name in explained else ""))
    for kind, total in Counter(kind_of(name) for name in names if not name.endswith(PLAIN)).items():
        print(f"{total - sum(kind_of(name) == kind for name in wrong)} of {total} {kind} agree with the {card}")
    print(f"{len(explained)} more agree with the driver's optimiser off")
    raise typer.Exit(wrong != explained)


@app.command()
def sample(file: Path, folder: Path, count: int = 20) -> None:
    """Cut a recording down for the test suite: its first kernels, and a checksum for everything else."""
    with ZipFile(file) as archive, ZipFile(folder / "kernels.zip", "w", ZIP_LZMA) as small:
        small.comment = archive.comment
        for name in list(filter(str.isdigit, archive.namelist()))[:count]:
            small.writestr(name, archive.read(name))
        for kind in ("opcodes", "warp-instructions", "pipelines"):
            names = [name for name in archive.namelist() if kind_of(name) == kind]
            (folder / f"{kind}.txt").write_text("".join(f"{name} {crc32(archive.read(name)):08x}\n" for name in names))


@app.command()
def show(seed: int) -> None:
    """Print a kernel's source."""
    print(kernels.generate(seed).source)


def kind_of(name: str) -> str:
    """Returns what an entry of a recording is the output of."""
    return name.partition("/")[0] if "/" in name else "opcodes" if name[0].isalpha() else "kernels"


def tensor_cases(seed: int) -> list[str]:
    """Returns the names under which the tensor core and asynchronous cases are recorded."""
    names = [f"warp-instructions/{seed}/{opcode}" for opcode in warp_instructions.opcodes()]
    return names + [f"pipelines/{seed}/{entry}" for entry in pipelines.KERNELS]


def tensor_output(name: str, device: DeviceKind) -> bytes:
    """Runs one of `tensor_cases`."""
    kind, seed, case = name.split("/")
    if kind == "warp-instructions":
        return warp_instructions.run(case, device, int(seed))
    run = pipelines.run(case, device, pipelines.compiled(), int(seed))
    if run.report.fault or run.report.hazards:
        raise RuntimeError(f"{case}: {run.report.fault or run.report.hazards}")
    return run.product.tobytes()


def kernel_on_gpu(seed: int) -> list[bytes]:
    """Returns a generated kernel's output as the grader runs it, and then with the driver's optimiser off.

    The two can differ: after a double-precision `sin` just before a barrier, an H200's optimised code (driver
    580.178.04) gets other values from shared memory.
    """
    kernel, outputs = kernels.generate(seed), []
    ptx = compile_trusted(kernel.source, kernel.debug)
    for text in (ptx, re.sub(r"(?m)^\.target \w+$", r"\g<0>, debug", ptx)):
        with open_gpu(text) as device:
            report, output = kernels.run(kernel, device)
        if report.fault:
            raise RuntimeError(f"seed {seed}: {report.fault}")
        outputs.append(output)
    return outputs


def difference(name: str, gpu: bytes) -> str:
    """Returns how the CPU device's output differs from the recorded one, or "" if it does not."""
    if kind_of(name) == "opcodes":
        return instructions.difference(name, gpu)
    if kind_of(name) != "kernels":
        ours, theirs = (np.frombuffer(output, np.uint32) for output in (tensor_output(name, "cpu"), gpu))
        return f"{wrong} of {len(ours)} words differ" if (wrong := np.count_nonzero(ours != theirs)) else ""
    kernel = kernels.generate(int(name.removesuffix(PLAIN)))
    with open_device("cpu", compile_trusted(kernel.source, kernel.debug)) as device:
        report, cpu = kernels.run(kernel, device)
    if report.fault or report.hazards:
        return f"the CPU device reports {report.fault or report.hazards[0]}"
    return kernels.difference(kernel, cpu, gpu)


if __name__ == "__main__":
    app()
