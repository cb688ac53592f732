"""Keeps a whole rubric in the rubric file format, which every later version loads."""

import tempfile
from array import array
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import yaml

from grader.rubric.load import load_rubric
from grader.rubric.schema import Rubric

_MAIN_FILE = "rubric.yaml"


def rubric_as_files(rubric: Rubric) -> dict[str, str]:
    """Returns the files of a rubric that needs no other, with its keys and hidden inputs."""
    return settings_as_files(msgspec.to_builtins(rubric, builtin_types=[bytes]))


def settings_as_files(settings: Mapping[str, Any]) -> dict[str, str]:
    """Returns a rubric file with these settings, and a file for each test matrix that they hold as float32 bytes."""
    files: dict[str, str] = {}

    def written(value: object) -> object:
        if isinstance(value, bytes):
            name = f"matrix-{len(files)}.txt"
            files[name] = " ".join(f"{number:.9g}" for number in array("f", value))
            return name
        if isinstance(value, Mapping):
            return {key: written(inner) for key, inner in value.items()}
        return [written(inner) for inner in value] if isinstance(value, list | tuple) else value

    keys = {key: value for key, value in settings.items() if key != "digest"}  # loading works that out
    text = yaml.dump(written(keys), Dumper=yaml.CSafeDumper, sort_keys=False)
    return files | {_MAIN_FILE: text}


def rubric_from_files(files: Mapping[str, str]) -> Rubric:
    """Loads a rubric from the files that `rubric_as_files` gave."""
    with tempfile.TemporaryDirectory(prefix="mmgrade-rubric-") as folder:
        for name, text in files.items():
            Path(folder, Path(name).name).write_text(text, encoding="utf-8")
        return load_rubric(Path(folder, _MAIN_FILE))
