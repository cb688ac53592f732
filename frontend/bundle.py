"""Fetches CodeMirror with npm, and packs it into templates/web/bundle/ with its licences. Exits with 1 if it cannot.

It does nothing if the bundle was made from these very files, so a source distribution needs no Node.
"""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
INPUTS = ("package.json", "package-lock.json", "codemirror.js")
BUNDLE = HERE.parent / "templates" / "web" / "bundle" / "codemirror.js"
NPM_SECONDS = 60
# By default npm waits for minutes on a registry that does not answer.
FETCH_OPTIONS = ("--prefer-offline", "--fetch-retries=0", "--fetch-timeout=10000", "--no-audit", "--no-update-notifier")


def main() -> None:
    """Makes the bundle, unless it is up to date."""
    digest = hashlib.sha256(b"".join((HERE / name).read_bytes() for name in INPUTS)).hexdigest()
    banner = f"/* CodeMirror. Its licences are in LICENSES.txt. Built from {digest} */\n".encode()
    if BUNDLE.is_file() and BUNDLE.read_bytes().startswith(banner):
        return
    shutil.rmtree(BUNDLE.parent, ignore_errors=True)  # an older bundle may lack what the editor now imports
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        for name in INPUTS:
            shutil.copy(HERE / name, folder)
        _npm(folder, "ci", "--include=dev", "--include=optional", "--ignore-scripts", *FETCH_OPTIONS)
        _npm(folder, "run", "build")
        BUNDLE.parent.mkdir()
        BUNDLE.with_name("LICENSES.txt").write_text(_licences(folder), encoding="utf-8")
        BUNDLE.write_bytes(banner + (folder / "bundle.js").read_bytes())


def _npm(folder: Path, *arguments: str) -> None:
    command = ["npm", *arguments, "--loglevel=error"]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, start_new_session=True) as npm:
        try:
            if npm.wait(NPM_SECONDS):
                raise subprocess.SubprocessError(f"npm {arguments[0]} failed")
        finally:
            if npm.poll() is None:  # its children too, or pip would wait for them to close its pipes
                os.killpg(npm.pid, signal.SIGKILL)


def _licences(folder: Path) -> str:
    """Returns the licence of each package that the bundle may hold code of."""
    packages = json.loads((folder / "package-lock.json").read_bytes())["packages"]
    return "\n\n".join(
        f"{path.removeprefix('node_modules/')} {package['version']}\n\n{(folder / path / 'LICENSE').read_text('utf-8')}"
        for path, package in packages.items()
        if path and not package.get("dev")
    )


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.SubprocessError) as error:
        sys.exit(f"The editor of `mmgrade serve` was not built. It needs Node.js 18 or later, and npm: {error}")
