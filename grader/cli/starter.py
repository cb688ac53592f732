"""`mmgrade starter`: writes the hand-out."""

from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from grader.cli.options import DEFAULT_RUBRIC, RubricOption
from grader.errors import UsageError
from grader.text import escape_control_characters


def starter(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write it.")],
    rubric: RubricOption = DEFAULT_RUBRIC,
) -> None:
    """Writes the hand-out: the skeleton, the task, the answer sheet, public inputs and a rubric with no secrets."""
    from grader.cuda.compiler import with_macro
    from grader.rubric.handout import handout_files, with_code_changed
    from grader.rubric.load import load_rubric
    from grader.rubric.schema import Code, shape_of

    def resized(code: Code) -> Code:
        """An inherited starter may be written for another size."""
        sized = with_macro(code.starter, code.size_macro, shape_of(code.size)[0]) if code.size_macro else None
        return replace(code, starter=sized or code.starter)

    loaded = with_code_changed(load_rubric(rubric), resized)
    files = {folder / name: text.encode() for name, text in handout_files(loaded).items()}
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise UsageError(
                f"{path} is already there, and may hold your work. Nothing was written: name a new folder."
            )
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    print(f"Wrote {len(files)} files. Start with {escape_control_characters(str(folder / 'TASK.md'))}.")
