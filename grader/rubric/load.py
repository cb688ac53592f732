"""Turns a rubric's name or file into a checked, self-contained Rubric."""

import hashlib
import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from grader.errors import UsageError
from grader.rubric.contradictions import contradictions
from grader.rubric.key_types import Size
from grader.rubric.layers import Layer, author_of, merged, read_layers
from grader.rubric.matrix_files import read_matrix
from grader.rubric.questions import Question
from grader.rubric.schema import Code, Input, Rubric, shape_of
from grader.text import decoded

T = TypeVar("T")
MAX_SOURCE_BYTES = 2**20


class BadKeyError(Exception):
    def __init__(self, key: str, cause: str) -> None:
        super().__init__(f"{key}: {cause}" if key else cause)
        self.keys = re.findall(r"[^.\[\]]+", key)


def load_rubric(name_or_path: str | Path) -> Rubric:
    """A built-in rubric by name, or a YAML file. A bad one raises UsageError with its file, key and cause."""
    layers = read_layers(str(name_or_path), Path())
    try:
        rubric = _assemble(layers)
        for key, cause in contradictions(rubric):
            raise BadKeyError(key, cause)
    except BadKeyError as error:
        raise UsageError(f"{author_of(layers, error.keys)}: {error}") from None
    return replace(rubric, digest=hashlib.sha256(msgspec.json.encode(rubric)).hexdigest())


def _assemble(layers: list[Layer]) -> Rubric:
    settings: dict[str, Any] = {}
    for layer in layers:
        settings = merged(_less_outgrown_files(settings, layer.settings), layer.settings)
    if isinstance(settings.get("name"), int | float):
        settings["name"] = str(settings["name"])
    questions = _converted(settings.get("questions", {}), dict[str, Any], "questions")
    settings["questions"] = {id: _converted(given, Question, f"questions.{id}") for id, given in questions.items()}
    if "code" in settings:
        settings["code"] = code = _code(_converted(settings["code"], dict[str, Any], "code"), layers)
        sides = dict(zip(("rows", "inner", "cols"), shape_of(code.size), strict=True))
        settings["parameters"] = _converted(settings.get("parameters", {}), dict[str, float], "parameters") | sides
    return _converted(settings, Rubric, "")


def _less_outgrown_files(inherited: dict[str, Any], change: dict[str, Any]) -> dict[str, Any]:
    """A new size cannot use inherited input files of the old one, so those inputs are generated instead."""
    old, new = inherited.get("code"), change.get("code")
    if not isinstance(old, dict) or not isinstance(new, dict) or new.get("size") in (None, old.get("size")):
        return inherited
    inputs = _converted(old.get("inputs", {}), dict[str, dict[str, Any]], "code.inputs")
    outgrown = {name: {"m": None, "n": None} for name, given in inputs.items() if "size" not in given}
    return dict(merged(inherited, {"code": {"inputs": outgrown}}))


def _code(settings: dict[str, Any], layers: list[Layer]) -> Code:
    sources = {
        key: _sources(_path(layers, ["code", key], settings[key]), f"code.{key}")
        for key in ("starter", "solution", "driver")
        if isinstance(settings.get(key), str)
    }
    code = _converted(settings | sources | {"inputs": {}}, Code, "code")
    inputs = _converted(settings.get("inputs", {}), dict[str, dict[str, Any]], "code.inputs")
    return replace(code, inputs={name: _input(name, given, code.size, layers) for name, given in inputs.items()})


def _input(name: str, settings: dict[str, Any], usual_size: Size, layers: list[Layer]) -> Input:
    key = f"code.inputs.{name}"
    given = _converted(settings | {"m": None, "n": None}, Input, key)
    if ("m" in settings) != ("n" in settings):
        raise BadKeyError(key, "give both files, m and n, or neither")
    if given.hidden and "m" not in settings:
        raise BadKeyError(key, "a hidden input needs files; for generated ones give code.hidden a secret seed")
    rows, inner, cols = shape_of(given.size or usual_size)
    matrices = {}
    for side, shape in (("m", (rows, inner)), ("n", (inner, cols))):
        if side in settings:
            path = _path(layers, ["code", "inputs", name, side], str(settings[side]))
            try:
                matrices[side] = read_matrix(path, *shape).tobytes()
            except (ValueError, OSError) as error:
                raise BadKeyError(f"{key}.{side}", f"{path} {error}") from None
    return replace(given, **matrices)


def _path(layers: list[Layer], keys: list[str], written: str) -> Path:
    """Paths are taken from the folder of the file that gives them."""
    path = author_of(layers, keys).parent / Path(written.replace("\\", "/")).expanduser()
    if not path.exists():
        raise BadKeyError(".".join(keys), f"{path} does not exist")
    return path


def _sources(path: Path, key: str) -> dict[str, str]:
    """A file, or a folder's text files."""
    root, files = (path.parent, [path]) if path.is_file() else (path, sorted(path.rglob("*")))
    sources = {}
    for file in files:
        name = file.relative_to(root)
        if not file.is_file() or any(part.startswith(".") for part in name.parts):
            continue
        text = decoded(file.read_bytes()) if file.stat().st_size <= MAX_SOURCE_BYTES else None
        if text is None or "\0" in text:
            raise BadKeyError(key, f"{file} is not a text file of at most 1 MiB; move it out of the folder")
        sources[name.as_posix()] = text
    return sources


def _converted(value: object, kind: type[T], key: str) -> T:
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        cause, _, inner_key = str(error).partition(" - at `$")
        key += inner_key.rstrip("`").replace("[...]", "")
        if field := re.fullmatch(r"Object (contains unknown|missing required) field `(.*)`", cause):
            key, cause = f"{key}.{field[2]}", "is not a known key" if "unknown" in field[1] else "is missing"
        raise BadKeyError(key.strip("."), cause.replace("`object`", "keys and values").replace("`", "")) from None
