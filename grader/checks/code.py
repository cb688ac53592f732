"""Puts the checks together: from the evidence on one graded part to an assessment of each of its criteria."""

from math import prod

from msgspec import Struct
from msgspec.structs import replace

from grader.checks.assessment import Assessment, Findings
from grader.checks.criteria.cuda_calls import assess_cuda_calls, assess_host_code, host_faults_by_shape
from grader.checks.criteria.demo import assess_demo
from grader.checks.criteria.speed import assess_speed
from grader.checks.criteria.thread_ids import LaunchResults, assess_thread_ids, best_launch
from grader.checks.criteria.tiling import assess_tiling
from grader.checks.findings.compiler import build_warnings
from grader.checks.findings.phrases import size_words
from grader.checks.findings.program import what_was_graded
from grader.checks.findings.real_sizes import fault_at_real_size
from grader.checks.findings.unsupported import unsupported_features
from grader.experiments.evidence import UNREAD, CodeEvidence, OwnLaunch
from grader.result import Finding
from grader.rubric.schema import GradedPart
from grader.wording import finding, sentence

Assessments = dict[str, Assessment]  # by criterion
# With these doubts, `main` was not seen to deliver the product at our sizes, so the suggested score leaves `demo` out.
_UNDELIVERED = (
    *("adds-to-p", "overwritten", "another-way", "other-sides", "unequal-sides", "unvaried"),
    *("broke-off", "unsafe-launch", "odd-data"),
)
_OPEN_EVEN_IF_RIGHT = ("kernels-differ", "other-type", "swapped", "untried", *_UNDELIVERED)


class CodeAssessment(Struct, frozen=True):
    """The verdict on one graded part."""

    criteria: Assessments  # those that the rubric has
    remarks: Findings  # that belong to none of them
    best_launch: LaunchResults | None  # the launch that `thread_ids` was judged under


def assess_code(evidence: CodeEvidence, part: GradedPart, shows_counts: bool) -> CodeAssessment:
    """Assesses every criterion of a graded part. Without `shows_counts`, no finding gives a count of loads."""
    best = best_launch(evidence, part.criteria.thread_ids.items if part.criteria.thread_ids else None)
    assessed = _assess_each(evidence, part, best, shows_counts)
    remarks = (*_edits(evidence), *build_warnings(evidence.device_diagnostics + evidence.host_diagnostics))
    if part.code.matrix_names and any(each.has_lost_points for each in assessed.values()):
        remarks += (finding("host.names", "note", names=part.code.matrix_names),)
    if unsupported := unsupported_features(evidence):
        timed = {"speed": assessed["speed"]} if "speed" in assessed and not assessed["speed"].has_lost_points else {}
        assessed = {id: _left_to_a_person(each, unsupported[0]) for id, each in assessed.items()} | timed
        remarks = unsupported + remarks
    elif evidence.other_header_size:
        other_size = finding("build.other-size", "warning", macro=part.code.size_macro, size=evidence.main.shape[0])
        assessed = _with_review_of_losses(assessed, other_size.message)
        remarks += (other_size,)
    if evidence.own_launch and not unsupported:
        assessed, more = _with_own_launch(assessed, evidence.own_launch, evidence)
        remarks += more
    if evidence.main.own and evidence.main.own.computed_on == "unclear":
        # A kernel that leaves a last step to the host is wrong by itself, and may be just what its author meant.
        assessed = _with_review_of_losses(assessed, assessed["demo"].review_reason)
    if "cuda_calls" in assessed and not part.criteria.cuda_calls:
        # The host code's faults are still reported, and code that broke off still needs a person.
        host_code = assessed["cuda_calls"]
        remarks += host_code.remarks + host_code.causes()
        assessed = _with_review_of_losses(assessed, host_code.review_reason)
    return CodeAssessment({id: assessed[id] for id in part.criteria.by_id()}, remarks, best)


def _assess_each(
    evidence: CodeEvidence, part: GradedPart, best: LaunchResults | None, shows_counts: bool
) -> Assessments:
    assessed, real = {"demo": assess_demo(evidence)}, evidence.real_size_fault
    faults = host_faults_by_shape(evidence) if evidence.has_host_code and not part.code.size_macro else {}
    faults |= {real.shape: fault_at_real_size(real, evidence)} if real else {}
    of_kernel = {shape: fault for shape, fault in faults.items() if fault and fault.item == "sizes"}
    inputs_reached_kernel = True
    if evidence.has_host_code:
        assessed["cuda_calls"] = assess_cuda_calls(evidence, {s: f for s, f in faults.items() if s not in of_kernel})
        missing_inputs = assess_host_code(evidence.main, evidence).causes(["memory", "inputs"])
        inputs_reached_kernel = evidence.main.own_kernel is not None and not missing_inputs
        inputs_reached_kernel |= evidence.own_launch is not None  # its own doubt says whether the test was fair
    threads = assess_thread_ids(evidence, best, inputs_reached_kernel, part.code.size_macro)
    if best:
        # With no `cuda_calls`, nothing else would charge the host code.
        chargeable = of_kernel if part.criteria.cuda_calls else faults
        charged = [fault for shape, fault in chargeable.items() if fault and shape not in best.failed_sizes]
        threads = threads.with_size_faults("sizes", charged, len(evidence.sweep) + bool(real))
    assessed["thread_ids"] = threads
    if assessed["demo"].has_lost_points and not real:  # the fault has already cost a whole test input
        assessed = {id: each.without_least_loss() for id, each in assessed.items()}
    if part.criteria.tiling:
        run = best.main if best else None
        tiling = assess_tiling(run, evidence, part.criteria.tiling, threads.causes(), shows_counts)
        review_reason = threads.review_reason or _several_kernels(evidence)
        assessed["tiling"] = replace(tiling, review_reason=review_reason if tiling.has_lost_points else "")
    if part.criteria.speed:
        at_real_size = fault.causes if real and (fault := faults[real.shape]) else ()
        causes = threads.causes() + assessed["demo"].causes() or at_real_size
        assessed["speed"] = assess_speed(evidence, part.criteria.speed, causes)
    if doubt := _doubt_at_real_sizes(evidence):
        id = "thread_ids" if part.criteria.thread_ids else next(iter(part.criteria.by_id()))
        assessed[id] = replace(assessed[id], review_reason=assessed[id].review_reason or doubt)
    return assessed


