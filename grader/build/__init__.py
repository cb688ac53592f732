"""Builds a submission: a host side with g++ and a device side with NVRTC, each an artefact or diagnostics.

preprocess -> declarations -> sides -> host_source   -> host   (g++, the linker, nm)
                                    -> device_source -> device (NVRTC, in its server) -> kernels
"""

from grader.build.edits import Declaration, outline, with_macro
from grader.build.nvrtc import compile_trusted
from grader.build.project import Project, warm_up
from grader.build.toolchain import BuildError

__all__ = ["BuildError", "Declaration", "Project", "compile_trusted", "outline", "warm_up", "with_macro"]
