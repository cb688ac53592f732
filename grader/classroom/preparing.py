"""Starts a class's workers early. It imports little, so that what takes longest starts first."""

from functools import partial
from importlib import import_module
from pathlib import Path

from grader.classroom.workers import LocalPool
from grader.cuda.compiler.starting import prepare_toolchain, warm_up


def start_workers(pool: LocalPool, submissions: Path, device_choice: str) -> None:
    """Starts about as many workers as the uploads and the model solution can use. More start when they are needed."""
    count = 1 + len(list(submissions.glob("*"))) if submissions.is_dir() else pool.capacity * submissions.exists()
    if not count:
        return
    pool.start_early(count, partial(_prepare, device_choice))
    prepare_toolchain(for_others=True)
    from grader.reports.rendering import compile_pages

    compile_pages()  # while they start, or each would do it for its first report


def _prepare(device_choice: str) -> None:
    """Starts the GPU's process and the compilers, and meanwhile imports the grader."""
    if device_choice != "cpu":
        from grader.cuda.devices.gpu import expect_gpu

        expect_gpu()
    warm_up()
    import_module("grader.classroom.student")
    import_module("grader.experiments.plan")
