"""Builds a submission: a host side with g++ and a device side with NVRTC, each an artefact or diagnostics.

preprocess -> declarations -> sides -> host_source   -> host   (g++, the linker, nm)
                                    -> device_source -> device (NVRTC, in its server) -> kernels
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["BuildError", "Declaration", "Project", "compile_trusted", "outline", "warm_up", "with_macro"]

if TYPE_CHECKING:
    from grader.cuda.compiler.edits import Declaration, outline, with_macro
    from grader.cuda.compiler.nvrtc import compile_trusted
    from grader.cuda.compiler.project import Project, warm_up
    from grader.cuda.compiler.toolchain import BuildError
else:
    # On first use, so that the NVRTC server and readers of stored evidence do not import the whole build.
    _HOMES = {"BuildError": "toolchain", "Project": "project", "warm_up": "project", "compile_trusted": "nvrtc"}

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(name)
        return getattr(import_module(f"grader.cuda.compiler.{_HOMES.get(name, 'edits')}"), name)
