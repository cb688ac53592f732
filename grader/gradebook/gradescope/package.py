"""Writes a Gradescope autograder: its two scripts, the rubric, and this very package."""

import importlib.metadata
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import msgspec

from grader.gradebook.gradescope.results import failure
from grader.paths import DATA, EDITOR_BUNDLE, PACKAGE, REFERENCE, TEMPLATES
from grader.rubric.schema import Rubric

_SCRIPTS = ("setup.sh", "run_autograder")


def write_autograder(stream: IO[bytes], rubric: Rubric) -> None:
    """Writes the autograder's zip to the stream."""
    files = {name: (TEMPLATES / "gradescope" / name).read_bytes() for name in _SCRIPTS}
    files |= {
        "rubric.json": msgspec.json.encode(rubric),
        "failure.json": msgspec.json.encode(failure()),
        "requirements.txt": "".join(f"{line}\n" for line in _requirements(rubric)).encode(),
    }
    files |= {name: path.read_bytes() for name, path in sorted(_package())}
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in files.items():
            info = zipfile.ZipInfo(name)
            info.external_attr = (0o100755 if name in _SCRIPTS else 0o100644) << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)


def _package() -> Iterator[tuple[str, Path]]:
    """Yields this package's files, laid out as in a wheel. A loaded rubric needs no other rubric, starter or input."""
    for path in filter(_is_shipped, PACKAGE.rglob("*")):
        if not path.is_relative_to(PACKAGE / "data"):
            yield f"grader/{path.relative_to(PACKAGE)}", path
    for path in filter(_is_shipped, (*TEMPLATES.rglob("*"), *REFERENCE.iterdir())):
        yield f"grader/data/{path.relative_to(DATA)}", path


def _is_shipped(path: Path) -> bool:
    return path.is_file() and path.parent.name != "__pycache__" and path.parent != EDITOR_BUNDLE.parent


def _requirements(rubric: Rubric) -> list[str]:
    """Returns what pip must install. Any student may choose Numba, so a rubric in Python brings that extra."""
    extras = ["numba"] if rubric.code and rubric.code.is_python else []
    # In a checkout, the installed metadata may be older than the code.
    project = DATA / "pyproject.toml"
    if project.is_file():
        declared = tomllib.loads(project.read_text(encoding="utf-8"))["project"]
        return [
            *declared["dependencies"],
            *(line for name in extras for line in declared["optional-dependencies"][name]),
        ]
    lines = (line.partition("; extra == ") for line in importlib.metadata.requires("matmul-grader") or ())
    return [line for line, _, extra in lines if extra.strip("'\"") in ("", *extras)]
