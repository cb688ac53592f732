"""Holds the CPU device against hardware. Run it from the checkout: python -m benchmarks.conformance --help"""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from zipfile import ZIP_LZMA, ZipFile
from zlib import crc32

import typer

from benchmarks.conformance import instructions, kernels
from grader.build import compile_trusted
from grader.devices.cpu import CpuDevice
from grader.devices.gpu import gpu_name, gpu_problem, open_gpu

BATCH = 50
app = typer.Typer(add_completion=False)


@app.command()
def record(file: Path, first_seed: int = 0, count: int = 1000, opcodes: bool = False) -> None:
    """Save the GPU's outputs for generated kernels. --opcodes adds single instructions, and needs ptxas and sm_90."""
    if not (name := gpu_name()):
        raise typer.BadParameter(gpu_problem())
    names = instructions.opcodes() if opcodes else []
    seeds = range(first_seed, first_seed + count)
    with ProcessPoolExecutor() as pool, ZipFile(file, "w", ZIP_LZMA) as archive:
        archive.comment = name.encode()
        for outputs in pool.map(instructions.on_gpu, [names[at : at + BATCH] for at in range(0, len(names), BATCH)]):
            for opcode, output in outputs.items():
                archive.writestr(opcode, output)
        for seed, output in zip(seeds, pool.map(kernel_on_gpu, seeds), strict=True):
            archive.writestr(str(seed), output)


@app.command()
def compare(file: Path) -> None:
    """Run all that a recording holds on the CPU device, and list the differences. Needs no GPU."""
    with ZipFile(file) as archive, ProcessPoolExecutor() as pool:
        names = archive.namelist()
        found = dict(zip(names, pool.map(difference, names, map(archive.read, names)), strict=True))
        card = archive.comment.decode()
    for name in filter(found.get, names):
        print(f"{name}: {found[name]}")
    for kind, is_seed in (("kernels", True), ("opcodes", False)):
        if agree := [not found[name] for name in names if name.isdigit() == is_seed]:
            print(f"{sum(agree)} of {len(agree)} {kind} agree with the {card}")
    raise typer.Exit(any(found.values()))


@app.command()
def sample(file: Path, folder: Path, count: int = 20) -> None:
    """Cut a recording down for the test suite: its first kernels, and a checksum for each opcode."""
    with ZipFile(file) as archive, ZipFile(folder / "kernels.zip", "w", ZIP_LZMA) as small:
        small.comment = archive.comment
        for name in list(filter(str.isdigit, archive.namelist()))[:count]:
            small.writestr(name, archive.read(name))
        lines = [f"{name} {crc32(archive.read(name)):08x}\n" for name in archive.namelist() if not name.isdigit()]
    (folder / "opcodes.txt").write_text("".join(lines))


@app.command()
def show(seed: int) -> None:
    """Print a kernel's source."""
    print(kernels.generate(seed).source)


def kernel_on_gpu(seed: int) -> bytes:
    kernel = kernels.generate(seed)
    with open_gpu(compile_trusted(kernel.source, kernel.debug)) as device:
        report, output = kernels.run(kernel, device)
    if report.fault:
        raise RuntimeError(f"seed {seed}: {report.fault}")
    return output


def difference(name: str, gpu: bytes) -> str:
    if not name.isdigit():
        return instructions.difference(name, gpu)
    kernel = kernels.generate(int(name))
    report, cpu = kernels.run(kernel, CpuDevice(compile_trusted(kernel.source, kernel.debug)))
    if report.fault or report.hazards:
        return f"the CPU device reports {report.fault or report.hazards[0]}"
    return kernels.difference(kernel, cpu, gpu)


if __name__ == "__main__":
    app()
