"""Makes a submission's later builds and its expected products early, while a student waits for `check`.

The results are thrown away. The caches of the compilers and of the reference then serve the real runs.
"""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module

from grader.cuda.python.servers import guest_server, uses_numba
from grader.experiments.builds import Builds
from grader.experiments.entries import SubmissionRunner
from grader.experiments.options import RunOptions
from grader.rubric.inputs import demo_inputs
from grader.rubric.schema import shape_of

_SWITCH_SECONDS = 0.0002  # at Python's usual 5 ms, each answer from a compiler would wait for the other thread


@contextmanager
def prebuilding(runner: SubmissionRunner) -> Iterator[None]:
    """Works ahead in threads while the block runs, and then waits for them, so that none outlasts its check."""
    is_over = threading.Event()
    tasks = (partial(_build, runner), partial(_compute_products, runner, is_over))
    threads = [threading.Thread(target=_quietly, args=[task]) for task in tasks]
    usual_interval = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        is_over.set()
        for thread in threads:
            thread.join()
        sys.setswitchinterval(usual_interval)


def _quietly(task: Callable[[], None]) -> None:
    with suppress(Exception):  # the run that needs it will say what is wrong
        task()


def _build(runner: SubmissionRunner) -> None:
    code, shape = runner.code, runner.shape
    if code.is_python:  # its builds take runs, and the server for those takes longest to start
        guest_server(uses_numba(runner.sources))
        return
    kernels = Builds(runner.project, code, needs_host_code=False)
    if kernels.device(shape).ptx is None:
        return
    others = sorted(map(shape_of, code.other_sizes))
    kernels.expect(others)
    for other in others:
        kernels.device(other)
    kernels.device(shape, RunOptions(debug=True))
    # The sweep runs right host code at one more size: the next larger one.
    macro, larger = code.size_macro, [other[0] for other in others if other > shape]
    if macro and larger and runner.has_host_code and runner.project.driver_depends_on(macro, runner.builds.host(shape)):
        runner.project.with_macro(macro, larger[0]).host()


def _compute_products(runner: SubmissionRunner, is_over: threading.Event) -> None:
    probes = (runner.probe(shape_of(size)) for size in runner.code.other_sizes)
    for test_input in (runner.probe(runner.shape), *demo_inputs(runner.code), *probes):
        if is_over.is_set():  # as when the code does not compile
            return
        runner.expected(test_input)
    for module in ("numpy.ma", "numpy.random"):  # which NumPy would import in the middle of the first run
        import_module(module)
