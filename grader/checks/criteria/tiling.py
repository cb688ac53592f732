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
    loads, plain_loads = _loads(run, evidence), 2 * prod(run.shape)
    allowed = int(plain_loads * tiling.max_share_of_loads)
    facts = {"size": size_words(run.shape), "loads": loads, "plain": plain_loads, "shows_counts": shows_counts}
    causes: Findings = ()
    if not _does_all_the_work(run):
        causes = (*kernel.why_wrong(run, evidence), finding("threads.incomplete", "error"))
        causes = kernel.students_own(causes, run, evidence.main, evidence)
    elif loads > allowed:
        key, place = "no-reuse", kernel.busiest_line(run, "read", evidence)
        own, standard = evidence.main.own, evidence.main.standard
        if own and own.trace.launches and standard and standard.right and _loads(standard, evidence) <= allowed:
            key, place = "spare-blocks-load", own.trace.launches[0].place
        causes = (finding(f"threads.{key}", "error", place, "", allowed=allowed, grid=run.geometry.grid, **facts),)
    return Assessment((passed_unless("reuse", causes),), reason="" if causes else sentence("criteria.reused", **facts))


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
