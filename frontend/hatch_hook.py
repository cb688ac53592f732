"""Makes the editor's bundle whenever the package is built or installed from source."""

import runpy
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags


class BundleHook(BuildHookInterface):
    """Runs bundle.py. Its failure is no failure of the build, since all but the editor works without the bundle."""

    @property
    def _script(self) -> str:
        return str(Path(self.root) / "frontend" / "bundle.py")

    def dependencies(self) -> list[str]:
        """Returns the packages that must be installed for this build alone."""
        return runpy.run_path(self._script)["build_requirements"](platform_tags())

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Runs before the files of a wheel, a source distribution or an editable install are gathered."""
        subprocess.run([sys.executable, self._script], check=False)
