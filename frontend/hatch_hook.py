"""Makes the editor's bundle whenever the package is built or installed from source."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):
    """Runs bundle.py. Its failure is no failure of the build, since all but the editor works without the bundle."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Runs before the files of a wheel, a source distribution or an editable install are gathered."""
        subprocess.run([sys.executable, Path(self.root) / "frontend" / "bundle.py"], check=False)
