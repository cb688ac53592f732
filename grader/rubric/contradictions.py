"""What is wrong with a rubric whose keys are each well formed, as pairs of a key and a cause."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import asdict

from grader.records import Shape
from grader.rubric.questions import check_questions
from grader.rubric.schema import Code, Rubric, shape_of

_COLUMNS = {"student", "score", "max_score", "status"}  # of grades.csv


def contradictions(rubric: Rubric) -> Iterator[tuple[str, str]]:
    criteria = rubric.criteria.by_id()
    if not rubric.max_scores:
        yield "criteria", "there is nothing to grade: give criteria or questions"
    if bool(criteria) != bool(rubric.code):
        yield "criteria", "code and criteria go together: give both, or remove both with null"
    for id in rubric.questions.keys() & (_COLUMNS | asdict(rubric.criteria).keys()):
        yield f"questions.{id}", "that id is taken; choose another"
    for id, criterion in criteria.items():
        if (items := getattr(criterion, "items", None)) and not any(asdict(items).values()):
            yield f"criteria.{id}.items", "at least one item needs a weight above 0"
    if rubric.code:
        yield from _in_code(rubric, rubric.code)
    try:
        check_questions(rubric.questions, rubric.parameters)
    except ValueError as error:
        key, _, cause = str(error).partition(": ")
        yield f"questions.{key}", cause


def _in_code(rubric: Rubric, code: Code) -> Iterator[tuple[str, str]]:
    if not any(not given.hidden for given in code.inputs.values()):
        yield "code.inputs", "at least one input must be public"
    if (code.entry == "kernel") != bool(code.launch):
        yield "code.launch", "is needed with `entry: kernel`, and only then"
    if code.entry == "kernel" and rubric.criteria.cuda_calls:
        yield "criteria.cuda_calls", "a bare kernel makes no CUDA calls; remove it with null"
    if code.entry == "function" and not code.driver:
        yield "code.driver", "is needed with `entry: function`"
    if rubric.criteria.speed and not code.large_sizes:
        yield "criteria.speed", "needs code.large_sizes"
    for name in (*code.starter, *code.solution, *code.files, *code.units):
        if Path(name).is_absolute() or ".." in Path(name).parts:
            yield "code", f"{name} must be a name inside the solution's folder"
    shapes: dict[str, list[Shape]] = {
        "code.size": [shape_of(code.size)],
        "code.other_sizes": [shape_of(size) for size in code.other_sizes],
        "code.large_sizes": [shape_of(size) for size in code.large_sizes],
        "code.inputs": [shape_of(given.size or code.size) for given in code.inputs.values()],
    }
    if min(shape_of(code.size)) < 4:
        yield "code.size", "must be at least 4, so that sharing the work can be told from not sharing it"
    for key, listed in shapes.items():
        if code.size_macro and any(len(set(shape)) > 1 for shape in listed):
            yield key, f"{code.size_macro} is one number, so every size must be square"
        if code.standard_launch == "one-block" and any(rows * cols > 1024 for rows, _, cols in listed):
            yield key, "one block holds at most 32 x 32 threads; for more, set code.standard_launch to own-block"
