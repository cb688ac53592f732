"""Reads the submitters and times in Gradescope's submission_metadata.yml.

The file also holds each submission's whole history and autograder output, and can be far larger than the uploads. So it
is read as a stream of events, and only what is needed is kept. Values stay text: a student number may start with 0.
"""

from collections.abc import Iterator
from typing import IO, Any

import yaml

from grader.intake.limits import UnreadableFileError

_WANTED = {":submitters", ":created_at"}


def read_records(stream: IO[bytes]) -> dict[str, Any]:
    """Returns each submission's `:submitters` and `:created_at`, by the name of its folder."""
    events = yaml.parse(stream, yaml.CSafeLoader)
    anchors: dict[str, Any] = {}
    start = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
    if not isinstance(start, yaml.MappingStartEvent):
        raise UnreadableFileError("it is not a list of submissions")
    records = _value(start, events, anchors, depth=0)
    return {name: record for name, record in records.items() if isinstance(record, dict)}


def _value(event: yaml.Event, events: Iterator[yaml.Event], anchors: dict[str, Any], depth: int) -> Any:
    """Builds the YAML value that starts at `event`. Of a submission's keys, only the wanted ones are kept."""
    if depth > 50:
        raise UnreadableFileError("it is nested too deeply")
    if isinstance(event, yaml.AliasEvent):
        return anchors.get(str(event.anchor))
    value: Any
    if isinstance(event, yaml.ScalarEvent):
        value = None if event.implicit[0] and event.value in ("", "~", "null") else event.value
    else:
        items = []
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            items.append(_value(inner, events, anchors, depth + 1))
        value = items
        if isinstance(event, yaml.MappingStartEvent):
            pairs = zip(map(str, items[::2]), items[1::2], strict=True)
            value = {key: item for key, item in pairs if depth != 1 or key in _WANTED}
    if isinstance(event, yaml.NodeEvent) and event.anchor:
        anchors[event.anchor] = value
    return value
