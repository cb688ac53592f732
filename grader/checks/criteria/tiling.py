"""The criterion `tiling`: the kernel does all the work with few loads from global memory."""

from math import prod

from grader.checks.assessment import Assessment, Findings, ItemScore, SizeFault, passed_unless
from grader.checks.findings import kernel
from grader.checks.findings.phrases import size_words
from grader.experiments.evidence import CodeEvidence, KernelRun
from grader.rubric.criteria import Tiling
from grader.wording import finding, sentence

_ALLOWANCE_FOR_EDGES = 1.5  # a tile that is only partly filled gets less reuse


def assess_tiling(
    run: KernelRun | None, evidence: CodeEvidence, tiling: Tiling, kernel_faults: Findings, shows_counts: bool
) -> Assessment:
    """Assesses the kernel's run at the assignment's size, and then on larger matrices. Any means of reuse counts."""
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
    if causes or remarks:
        return Assessment(
            (passed_unless("reuse", causes),), remarks, "" if causes else sentence("criteria.reused", **counts)
        )
    larger = _runs_on_larger_matrices(evidence)
    most_per_multiply = 2 * tiling.max_share_of_loads * _ALLOWANCE_FOR_EDGES
    faults = [
        SizeFault(
            "reuse",
            (
                finding(
                    "threads.no-reuse-when-large",
                    "error",
                    evidence.kernels.get(each.kernel),
                    size=size_words(each.shape),
                    usual=counts["size"],
                ),
            ),
        )
        for each in larger
        if _loads(each, evidence) > most_per_multiply * each.work.multiplies
    ]
    passed = Assessment((ItemScore("reuse", 1),), reason=sentence("criteria.reused", **counts))
    return passed.with_size_faults("reuse", faults, 1 + len(larger))


def _runs_on_larger_matrices(evidence: CodeEvidence) -> list[KernelRun]:
    """Returns the runs at real sizes that did the work. Thin matrices are left out: tiles may not pay there."""
    runs = (each.kernel_run for each in evidence.real_sizes if each.kernel_run and each.verdict != "flawed")
    return [
        run for run in runs if min(run.shape) > max(evidence.main.shape) and 2 * run.work.multiplies >= prod(run.shape)
    ]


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
