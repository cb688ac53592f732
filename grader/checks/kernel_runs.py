"""Compares runs of a kernel, and picks the one by which to judge it."""

from msgspec.structs import replace

from grader.experiments.evidence import CodeEvidence, KernelRun, RunsAtSize


def shares_work(run: KernelRun) -> bool:
    """Returns whether several threads work, and on different cells of P."""
    rows, _, cols = run.shape
    stray_writers = [each.threads for each in run.hazards if each.kind == "out-of-bounds" and each.access == "write"]
    several_threads = max(run.work.writers, run.work.counts.working_threads, *stray_writers) > 1
    all_do_one_cell = rows * cols - run.product.unwritten == 1 and not stray_writers
    return run.is_parallel_attempt and several_threads and not all_do_one_cell


def rank(run: KernelRun | None) -> tuple[int, ...]:
    """Returns a key that sorts runs on one input from worse to better.

    Covering P comes before safety, or a launch that does less would look better.
    """
    if run is None:
        return ()
    return (not run.fault, run.right, -run.product.unwritten, run.safe, shares_work(run))


def under_own_launch(runs: RunsAtSize) -> KernelRun | None:
    """Returns the kernel's run on the student's grid and block: the own run, or the replay if that did better.

    An own run whose product came from the host says nothing of the kernel, so the replay always replaces it.
    """
    is_from_host = runs.own is not None and runs.own.computed_on == "host" and runs.replay is not None
    return max(None if is_from_host else runs.own_kernel, runs.replay, key=rank)


def with_unset_variables(run: KernelRun, evidence: CodeEvidence) -> KernelRun:
    """Returns the run with the unoptimised build's hazards on local variables, which know names and lines best."""
    if not evidence.unset_variables:
        return run
    others = tuple(hazard for hazard in run.hazards if hazard.space not in ("register", "local"))
    return replace(run, hazards=evidence.unset_variables + others)
