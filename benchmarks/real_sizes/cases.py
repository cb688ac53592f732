"""Reads the cases. Each is an edit of a rubric's model solution, or has files of its own."""

from pathlib import Path
from typing import NamedTuple

import yaml

HERE = Path(__file__).parent
REFERENCE = HERE.parent.parent / "reference"


class Case(NamedTuple):
    """One solution, and its label."""

    id: str
    rubric: str
    right: bool
    why: str
    shows_at: tuple[tuple[int, int, int], ...] = ()  # calls in one process, of which the last is wrong
    at: str = ""  # text on the line to change
    edit: dict[str, str] = {}
    files: dict[str, str] = {}

    def sources(self) -> dict[str, str]:
        """Returns the upload's files."""
        paths = [path for part in ("starter", "solution") for path in (REFERENCE / self.rubric / part).iterdir()]
        sources = {path.name: path.read_text() for path in paths} | self.files
        solution = {path.name for path in (REFERENCE / self.rubric / "solution").iterdir()}
        for old, new in self.edit.items():
            assert any(old in sources[name] for name in solution), f"{self.id}: nothing to edit: {old}"
            sources |= {name: sources[name].replace(old, new) for name in solution}
        return sources

    def write(self, folder: Path) -> Path:
        """Writes the upload into a new folder inside `folder`, and returns that."""
        (upload := folder / self.id).mkdir(parents=True)
        for name, text in self.sources().items():
            (upload / name).write_text(text)
        return upload


def read_cases(path: Path = HERE / "cases.yaml") -> list[Case]:
    """Returns the cases of a file."""
    return [Case(**fields) for fields in yaml.safe_load(path.read_text())]
