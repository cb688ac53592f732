import numpy as np
import pytest

from grader.cuda.devices import open_device
from grader.experiments.host_runs.changed_inputs import ChangedInputsDevice
from grader.rubric.inputs import TestInput


@pytest.mark.parametrize("values", range(2, 10))
def test_every_input_value_changes_even_if_both_matrices_hold_the_same(values):
    m, n = np.random.default_rng(values).integers(1, values + 1, (2, 12, 12)).astype(float)
    with open_device("cpu", "") as device:
        changed = ChangedInputsDevice(device, TestInput("same", m, n)).changed_input
    assert (changed.m != m).all() and (changed.n != n).all()
