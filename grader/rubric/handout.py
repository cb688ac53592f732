"""Makes the hand-out: what students may see of a rubric."""

from collections.abc import Callable

import jinja2
from msgspec.structs import replace

from grader.paths import TEMPLATES
from grader.rubric.answer_sheet import SHEET_FILE, answer_sheet
from grader.rubric.inputs import demo_inputs
from grader.rubric.matrices import spec_of
from grader.rubric.matrix_files import matrix_text
from grader.rubric.questions import without_keys
from grader.rubric.save import RUBRIC_FILE, input_path, rubric_files
from grader.rubric.schema import Code, Rubric, shape_of
from grader.rubric.sizes import shape_range

__all__ = ["RUBRIC_FILE", "handout_files", "has_hidden_inputs", "with_code_changed", "without_hidden_inputs"]


def has_hidden_inputs(rubric: Rubric) -> bool:
    """Returns whether any test input is kept from students."""
    return rubric != without_hidden_inputs(rubric)


def without_hidden_inputs(rubric: Rubric) -> Rubric:
    """Returns the rubric with only its public test inputs."""

    def public(code: Code) -> Code:
        inputs = {name: given for name, given in code.inputs.items() if not given.hidden}
        return replace(code, inputs=inputs, hidden=None)

    return with_code_changed(rubric, public)


def with_code_changed(rubric: Rubric, change: Callable[[Code], Code]) -> Rubric:
    """Returns the rubric with a change made to its `code`, and to that of each part."""
    parts = {id: replace(part, code=change(part.code)) for id, part in rubric.parts.items()}
    return replace(rubric, code=change(rubric.code) if rubric.code else None, parts=parts)


def handout_files(rubric: Rubric) -> dict[str, str]:
    """Returns the skeleton, the task, the answer sheet, the public inputs and a rubric for `check`, by path.

    It never holds a solution, a key or a hidden input.
    """
    public = replace(
        with_code_changed(without_hidden_inputs(rubric), lambda code: replace(code, solution={})),
        questions={id: without_keys(question, rubric.parameters) for id, question in rubric.questions.items()},
        late=None,  # it names the students who have extensions
        check_shows_marks=False,  # there are no keys left to mark against
    )
    files = dict(public.code.starter) if public.code else {}
    for part_id, part in public.graded_parts.items():
        files |= _input_files(part_id, part.code)
    template = jinja2.Template((TEMPLATES / "task.md.j2").read_text(encoding="utf-8"), trim_blocks=True)
    template.globals.update(spec_of=spec_of, shape_of=shape_of, shape_range=shape_range)
    task = template.render(rubric=public, rubric_file=RUBRIC_FILE)
    files.setdefault("TASK.md", task + "\n")
    if rubric.questions:
        files[SHEET_FILE] = answer_sheet(rubric.questions)
    return files | rubric_files(public)


def _input_files(part_id: str, code: Code) -> dict[str, str]:
    """Returns the public inputs as files that the student's own `main` can read."""
    files = {}
    for test_input in demo_inputs(code):
        for name, matrix in test_input.matrices.items():
            path = input_path(part_id, code, test_input.name, name.lower())
            files[path] = matrix_text(matrix, raw=path.endswith(".raw"))
        if code.driver and not code.size_macro:
            files[input_path(part_id, code, test_input.name, "sizes")] = "{} {} {}\n".format(*test_input.shape)
    return files
