"""Puts the checks together: from a submission's evidence to an assessment of each code criterion."""

from collections.abc import Iterator
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from grader.checks import calls, host, kernel
from grader.checks.compiling import build_lacks, build_warnings
from grader.checks.demo import assess_demo, study_of
from grader.checks.efficiency import assess_speed, assess_tiling
from grader.checks.marks import Assessment, Findings, size_words
from grader.checks.threads import LaunchResults, assess_threads, better_showing
from grader.experiments.evidence import CodeEvidence, KernelRun, RunsAtSize
from grader.result import Finding
from grader.rubric.criteria import Criteria
from grader.rubric.schema import Code
from grader.wording import finding, sentence

VAST_LAUNCH = 2**16  # threads
SPARE_THREADS = 8  # for each cell of P


class CodeAssessment(Struct, frozen=True):
    criteria: dict[str, Assessment]
    remarks: Findings
    taken: LaunchResults | None  # the launch that `thread_ids` took


def assess_code(evidence: CodeEvidence, code: Code, criteria: Criteria, shows_counts: bool) -> CodeAssessment:
    taken = better_showing(evidence, code, criteria.thread_ids.items if criteria.thread_ids else None)
    assessed = {"demo": assess_demo(evidence, code)}
    was_fed = True
    if code.entry != "kernel":
        at_main = calls.assess_calls(evidence.main, evidence)
        was_fed = _has_own_trial(evidence.main) and not calls.causes_of(at_main, ("memory", "inputs"))
        assessed["cuda_calls"] = _calls_over_demos(evidence, at_main)
    assessed["thread_ids"] = threads = assess_threads(evidence, code, taken, was_fed)
    faults = tuple(cause for mark in threads.marks for cause in mark.causes)
    if criteria.tiling:
        tiling = assess_tiling(taken.main if taken else None, evidence, criteria.tiling, faults, shows_counts)
        assessed["tiling"] = replace(tiling, doubt=threads.doubt if _has_lost(tiling) else "")
    if criteria.speed:
        demo_faults = tuple(cause for mark in assessed["demo"].marks for cause in mark.causes)
        assessed["speed"] = assess_speed(evidence, criteria.speed, faults + demo_faults)
    remarks = (*_edits(evidence), *build_warnings(evidence.device_diagnostics + evidence.host_diagnostics))
    remarks += _key_to_names(code, assessed)
    if lacks := tuple(_what_we_lack(evidence)):
        return CodeAssessment(
            {id: _left_to_a_person(one, lacks[0]) for id, one in assessed.items()}, lacks + remarks, taken
        )
    if evidence.other_header_size:
        other_size = finding("build.other-size", "warning", macro=code.size_macro, size=evidence.main.shape[0])
        remarks += (other_size,)
        assessed = {
            id: replace(one, doubt=one.doubt or other_size.message)
            if _has_lost(assessed["demo"]) and _has_lost(one)
            else one
            for id, one in assessed.items()
        }
    return CodeAssessment(assessed, remarks, taken)


def _calls_over_demos(evidence: CodeEvidence, at_main: Assessment) -> Assessment:
    each = []
    for demo in evidence.demos:
        study = study_of(demo, evidence)
        one = at_main if study is evidence.main else calls.assess_calls(study, evidence)
        if demo.hidden and study is not evidence.main:
            secret = (finding("product.hidden", "error"),)
            marks = (
                replace(mark, causes=calls.causes_of(at_main, [mark.id]) or secret) if mark.causes else mark
                for mark in one.marks
            )
            one = replace(one, marks=tuple(marks), remarks=())
        each.append(one)
    return calls.averaged(each)


def _has_own_trial(study: RunsAtSize) -> bool:
    return study.own is not None and study.own.trial is not None


def _has_lost(assessment: Assessment) -> bool:
    return any(mark.share < 1 for mark in assessment.marks)


def _left_to_a_person(assessment: Assessment, lack: Finding) -> Assessment:
    """What follows from something that we cannot run is no finding against the student."""
    if not _has_lost(assessment):
        return replace(assessment, remarks=())
    marks = tuple(replace(mark, causes=()) for mark in assessment.marks)
    on_gpu = tuple(remark for remark in assessment.remarks if remark.code == "devices-disagree")
    return Assessment(marks, on_gpu, doubt=sentence("criteria.unsupported", what=lack.title))


def _what_we_lack(evidence: CodeEvidence) -> Iterator[Finding]:
    yield from build_lacks(evidence.host_diagnostics + evidence.device_diagnostics)
    public = (evidence.main, *(demo.run for demo in evidence.demos if not demo.hidden), *evidence.sweep)
    yield from (lack for study in public for lack in _lacks_in(study, evidence))
    # A program can choose the name and the line by its input, and so spell out a hidden one.
    if any(_lacks_in(demo.run, evidence) for demo in evidence.demos if demo.hidden):
        yield finding("build.unsupported", "warning", what=sentence("criteria.lack-on-hidden-input"))


def _lacks_in(study: RunsAtSize, evidence: CodeEvidence) -> Findings:
    trials = [study.own.trial if study.own else None, study.standard]
    faults = [found for trial in trials if trial and trial.fault for found in kernel.why_unsafe(trial)]
    run = study.own or study.stand_in
    endings = host.why_it_stopped(run.trace) if run and not faults else ()
    too_large = _grid_too_large(study, evidence.main.standard)
    return tuple(found for found in (*faults, *endings, *too_large) if found.code == "unsupported")


def _grid_too_large(study: RunsAtSize, standard: KernelRun | None) -> Iterator[Finding]:
    """A kernel that ends on a grid that just covers P has not hung when a vast grid uses up our patience."""
    own = study.own
    if own and own.trial and own.trial.endless and standard and not standard.endless:
        threads, cells = prod(own.trial.geometry.grid + own.trial.geometry.block), study.shape[0] * study.shape[2]
        if threads >= max(VAST_LAUNCH, SPARE_THREADS * cells):
            facts = {"size": size_words(study.shape), "threads": threads, "cells": cells}
            yield finding("host.grid-too-large", "warning", own.trace.launches[0].place, "", **facts)


def _key_to_names(code: Code, assessed: dict[str, Assessment]) -> Findings:
    """Findings speak of M, N and P, and the libwb labs of A, B and C."""
    return (finding("host.names", "note"),) if code.entry == "main" and any(map(_has_lost, assessed.values())) else ()


def _edits(evidence: CodeEvidence) -> Findings:
    if files := [edit.place.file for edit in evidence.edits if edit.another_starter]:
        return (finding("build.another-starter", "note", files=files),)
    return tuple(finding("build.edited-outside", "warning", edit.place, edit.diff) for edit in evidence.edits)
