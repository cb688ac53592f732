"""A program written against an earlier release keeps working."""

import json
from pathlib import Path

import pytest
from release.surface import surface

import grader
from grader.cli.options import rubric_for


@pytest.fixture(params=["surface.json", "second/surface.json"])
def release(request):
    return json.loads((Path(__file__).parent / request.param).read_text())


def test_the_names_are_still_there(release):
    assert set(release["names"]) <= set(grader.__all__)
    rubric = grader.load_rubric("mp1.1")
    assert isinstance(rubric, grader.Rubric)
    assert (rubric.name, rubric.title, len(rubric.digest)) == ("mp1.1", "Matrix multiplication in one block", 64)
    assert rubric.max_scores == {"demo": 25, "cuda_calls": 20, "thread_ids": 20, "q1": 15, "q2": 20}


@pytest.mark.parametrize("kind", ["functions", "records"])
def test_parameters_and_fields_keep_their_order_and_new_ones_are_optional(release, kind):
    current = surface()[kind]
    for name, released in release[kind].items():
        assert [item for item in current[name].items() if item[0] in released] == list(released.items()), name
        assert not any(new["required"] for key, new in current[name].items() if key not in released), name
        if name != "Result":  # whose fields are given by keyword only
            assert list(current[name])[: len(released)] == list(released), name


def test_each_command_keeps_its_options_and_new_ones_are_optional(release):
    commands = surface()["commands"]
    for command, released in release["commands"].items():
        for flag, old in released.items():
            new = commands[command][flag]
            if command in ("check", "run") and flag == "--rubric" and old["default"] != "None":
                new = new | {"default": rubric_for(Path("no-hand-out"), None)}  # a hand-out's rubric.yaml comes first
            assert (new["default"], new["takes_value"]) == (old["default"], old["takes_value"]), (command, flag)
            assert new["required"] <= old["required"] and set(new["choices"]) >= set(old["choices"]), (command, flag)
        assert not any(new["required"] for flag, new in commands[command].items() if flag not in released), command
