"""A program written against the first release keeps working."""

import json
from pathlib import Path

import pytest
from release.surface import surface

import grader
from grader.cli.options import rubric_for

RELEASED = json.loads((Path(__file__).parent / "surface.json").read_text())


def test_the_names_are_still_there():
    assert set(RELEASED["names"]) <= set(grader.__all__)
    rubric = grader.load_rubric("mp1.1")
    assert isinstance(rubric, grader.Rubric)
    assert (rubric.name, rubric.title, len(rubric.digest)) == ("mp1.1", "Matrix multiplication in one block", 64)
    assert rubric.max_scores == {"demo": 25, "cuda_calls": 20, "thread_ids": 20, "q1": 15, "q2": 20}


@pytest.mark.parametrize("kind", ["functions", "records"])
def test_parameters_and_fields_keep_their_order_and_new_ones_are_optional(kind):
    current = surface()[kind]
    for name, released in RELEASED[kind].items():
        assert [item for item in current[name].items() if item[0] in released] == list(released.items()), name
        assert not any(new["required"] for key, new in current[name].items() if key not in released), name
        if name != "Result":  # whose fields are given by keyword only
            assert list(current[name])[: len(released)] == list(released), name


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_a_command_keeps_its_options_and_new_ones_are_optional(command):
    current, released = surface()["commands"][command], RELEASED["commands"][command]
    for flag, old in released.items():
        new = current[flag]
        if command in ("check", "run") and flag == "--rubric":  # these look for a hand-out's rubric.yaml first
            new = new | {"default": rubric_for(Path("no-hand-out"), None)}
        assert (new["default"], new["takes_value"]) == (old["default"], old["takes_value"]), flag
        assert new["required"] <= old["required"] and set(new["choices"]) >= set(old["choices"]), flag
    assert not any(new["required"] for flag, new in current.items() if flag not in released)