def _doubt_at_real_sizes(evidence: CodeEvidence) -> str:
    """Returns a reason for review if no fault was found at real sizes, and yet we cannot call the code right there."""
    doubts = [("doubtful", run.shape) for run in evidence.real_sizes if run.verdict == "doubtful"]
    wrong = (each for each in evidence.timings if each.outcome == "wrong-when-large" and not each.skipped_repeats)
    doubts += [("wrong-on-gpu", timing.shape) for timing in wrong]
    if not doubts or evidence.real_size_fault:
        return ""
    return sentence(f"sizes.{doubts[0][0]}", size=size_words(doubts[0][1]))


def _several_kernels(evidence: CodeEvidence) -> str:
    """Returns a reason for review if a right program multiplies twice over, since one kernel may only check another."""
    own, run = evidence.main.own, evidence.main.own_kernel
    if not own or not run or not own.delivered or len({call.name for call in own.trace.launches}) < 2:
        return ""
    return sentence("criteria.several-kernels") if run.work.multiplies >= 2 * prod(run.shape) else ""


def _left_to_a_person(assessment: Assessment, unsupported: Finding) -> Assessment:
    """Returns an assessment with no finding against the student, since what went wrong may follow from our lack."""
    if not assessment.has_lost_points:
        return replace(assessment, remarks=(), review_reason="")
    items = assessment.without_causes().items
    from_gpu = tuple(remark for remark in assessment.remarks if remark.code == "devices-disagree")
    return Assessment(items, from_gpu, review_reason=sentence("criteria.unsupported", what=unsupported.title))


def _with_own_launch(assessed: Assessments, launch: OwnLaunch, evidence: CodeEvidence) -> tuple[Assessments, Findings]:
    """Adds what follows from how a program's own launch was read. Also returns remarks on that."""
    remarks = what_was_graded(launch)
    if launch.has_one_size and evidence.main.is_flawless_as_submitted:
        one_size = finding("program.one-size", "error", evidence.kernels.get(launch.kernel), launch=launch)
        squares = [
            runs for runs in (*(demo.runs for demo in evidence.demos), *evidence.sweep) if len(set(runs.shape)) == 1
        ]
        is_all = all(runs.is_flawless_as_submitted for runs in squares)
        assessed = {id: each.with_cause(one_size, alone=is_all) for id, each in assessed.items()}
    lost = {id for id, each in assessed.items() if each.has_lost_points}
    if launch.doubt is None or not (lost or launch.doubt in _OPEN_EVEN_IF_RIGHT):
        return assessed, remarks
    reason = sentence(f"program.{launch.doubt}", launch=launch)
    if launch.doubt in UNREAD:
        assessed = {id: each.without_causes() for id, each in assessed.items()}
    if launch.doubt in _UNDELIVERED:
        items = (
            item if launch.doubt == "unequal-sides" and len(set(demo.runs.shape)) == 1 else replace(item, share=0)
            for item, demo in zip(assessed["demo"].items, evidence.demos, strict=True)
        )
        assessed["demo"] = replace(assessed["demo"], items=tuple(items))
    open_ids = assessed.keys() if launch.doubt in (*UNREAD, *_OPEN_EVEN_IF_RIGHT) else lost
    assessed |= {id: replace(assessed[id], review_reason=reason) for id in open_ids}
    return assessed, (finding("program.open", "warning", launch.stopped_at or launch.place, reason=reason), *remarks)


def _with_review_of_losses(assessed: Assessments, reason: str) -> Assessments:
    """If the demo has lost points, sends each criterion that has lost points to review for this reason."""
    if not assessed["demo"].has_lost_points:
        return assessed
    return {
        id: replace(each, review_reason=each.review_reason or reason) if each.has_lost_points else each
        for id, each in assessed.items()
    }


def _edits(evidence: CodeEvidence) -> Findings:
    if files := [edit.place.file for edit in evidence.edits if edit.another_starter]:
        return (finding("build.another-starter", "note", files=files),)
    return tuple(finding("build.edited-outside", "warning", edit.place, edit.diff) for edit in evidence.edits)
