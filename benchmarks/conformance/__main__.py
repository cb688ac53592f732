"""Holds the CPU device against hardware. Run it from the checkout: python -m benchmarks.conformance --help"""

import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from zipfile import ZIP_LZMA, ZipFile
from zlib import crc32

import typer

from benchmarks.conformance import instructions, kernels
from grader.cuda.compiler import compile_trusted
from grader.cuda.devices.cpu import CpuDevice
from grader.cuda.devices.gpu import gpu_name, gpu_problem, open_gpu

BATCH = 50
PLAIN = ".unoptimised"  # ends the name of a second output, kept where the GPU disagrees with itself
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
    for kind, is_one in (("kernels", str.isdigit), ("opcodes", is_opcode)):
        if total := sum(map(is_one, names)):
            print(f"{total - sum(map(is_one, wrong))} of {total} {kind} agree with the {card}")
    print(f"{len(explained)} more agree with the driver's optimiser off")
    raise typer.Exit(wrong != explained)


@app.command()
def sample(file: Path, folder: Path, count: int = 20) -> None:
    """Cut a recording down for the test suite: its first kernels, and a checksum for each opcode."""
    with ZipFile(file) as archive, ZipFile(folder / "kernels.zip", "w", ZIP_LZMA) as small:
        small.comment = archive.comment
        for name in list(filter(str.isdigit, archive.namelist()))[:count]:
            small.writestr(name, archive.read(name))
        lines = [f"{name} {crc32(archive.read(name)):08x}\n" for name in archive.namelist() if is_opcode(name)]
    (folder / "opcodes.txt").write_text("".join(lines))


@app.command()
def show(seed: int) -> None:
    """Print a kernel's source."""
    print(kernels.generate(seed).source)


def is_opcode(name: str) -> bool:
    return name[0].isalpha()


def kernel_on_gpu(seed: int) -> list[bytes]:
    """As the grader runs it, and then with the driver's optimiser off."""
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
    if is_opcode(name):
        return instructions.difference(name, gpu)
    kernel = kernels.generate(int(name.removesuffix(PLAIN)))
    report, cpu = kernels.run(kernel, CpuDevice(compile_trusted(kernel.source, kernel.debug)))
    if report.fault or report.hazards:
        return f"the CPU device reports {report.fault or report.hazards[0]}"
    return kernels.difference(kernel, cpu, gpu)


if __name__ == "__main__":
    app()
