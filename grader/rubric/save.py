"""Writes a loaded rubric back into files that `load_rubric` reads."""

from typing import Any

import msgspec
import numpy as np
import yaml

from grader.rubric.matrices import matrix_sides
from grader.rubric.matrix_files import matrix_text
from grader.rubric.schema import Code, Rubric, shape_of

RUBRIC_FILE = "rubric.yaml"


def rubric_files(rubric: Rubric) -> dict[str, str]:
    """Returns `rubric.yaml` and the input files that it names, by path. It extends nothing, and holds the sources."""
    settings: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(rubric))
    del settings["digest"]
    if rubric.parts:  # each part holds all its keys
        del settings["code"], settings["criteria"]
    files = {}
    for part_id, part in rubric.graded_parts.items():
        written = settings["parts"][part_id]["code"] if part_id else settings["code"]
        for name, given in part.code.inputs.items():
            sides = matrix_sides(shape_of(given.size or part.code.size))
            for matrix, data in (("m", given.m), ("n", given.n)):
                if data:
                    written["inputs"][name][matrix] = path = input_path(part_id, part.code, name, matrix)
                    values = np.frombuffer(data, np.float32).reshape(sides[matrix.upper()])
                    files[path] = matrix_text(values, raw=path.endswith(".raw"))
    return files | {RUBRIC_FILE: yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, width=120)}


def input_path(part_id: str, code: Code, input_name: str, matrix: str) -> str:
    """Returns the name of the file for one matrix of a test input. libwb reads `.raw` files."""
    names = list(code.inputs)
    safe = {name: "".join(letter if letter.isalnum() else "-" for letter in name) for name in names}
    stem = safe[input_name]
    if list(safe.values()).count(stem) > 1:
        stem += f"-{names.index(input_name) + 1}"
    folder = f"inputs/{part_id}" if part_id else "inputs"
    return f"{folder}/{stem}-{matrix}.{'raw' if code.entry == 'main' else 'txt'}"
