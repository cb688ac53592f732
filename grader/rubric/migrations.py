"""Brings the keys of a rubric that was written for an earlier release up to date."""

from typing import Any

# Word lists of a question or of one of its parts, which the marker no longer has a use for.
_DROPPED_KEYS = ("asides", "working", "loose_unit", "loose_per")


def migrated(settings: dict[str, Any]) -> dict[str, Any]:
    """Returns one file's keys, less those that have left the schema."""
    return settings | {"questions": _without_dropped(settings["questions"])} if "questions" in settings else settings


def _without_dropped(questions: Any) -> Any:
    """Returns questions, or a question's parts, without the dropped keys. What is malformed is left for the schema."""
    if not isinstance(questions, dict):
        return questions
    return {
        id: {k: _without_dropped(v) if k == "parts" else v for k, v in keys.items() if k not in _DROPPED_KEYS}
        if isinstance(keys, dict)
        else keys
        for id, keys in questions.items()
    }
