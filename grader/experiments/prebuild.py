"""Makes a submission's later builds early, on the idle core of a student who waits for `check`.

The builds are thrown away. The compiler's caches then serve the real ones.
"""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from grader.cuda.python.servers import guest_server, uses_numba
from grader.experiments.builds import Builds
from grader.experiments.entries import open_runner
from grader.experiments.options import RunOptions
from grader.experiments.products.reference import reference_ptx
from grader.rubric.schema import Code, shape_of


@contextmanager
def prebuilding(sources: Mapping[str, str], code: Code, student_defines: Mapping[str, str]) -> Iterator[None]:
    """Makes the builds in a thread while the block runs, and then waits for it, so that none outlasts its check."""
    thread = threading.Thread(target=_build, args=(sources, code, student_defines))
    thread.start()
    try:
        yield
    finally:
        thread.join()


def _build(sources: Mapping[str, str], code: Code, student_defines: Mapping[str, str]) -> None:
    # The run that needs a build will say what is wrong with it.
    with suppress(Exception), open_runner(sources, code, student_defines) as runner:
        if code.is_python:  # its builds take runs, and the server for those takes longest to start
            guest_server(uses_numba(sources))
            reference_ptx(runner.spec)
            return
        kernels, shape = Builds(runner.project, code, needs_host_code=False), shape_of(code.size)
        if kernels.device(shape).ptx is None:
            return
        reference_ptx(runner.spec)
        others = sorted(map(shape_of, code.other_sizes))
        kernels.expect(others)
        for other in others:
            kernels.device(other)
        # The sweep runs right host code at one more size: the next larger one.
        if code.size_macro and (larger := [other for other in others if other > shape]):
            runner.builds.host(larger[0])
        kernels.device(shape, RunOptions(debug=True))
