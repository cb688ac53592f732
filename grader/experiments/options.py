"""The record that says how a run is made, and what is kept of it."""

from msgspec import Struct


class RunOptions(Struct, frozen=True):
    """How to make one run."""

    debug: bool = False  # turn the optimiser off
    pictures: bool = False  # keep who loaded and stored each element
    prints: bool = False  # build the kernels with their printf, and keep what they print; no such run is judged
    trace: bool = False  # count the multiplications of two loaded values, which is slow
    quick: bool = False  # in a launch of ours, see only whether it is right and safe
    zero_p: bool = False  # in a launch of ours, clear P, where cudaMalloc would leave it unset
    brief: bool = False  # give the host code time to pass over its matrices, but not to multiply them
    sampled: bool = False  # run only some blocks of a large launch
    leftovers: bool = False  # look at the inputs and the padding of P afterwards


PLAIN, PRINTING = RunOptions(), RunOptions(prints=True)
