"""For every type, each order of summation passes, and a coarser type, NaN and a dropped term fail."""

import numpy as np
import pytest
from msgspec.structs import replace

from grader import load_rubric
from grader.experiments.products.compare import compare
from grader.experiments.products.reference import expected_product
from grader.rubric.inputs import demo_inputs, probe


def terms_of(test_input):
    """The products M[i, k] * N[k, j], by k."""
    return test_input.m.T[:, :, None] * test_input.n[:, None, :]


def summed_in(dtype, terms):
    total = np.zeros(terms.shape[1:], dtype)
    for term in terms:
        total = total + term.astype(dtype)
    return total.astype(np.float64)


@pytest.mark.parametrize("name", ["mp1.1", "tiled"])
def test_the_tolerance_on_every_test_input(name, device_kind):
    code, random = load_rubric(name).code, np.random.default_rng(1)
    for test_input in demo_inputs(code):
        expected, terms = expected_product(test_input, code.tolerance, device_kind), terms_of(test_input)

        def pattern(output, test_input=test_input, expected=expected):
            return compare(output, test_input, expected).pattern

        for order in (terms, terms[::-1], np.sort(terms, axis=0), random.permutation(terms)):
            assert pattern(summed_in(np.float32, order)) == "right"
        assert pattern(test_input.m.astype(np.float16) @ test_input.n) == "imprecise"
        assert pattern(np.where(np.eye(*expected.product.shape), np.nan, expected.product)) == "not-a-number"
        assert pattern(terms[1:].sum(axis=0)) == "missing-terms"
        one_cell_short = expected.product.copy()
        one_cell_short[-1, -1] -= min(terms[:, -1, -1], key=abs)
        assert pattern(one_cell_short) != "right"


@pytest.mark.parametrize("layout", ["row-major", "column-major"])
@pytest.mark.parametrize("element_type", ["double", "int", "half", "bfloat16"])
def test_the_tolerance_follows_the_type(element_type, layout, device_kind):
    code, random = replace(load_rubric("kernel").code, type=element_type, layout=layout), np.random.default_rng(1)
    for test_input in demo_inputs(code):
        expected, terms = expected_product(test_input, code.tolerance, device_kind), terms_of(test_input)
        for order in (terms, terms[::-1], random.permutation(terms)):
            assert compare(summed_in(test_input.spec.p.dtype, order), test_input, expected).pattern == "right"
        if element_type == "double":
            assert compare(summed_in(np.float32, terms), test_input, expected).pattern == "imprecise"
        # In 16 bits, one term among many of the same sign is lost in the rounding. The signed inputs catch it.
        if element_type in ("double", "int") or test_input.m.min() < 0:
            assert compare(terms[1:].sum(axis=0), test_input, expected).pattern != "right"


def test_a_product_too_large_to_draw_may_be_right_wherever_it_is_written():
    test_input = probe((300, 2, 300))
    expected = expected_product(test_input, load_rubric("tiled").code.tolerance, "cpu")
    written = np.tri(300, dtype=bool)
    assert compare(expected.product * written, test_input, expected, written).pattern == "unwritten"
