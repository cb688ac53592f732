"""Builds a CUDA program without nvcc: its host side with g++, and its device side with NVRTC. Start at project.py.

source/       Preprocesses the files, cuts them into declarations, and says which side each declaration belongs to.
host/         Writes the host's text, in which kernels are stubs, and compiles and links it into a shared library.
device/       Writes the device's text, compiles it to PTX, and describes its kernels.
nvrtc/        Runs NVRTC in a confined process.
diagnostics/  Reads the compilers' messages, and tells the student's mistakes from what we lack.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["BuildError", "Declaration", "Project", "outline", "warm_up", "with_macro"]

if TYPE_CHECKING:
    from grader.cuda.compiler.project import Project
    from grader.cuda.compiler.source.edits import Declaration, outline, with_macro
    from grader.cuda.compiler.starting import warm_up
    from grader.cuda.compiler.toolchain import BuildError
else:
    _MODULES = {
        "BuildError": "toolchain",
        "Declaration": "source.edits",
        "Project": "project",
        "outline": "source.edits",
        "warm_up": "starting",
        "with_macro": "source.edits",
    }

    def __getattr__(name: str) -> object:
        """Imports a name on first use, so that the NVRTC server and readers of stored evidence start quickly."""
        if name not in _MODULES:
            raise AttributeError(name)
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
