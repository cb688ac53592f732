"""Makes a submission's builds and its expected products early, while a student waits for `check`.

The runs then find the host code built. The other results are thrown away, and the caches of the compilers and of the
reference serve them again.
"""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from grader.cuda.python.servers import guest_server, uses_numba
from grader.experiments.builds import Builds, larger_first
from grader.experiments.options import RunOptions
from grader.experiments.products.reference import expected_product
from grader.performance.gpu import gpu_model
from grader.rubric.inputs import demo_inputs, probe
from grader.rubric.matrices import spec_of
from grader.rubric.schema import Code, shape_of

_SWITCH_SECONDS = 0.0002  # at Python's usual 5 ms, each answer from a compiler would wait for the other thread


@contextmanager
def prebuilding(builds: Builds) -> Iterator[None]:
    """Works ahead in threads while the block runs, and then waits for them, so that none outlasts its check.

    Ctrl-C does not wait. The compilers end with the process.
    """
    is_over = threading.Event()
    threads = [threading.Thread(target=_quietly, args=[task], daemon=True) for task in _tasks(builds, is_over)]
    usual_interval = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    for thread in threads:
        thread.start()
    try:
        yield
    except KeyboardInterrupt:
        threads.clear()
        raise
    finally:
        is_over.set()
        for thread in threads:
            thread.join()
        sys.setswitchinterval(usual_interval)


def _tasks(builds: Builds, is_over: threading.Event) -> Iterator[Callable[[], object]]:
    code = builds.code
    if code.is_python:  # its builds take runs, and the server for those takes longest to start
        yield partial(guest_server, uses_numba(builds.sources))
    else:
        yield partial(builds.host, shape_of(code.size))
    if code.entry != "program":  # whose sizes and types are known only once its `main` has run
        yield partial(_compute_products, code, is_over)
        if not code.is_python:
            yield partial(_build_for_later_runs, builds)


def _quietly(task: Callable[[], object]) -> None:
    with suppress(Exception):  # the run that needs it will say what is wrong
        task()


def _build_for_later_runs(builds: Builds) -> None:
    code, kernels = builds.code, builds.of_kernels_alone()
    shape = shape_of(code.size)
    if kernels.device(shape).ptx is None:
        return
    kernels.device(shape, RunOptions(debug=True))
    others = larger_first(map(shape_of, code.other_sizes), shape)
    kernels.expect(others)
    for other in others:
        kernels.device(other)
    if code.large_sizes:
        builds.project.resources(kernels.device(shape), gpu_model(code.estimate_for).architecture)
    # The sweep runs right host code at one more size.
    macro, host = code.size_macro, builds.host(shape)
    if macro and others and host.can_run and builds.project.driver_depends_on(macro, host):
        builds.project.with_macro(macro, others[0][0]).host()


def _compute_products(code: Code, is_over: threading.Event) -> None:
    first, *others = (probe(shape_of(size), spec_of(code)) for size in (code.size, *code.other_sizes))
    for test_input in (first, *demo_inputs(code), *others):
        if is_over.is_set():  # as when the code does not compile
            return
        expected_product(test_input, code.tolerance)
