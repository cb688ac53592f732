"""Every summation order passes; half precision, NaN and a dropped term fail."""

import numpy as np
import pytest

from grader import load_rubric
from grader.experiments.compare import compare
from grader.experiments.expected import expected_product
from grader.rubric.inputs import demo_problems, probe


@pytest.mark.parametrize("name", ["mp1.1", "tiled"])
def test_the_tolerance_on_every_test_input(name, device_kind):
    code, random = load_rubric(name).code, np.random.default_rng(1)
    for problem in demo_problems(code):
        expected = expected_product(problem, code.tolerance, device_kind)
        terms = problem.m.T[:, :, None] * problem.n[:, None, :]

        def pattern(output, problem=problem, expected=expected):
            return compare(np.asarray(output, np.float32), problem, expected).pattern

        for order in (terms, terms[::-1], np.sort(terms, axis=0), random.permutation(terms)):
            assert pattern(np.cumsum(order, axis=0, dtype=np.float32)[-1]) == "right"
        assert pattern(problem.m.astype(np.float16).astype(np.float32) @ problem.n) == "imprecise"
        assert pattern(np.where(np.eye(*expected.product.shape), np.nan, expected.product)) == "not-a-number"
        assert pattern(terms[1:].sum(axis=0)) == "missing-terms"
        one_cell_short = expected.product.copy()
        one_cell_short[-1, -1] -= min(terms[:, -1, -1], key=abs)
        assert pattern(one_cell_short) != "right"


def test_a_product_too_large_to_draw_may_be_right_wherever_it_is_written():
    problem = probe((300, 2, 300))
    expected = expected_product(problem, load_rubric("tiled").code.tolerance, "cpu")
    written = np.tri(300, dtype=bool)
    assert compare(expected.product * written, problem, expected, written).pattern == "unwritten"
