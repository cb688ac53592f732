"""Writes mp1.1's input files beside this script: python test_inputs/make_inputs.py"""

from pathlib import Path

from grader.rubric.inputs import generate
from grader.rubric.matrix_files import matrix_text


def input_files() -> dict[str, str]:
    return {
        f"{values}-{side}.txt": matrix_text(matrix)
        for values in ("positive", "signed", "small")
        for side, matrix in zip("mn", generate(values, (16, 16, 16), values), strict=True)
    }


if __name__ == "__main__":
    for name, text in input_files().items():
        (Path(__file__).parent / name).write_text(text)
