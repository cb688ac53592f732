"""Where the data folders and the cache are."""

import os
from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries the data folders inside the package; a checkout has them beside it.
DATA = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent
REFERENCE = DATA / "reference"
RUBRICS = DATA / "rubrics"
TEMPLATES = DATA / "templates"


def cache_folder() -> Path:
    """Holds what is built once from our own sources. Never anything of a student's."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "matmul-grader"
    folder.mkdir(parents=True, exist_ok=True)
    return folder
