"""Reads a trial: how good it was, and what to tell the student about it."""

from msgspec.structs import replace

from grader.checks.hazards import deserter_finding, fault_finding, hazard_findings
from grader.checks.marks import Findings, size_words
from grader.cuda.devices.interface import Hazard
from grader.experiments.evidence import CodeEvidence, Comparison, KernelRun, RunsAtSize
from grader.records import Place, Shape
from grader.wording import finding

# These say what the kernel computes, whichever way it is launched.
TELLING_PATTERNS = {
    "transposed-result",
    "swapped-operands",
    "transposed-m",
    "transposed-n",
    "transposed-both",
    "elementwise",
    "whole-numbers",
    "imprecise",
}


def is_serial(trial: KernelRun) -> bool:
    """One thread computes the whole product, whether or not others repeat it."""
    rows, inner, cols = trial.shape
    counts = trial.work.counts
    is_alone = counts.working_threads <= 1 and trial.work.writers == 1 and not trial.product.unwritten
    is_one_launch = counts.busiest_flops == counts.flops
    return counts.busiest_multiplies >= rows * inner * cols or (is_alone and is_one_launch)


def earns_points(trial: KernelRun) -> bool:
    return trial.work.arithmetic and not trial.endless and not is_serial(trial)


def shares_work(trial: KernelRun) -> bool:
    rows, _, cols = trial.shape
    strays = [h.threads for h in trial.hazards if h.kind == "out-of-bounds" and h.access == "write"]
    several_threads = max(trial.work.writers, trial.work.counts.working_threads, *strays) > 1
    all_do_one_cell = rows * cols - trial.product.unwritten == 1 and not strays
    return earns_points(trial) and several_threads and not all_do_one_cell


def merit(trial: KernelRun | None) -> tuple[int, ...]:
    """Orders two trials on one input. Covering P comes before safety, or doing less would look better."""
    if trial is None:
        return ()
    return (not trial.fault, trial.right, -trial.product.unwritten, trial.safe, shares_work(trial))


def under_own_launch(study: RunsAtSize) -> KernelRun | None:
    """The kernel under the student's grid and block, spared any slip of the host's in setting up memory."""
    is_honest = study.own is not None and (study.own.computed_on != "host" or study.replay is None)
    return max(study.own.trial if study.own and is_honest else None, study.replay, key=merit)


def with_unset_variables(trial: KernelRun, evidence: CodeEvidence) -> KernelRun:
    """The unoptimised run knows a variable's name and line best, so its account replaces the other."""
    if not evidence.unset_variables:
        return trial
    others = tuple(hazard for hazard in trial.hazards if hazard.space not in ("register", "local"))
    return replace(trial, hazards=evidence.unset_variables + others)


def why_unsafe(trial: KernelRun) -> Findings:
    grid, block, size = trial.geometry.grid, trial.geometry.block, size_words(trial.shape)
    fault = (fault_finding(trial.fault, grid, block, size),) if trial.fault and not _is_a_wild_index(trial) else ()
    harmful = [hazard for hazard in trial.hazards if hazard.kind != "early-exit"]
    if not trial.right:  # a stray read often does no harm, so it comes after what spoils the product
        harmful.sort(key=lambda hazard: hazard.kind == "out-of-bounds" and hazard.access == "read")
    deserters = [deserter_finding(hazard, grid, block, size) for hazard in _early_exits(trial) if _lacks_a_tile(trial)]
    return (*fault, *deserters, *hazard_findings(harmful, grid, block, size, trial.product.pattern == "right"))


def harmless_remarks(trial: KernelRun) -> Findings:
    harmless = [] if _lacks_a_tile(trial) else _early_exits(trial)
    return hazard_findings(harmless, trial.geometry.grid, trial.geometry.block, size_words(trial.shape), trial.right)


def _is_a_wild_index(trial: KernelRun) -> bool:
    """The line that faults has already strayed from a device array, so its pointer is not the host's."""
    strays = {hazard.place for hazard in trial.hazards if hazard.kind == "out-of-bounds"}
    return trial.fault is not None and trial.fault.kind == "illegal-address" and trial.fault.place in strays


def _early_exits(trial: KernelRun) -> list[Hazard]:
    return [hazard for hazard in trial.hazards if hazard.kind == "early-exit"][:1]


def _lacks_a_tile(trial: KernelRun) -> bool:
    """Shared memory is read that nobody fills, and not merely too soon."""
    kinds = {hazard.kind for hazard in trial.hazards if hazard.space == "shared"}
    return "uninitialized-read" in kinds and "race" not in kinds


def why_wrong(trial: KernelRun, evidence: CodeEvidence) -> Findings:
    """The causes of a wrong product. A product that a hazard explains is folded into the hazard."""
    if trial.right:
        return ()
    hazards = why_unsafe(trial)
    if trial.fault:
        return hazards
    if not trial.work.arithmetic and not trial.work.input_loads:
        return (*hazards, *why_no_points(trial, evidence))
    product = trial.product
    is_clear = product.pattern in TELLING_PATTERNS or (product.pattern == "missing-terms" and trial.safe)
    shown = product if is_clear or not hazards else replace(product, pattern="unwritten")
    store, load = line_of(trial, "write", evidence), line_of(trial, "read", evidence)
    described = product_findings(shown, trial.shape, store, load)
    return described + hazards if is_clear else hazards + described


def why_no_points(trial: KernelRun, evidence: CodeEvidence) -> Findings:
    if trial.endless:
        return why_unsafe(trial)[:1]
    place = evidence.kernels.get(trial.kernel)
    if not trial.work.arithmetic:
        rows, _, cols = trial.shape
        key = "idle" if trial.product.unwritten == rows * cols else "no-arithmetic"
        size = size_words(trial.shape)
        return (*why_unsafe(trial), finding(f"threads.{key}", "error", place, kernel=trial.kernel, size=size))
    return (finding("threads.serial", "error", place, threads=trial.work.counts.working_threads),)


def product_findings(product: Comparison, shape: Shape, store: Place | None, load: Place | None) -> Findings:
    """What the cells that were written hold, and then the cells that were not."""
    facts = {"product": product, "size": size_words(shape), "cells": shape[0] * shape[2], "inner": shape[1]}
    findings = []
    if product.pattern not in ("right", "unwritten"):
        facts["wanted"] = shape[::2]
        place = store if product.pattern == "transposed-result" else load
        findings.append(finding(f"product.{product.pattern}", "error", place, "", **facts))
    if product.unwritten:
        first = next(((row, line.index("-")) for row, line in enumerate(product.cells) if "-" in line), None)
        findings.append(finding("product.unwritten", "error", store, "", first=first, **facts))
    return tuple(findings)


def line_of(trial: KernelRun, access: str, evidence: CodeEvidence) -> Place | None:
    """The line that does most of the kernel's reading or writing of memory."""
    lines = [line for line in trial.work.counts.traffic if line.access == access and line.place]
    lines = [line for line in lines if line.space == "global" or access == "read"]
    return max(lines, key=lambda line: line.requests).place if lines else evidence.kernels.get(trial.kernel)
