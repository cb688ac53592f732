"""Starts what the first build would wait for. It imports little, so that a command can do that first."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from grader.cuda import native
from grader.cuda.compiler.toolchain import link_inputs, precompiled, system_macros
from grader.errors import UsageError
from grader.sandbox.fork_server import ForkServer, fork_server, python_module
from grader.sandbox.toolchain import confining_library, launcher, toolchain

# Otherwise the C library returns NVRTC's memory to the system after each job, and the next job faults it in again.
_KEEP_FREED_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(64 << 20), "MALLOC_MMAP_THRESHOLD_": str(16 << 20)}


def nvrtc_server(dead: ForkServer | None = None) -> ForkServer:
    """Returns this process's NVRTC server, starting one if there is none or it is `dead`."""
    return fork_server(python_module("grader.cuda.compiler.nvrtc.server"), _KEEP_FREED_MEMORY, dead)


def warm_up() -> None:
    """Starts in the background what the first build would wait for."""
    nvrtc_server()
    prepare_toolchain()


@cache
def prepare_toolchain(for_others: bool = False) -> None:
    """Builds our own C++ in the background, side by side, unless the cache folder has it already.

    A process with time to spare also stores, `for_others`, what they would have to ask g++.
    """
    builds = (native.built, partial(precompiled, "plain.h"), launcher, confining_library)
    for step in (*builds, toolchain, link_inputs, system_macros) if for_others else builds:
        threading.Thread(target=_quietly, args=[step]).start()


def _quietly(step: Callable[[], object]) -> None:
    with suppress(UsageError, OSError):  # the build that needs it will say what is wrong
        step()
