"""Makes a submission's later builds early, on the idle core of a student who waits for `check`.

The builds are thrown away. The compiler's caches then serve the real ones.
"""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from grader.experiments.builds import Builds, all_defines, project_of
from grader.experiments.products.reference import reference_ptx
from grader.rubric.matrices import spec_of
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
    with suppress(Exception), project_of(sources, code, all_defines(code, student_defines)) as project:
        builds, shape = Builds(project, code, needs_host_code=False), shape_of(code.size)
        if builds.device(shape).ptx is None:
            return
        reference_ptx(spec_of(code))
        for size in code.other_sizes:
            builds.device(shape_of(size))
        builds.device(shape, debug=True)
