"""Where the data folders and the cache are."""

import os
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from grader.errors import UsageError

PACKAGE = Path(__file__).parent
# A wheel carries the data folders inside the package; a checkout has them beside it.
DATA = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent
REFERENCE = DATA / "reference"
RUBRICS = DATA / "rubrics"
TEMPLATES = DATA / "templates"
EDITOR_BUNDLE = TEMPLATES / "web" / "bundle" / "codemirror.js"  # absent if npm failed when the package was built


def cache_folder() -> Path:
    """Returns the folder for what is built once from our own sources. Nothing of a student's is kept there.

    It is in the user's cache or, if that cannot be written, among the temporary files.
    """
    with suppress(OSError, RuntimeError):  # Path.home raises the second for a user who has no home
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "matmul-grader")
        if not folder.is_dir():
            folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    return _temporary_cache_folder()


def _temporary_cache_folder() -> Path:
    folder = Path(tempfile.gettempdir()) / f"matmul-grader-{os.geteuid()}"
    with suppress(FileExistsError):
        folder.mkdir(mode=0o755)
    # We run programs from this folder, and anyone could have made one of that name.
    status = folder.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.geteuid() or status.st_mode & 0o022:
        raise UsageError(
            f"your cache folder cannot be written, and {folder} is not yours alone. "
            "Set XDG_CACHE_HOME to a folder that you can write."
        )
    return folder
