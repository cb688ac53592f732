"""Reads a rubric's YAML and all that it extends, and merges them."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import yaml
from msgspec import Struct

from grader.errors import UsageError
from grader.paths import RUBRICS
from grader.rubric.migrations import migrated
from grader.rubric.schema import FORMAT
from grader.text import decoded

MAX_BYTES = 2**20
MAX_VALUES = 100_000
# Under these keys, a name with nothing after it is a part with no changes, or a macro as `-DNAME` defines it.
_BLANK_ENTRIES = {"parts": "{}", "defines": "1"}


class Layer(Struct, frozen=True):
    """One YAML file of a rubric, less its `extends`."""

    path: Path
    settings: dict[str, Any]


def read_layers(name: str, folder: Path, children: tuple[Path, ...] = ()) -> list[Layer]:
    """Returns the rubrics that this one extends, oldest first, and then the rubric itself."""
    path = _locate(name, folder, children)
    if path.resolve() in [child.resolve() for child in children]:
        raise UsageError(f"{children[-1]}: extends: {name} leads back to this file")
    settings = migrated(_parse(path))
    version = settings.get("format", FORMAT)
    if str(version) != str(FORMAT):
        raise UsageError(f"{path}: format: this version of mmgrade reads format {FORMAT}, and the file says {version}")
    parents = settings.pop("extends", [])
    names = parents if isinstance(parents, list) else [parents]
    inherited = [layer for parent in names for layer in read_layers(str(parent), path.parent, (*children, path))]
    return [*inherited, Layer(path, settings)]


def merged(base: Any, change: Any) -> Any:
    """Returns `base` with a change applied. Mappings merge by key, null removes a key, and other values replace."""
    if not isinstance(change, dict):
        return change
    result = dict(base) if isinstance(base, dict) else {}
    for key, value in change.items():
        if value is None:
            result.pop(str(key), None)
        else:
            result[str(key)] = merged(result.get(str(key)), value)
    return result


def author_of(layers: Sequence[Layer], keys: Sequence[str]) -> Path:
    """Returns the last file that sets a key or, if none does, the nearest key above it."""
    for layer in reversed(layers):
        value: Any = layer.settings
        for key in keys:
            value = {str(k): v for k, v in value.items()}.get(key) if isinstance(value, dict) else None
        if value is not None:
            return layer.path
    return author_of(layers, keys[:-1])


def _locate(name: str, folder: Path, children: tuple[Path, ...]) -> Path:
    for path in (RUBRICS / f"{name.lower()}.yaml", folder / Path(name.replace("\\", "/")).expanduser()):
        if path.is_file():
            return path
    known = ", ".join(sorted(path.stem for path in RUBRICS.glob("*.yaml")))
    where = f"{children[-1]}: extends: " if children else ""
    raise UsageError(f"{where}{name} is neither a file nor a built-in rubric ({known})")


class _Loader(yaml.CSafeLoader):
    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        """Returns a value's tag. 1:16 is text, where YAML 1.1 would take it for 76 in base 60."""
        tag: str = super().resolve(kind, value, implicit)
        return self.DEFAULT_SCALAR_TAG if tag.endswith((":int", ":float")) and ":" in value else tag

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        """Builds a mapping, and refuses a repeated key, where YAML would let the second win in silence."""
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        for key, value in node.value:
            if isinstance(value, yaml.MappingNode) and (blank := _BLANK_ENTRIES.get(str(key.value))):
                value.value = [
                    (name, yaml.compose(blank) if _is_blank(entry) else entry) for name, entry in value.value
                ]
        # Elsewhere, a key with nothing after it changes nothing. Only a written `null` removes what was inherited.
        node.value = [(key, value) for key, value in node.value if not _is_blank(value)]
        return super().construct_mapping(node, deep)


def _is_blank(node: yaml.Node) -> bool:
    return bool(node.value == "" and node.tag.endswith(":null"))


def _parse(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_BYTES:
        raise UsageError(f"{path}: is larger than the limit of {MAX_BYTES // 2**20} MiB")
    try:
        settings = yaml.load(decoded(path.read_bytes()) or "", _Loader)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise UsageError(f"{path}: {line}{error.problem}. Check the indentation (spaces only) and quotes.") from None
    except (yaml.YAMLError, ValueError) as error:
        raise UsageError(f"{path}: {error}") from None
    if not isinstance(settings, dict):
        raise UsageError(f"{path}: is not a rubric: it should be YAML with keys such as `extends` and `name`")
    _refuse_endless(path, settings)
    return settings


def _refuse_endless(path: Path, settings: dict[str, Any]) -> None:
    """Refuses a huge or circular value, which aliases let a short file stand for."""
    waiting: list[Any] = [settings]
    for _ in range(MAX_VALUES):
        if not waiting:
            return
        value = waiting.pop()
        waiting.extend(value.values() if isinstance(value, dict) else value if isinstance(value, list) else ())
    raise UsageError(f"{path}: holds more than the limit of {MAX_VALUES:,} values")
