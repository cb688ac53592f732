"""A trial run of a program, which nobody sees and which leaves its folder as it was."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from grader.cuda.runtime.trace import RunMain


@contextmanager
def rehearsal_of(job: RunMain) -> Iterator[RunMain]:
    """Yields the same job, unseen and in a mirror of its folder, so that the program prints and writes only once."""
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as scratch:
        mirror = Path(scratch)
        for entry in job.folder.iterdir():
            if entry in job.readable:  # it may be the output of an earlier run, to be written again
                shutil.copyfile(entry, mirror / entry.name)
            else:
                (mirror / entry.name).symlink_to(entry)
        arguments = tuple(from_elsewhere(argument, job.folder) for argument in job.arguments)
        yield replace(job, arguments=arguments, folder=mirror, interactive=False, readable=(job.folder, *job.readable))


def from_elsewhere(argument: str, folder: Path) -> str:
    """Returns the argument with any path that leads out of the folder made absolute."""
    return ",".join(str(folder / name) if name.startswith("../") else name for name in argument.split(","))
