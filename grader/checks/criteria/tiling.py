"""The criterion `tiling`: the kernel does all the work with few loads from global memory."""

from math import prod

from grader.checks.assessment import Assessment, Findings, ItemScore, passed_unless
from grader.checks.findings import kernel
from grader.checks.findings.phrases import size_words
from grader.experiments.evidence import CodeEvidence, KernelRun
from grader.rubric.criteria import Tiling
from grader.wording import finding, sentence


def assess_tiling(
    run: KernelRun | None, evidence: CodeEvidence, tiling: Tiling, kernel_faults: Findings, shows_counts: bool
) -> Assessment:
    """Assesses the kernel's run at the assignment's size. Any means of reuse counts, not only shared memory."""
    if run is None or not run.is_parallel_attempt:
        return Assessment((ItemScore("reuse", 0, kernel_faults),))
    plain_loads = 2 * prod(run.shape)
    allowed = int(plain_loads * tiling.max_share_of_loads)
    remarks: Findings = ()
    own, standard = evidence.main.own, evidence.main.standard
    # A grid with blocks to spare is the host's mistake, and costs the kernel nothing.
    if standard and standard.right and _loads(standard, evidence) <= allowed < _loads(run, evidence):
        if own and own.trace.launches and run.geometry.grid != standard.geometry.grid:
            place, size = own.trace.launches[0].place, size_words(run.shape)
            remarks = (finding("threads.spare-blocks-load", "warning", place, "", size=size, grid=run.geometry.grid),)
        run = standard
    loads = _loads(run, evidence)
    counts = {"size": size_words(run.shape), "loads": loads, "plain": plain_loads, "shows_counts": shows_counts}
    causes: Findings = ()
    if not _does_all_the_work(run):
        causes = (*kernel.why_wrong(run, evidence), finding("threads.incomplete", "error"))
        causes = kernel.students_own(causes, run, evidence.main, evidence)
    elif loads > allowed:
        line = kernel.busiest_line(run, "read", evidence)
        causes = (finding("threads.no-reuse", "error", line, "", allowed=allowed, **counts),)
    reason = "" if causes else sentence("criteria.reused", **counts)
    return Assessment((passed_unless("reuse", causes),), remarks, reason)


def _loads(run: KernelRun, evidence: CodeEvidence) -> int:
    """Returns how many elements the run loaded from global memory."""
    element_size = (evidence.spec.m.dtype.itemsize + evidence.spec.n.dtype.itemsize) // 2
    return run.work.counts.global_load_bytes // element_size


def _does_all_the_work(run: KernelRun) -> bool:
    """Returns whether the kernel loads all of M and N, and multiplies what it loaded as often as the product needs.

    A wrong index may send some of those multiplications astray. That is charged elsewhere, so half is enough here.
    """
    needed = prod(run.shape)
    uses_its_loads = run.input_products is None or 2 * run.input_products >= needed
    return run.work.loaded_all and (run.right or (run.work.multiplies >= needed and uses_its_loads))
