"""Holds our headers against the names that nvcc declares unasked: python -m benchmarks.building.names

Exits with 1 if the use of such a name would be reported as the student's mistake.
"""

import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from grader.cuda.compiler.diagnostics.unsupported import is_our_gap
from grader.cuda.compiler.toolchain import PRELUDES, toolchain


def declared(names: Sequence[str], command: Sequence[str], folder: Path) -> set[str]:
    """Returns the names that a compiler knows, as a macro or in the global namespace. Each is tried on its own line."""
    probes = (f"#ifndef {name}\nnamespace probe_{name} {{ using ::{name}; }}\n#endif\n" for name in names)
    (folder / "probe.cu").write_text("".join(probes))
    log = subprocess.run([*command, "probe.cu"], cwd=folder, capture_output=True, text=True).stderr
    failed = {int(line) // 3 for line in re.findall(r"^probe\.cu[:(](\d+)[:)][\d:]* error", log, re.M)}
    return {name for index, name in enumerate(names) if index not in failed}


def main() -> None:
    """Prints how many of nvcc's names we have, call unsupported, or would blame on the student."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "empty.cu").touch()
        text = subprocess.check_output(["nvcc", "-E", "-Xcompiler", "-dD,-P", "empty.cu"], cwd=folder, text=True)
        words = set(re.findall(r"\b[A-Za-z]\w*", text)) - {"and", "or", "not", "xor", "compl", "defined"}
        real = declared(sorted(words), ["nvcc", "-c", "-w", "-Xcudafe", "--error_limit=100000"], folder)
        our_compiler = ["g++", "-x", "c++", *toolchain().cxx_flags, "-include", str(PRELUDES / "plain.h")]
        missing = real - declared(sorted(real), [*our_compiler, "-fsyntax-only", "-w"], folder)
    # NVRTC has the device's functions built in, and host code cannot call them under nvcc either.
    on_device = set(re.findall(r"__attribute__\(\(device\)\)(?![^;{]*\(host\))[^;{]*?\b([a-z]\w*)\s*\((?!\()", text))
    unsupported = {name for name in missing if is_our_gap(f"'{name}' was not declared")}
    blamed = sorted(missing - unsupported - on_device)
    print(f"Of the {len(real)} names that nvcc declares, host code here has {len(real - missing)}.")
    print(f"{len(missing - unsupported) - len(blamed)} are only for kernels, and {len(unsupported)} are unsupported.")
    print(f"{len(blamed)} would be blamed on the student: {' '.join(blamed)}")
    raise SystemExit(1 if blamed else 0)


if __name__ == "__main__":
    main()
