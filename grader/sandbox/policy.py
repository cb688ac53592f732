"""What a confined program may touch and use."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

MIB = 1 << 20
Limit = Literal["", "cpu", "idle", "output", "memory"]


class Limits(Struct, frozen=True):
    """How much a confined program may use."""

    cpu_seconds: float = 20
    idle_seconds: float = 5  # asleep or blocked; waiting for a core on a busy machine does not count
    memory_bytes: int = 2048 * MIB  # address space, of each process
    file_bytes: int = 128 * MIB  # of each file, and of all new files together
    output_bytes: int = MIB  # of standard output and standard error together
    may_spawn: bool = False  # a compiler starts programs and deletes their files; a student's program does neither


class Policy(Struct, frozen=True):
    """The files that a confined program may reach, and its limits."""

    folder: Path  # the working folder, and the only place that may be written
    readable: tuple[Path, ...] = ()  # beyond the toolchain and the system's libraries
    limits: Limits = Limits()
    variables: dict[str, str] = {}  # of its environment, beyond the few that every program gets
