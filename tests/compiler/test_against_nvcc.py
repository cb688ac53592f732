"""Our verdict on each program of benchmarks/building is nvcc's recorded one, or differs for a stated reason."""

import re

import pytest
import yaml

from benchmarks.building.verdicts import PROGRAMS, RECORDED, expected_verdicts, our_verdict, sources_of

EXPECTED = expected_verdicts()
# These take seconds each, so only `python -m benchmarks.building` builds them.
SLOW = re.compile(r"#include <(cuda/|cooperative_groups|bits/|type_traits|array)|std::sqr\b")
QUICK = [name for name in PROGRAMS if not SLOW.search(sources_of(name)["main.cu"])]
WRONG = [name for name in QUICK if name.startswith("wrong-")]  # test_failures.py has their like, so a few will do


def test_every_program_has_a_recorded_verdict():
    assert yaml.safe_load(RECORDED.read_text()).keys() == EXPECTED.keys() == PROGRAMS.keys()
    assert len(PROGRAMS) >= 100


@pytest.mark.parametrize("name", [name for name in QUICK if name not in WRONG] + WRONG[::4])
def test_the_verdict_is_as_expected(name):
    verdict, failure = our_verdict(name)
    assert verdict == EXPECTED[name], failure
    assert verdict != "fails" or failure.place
