"""The hand-out: what students may see of a rubric."""

import jinja2
import msgspec
import yaml
from msgspec.structs import replace

from grader.paths import TEMPLATES
from grader.rubric.inputs import demo_problems
from grader.rubric.matrix_files import matrix_text
from grader.rubric.questions import without_keys
from grader.rubric.schema import Code, Rubric

RUBRIC_FILE = "rubric.yaml"


def has_hidden_inputs(rubric: Rubric) -> bool:
    return bool(rubric.code and (rubric.code.hidden or any(given.hidden for given in rubric.code.inputs.values())))


def without_hidden_inputs(rubric: Rubric) -> Rubric:
    if rubric.code is None:
        return rubric
    inputs = {name: given for name, given in rubric.code.inputs.items() if not given.hidden}
    return replace(rubric, code=replace(rubric.code, inputs=inputs, hidden=None))


def handout_files(rubric: Rubric) -> dict[str, str]:
    """The skeleton, the task, the public inputs and a rubric for `check`. Never a solution, a key or a hidden input."""
    public = without_hidden_inputs(rubric)
    public = replace(
        public,
        code=replace(public.code, solution={}) if public.code else None,
        questions={id: without_keys(question) for id, question in public.questions.items()},
        late=None,  # it names the students who have extensions
        check_shows_marks=False,  # there are no keys left to mark against
        digest="",
    )
    files = dict(public.code.starter) | _input_files(public.code) if public.code else {}
    template = jinja2.Template((TEMPLATES / "task.md.j2").read_text(encoding="utf-8"), trim_blocks=True)
    files.setdefault("TASK.md", template.render(rubric=public, rubric_file=RUBRIC_FILE) + "\n")
    return files | {RUBRIC_FILE: _rubric_text(public)}


def _input_name(code: Code, name: str, side: str) -> str:
    safe = "".join(character if character.isalnum() else "-" for character in name)
    return f"inputs/{safe}-{side}.{'raw' if code.entry == 'main' else 'txt'}"


def _input_files(code: Code) -> dict[str, str]:
    files = {}
    for problem in demo_problems(code):
        for side, matrix in (("m", problem.m), ("n", problem.n)):
            files[_input_name(code, problem.name, side)] = matrix_text(matrix, raw=code.entry == "main")
        if code.entry == "function" and not code.size_macro:
            files[_input_name(code, problem.name, "sizes")] = "{} {} {}\n".format(*problem.shape)
    return files


def _rubric_text(rubric: Rubric) -> str:
    """The starter is written into it, since the student will edit the files beside it."""
    settings = msgspec.json.decode(msgspec.json.encode(rubric))
    for name, given in rubric.code.inputs.items() if rubric.code else ():
        if rubric.code and given.m:
            settings["code"]["inputs"][name] |= {side: _input_name(rubric.code, name, side) for side in "mn"}
    return yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, width=120)
