"""The criterion `thread_ids`: the kernel, under the student's own launch or the standard one, whichever earns more."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from grader.checks.assessment import Assessment, Findings, ItemScore
from grader.checks.findings import kernel
from grader.checks.findings.compiler import build_errors
from grader.checks.findings.phrases import outcome_words, size_words
from grader.checks.kernel_runs import shares_work, under_own_launch, with_unset_variables
from grader.experiments.evidence import CANNOT_LAUNCH, CodeEvidence, KernelRun, RunsAtSize
from grader.records import Shape
from grader.rubric.criteria import ThreadWeights
from grader.wording import finding, sentence

ITEMS = ThreadWeights.__struct_fields__


class LaunchResults(Struct, frozen=True):
    """How the kernel did under one way of launching it."""

    is_own: bool  # the student's launch, or else the standard one
    main: KernelRun  # at the assignment's size
    sweep: dict[Shape, KernelRun | None]

    @property
    def failed_sizes(self) -> list[Shape]:
        """The other sizes at which it is not right and safe."""
        return [shape for shape, run in self.sweep.items() if not (run and run.flawless)]

    @property
    def shares(self) -> dict[str, float]:
        """The share of each item that it earns."""
        if not self.main.is_parallel_attempt:
            return dict.fromkeys(ITEMS, 0.0)
        return {
            "shared_work": shares_work(self.main),
            "product": self.main.right,
            "no_hazard": self.main.safe,
            "sizes": 1 - len(self.failed_sizes) / len(self.sweep) if self.sweep else self.main.flawless,
        }


def best_launch(evidence: CodeEvidence, weights: ThreadWeights | None) -> LaunchResults | None:
    """Returns the way of launching under which the kernel earns most, or None if it could not be launched at all."""
    points = asdict(weights) if weights else dict.fromkeys(ITEMS, 1)

    def total(results: LaunchResults) -> tuple[float, bool]:
        return sum(points[item] * share for item, share in results.shares.items()), results.main.work.did_arithmetic

    return max(filter(None, (_launch_results(evidence, is_own) for is_own in (True, False))), key=total, default=None)


def assess_thread_ids(
    evidence: CodeEvidence, best: LaunchResults | None, inputs_reached_kernel: bool, size_macro: str | None
) -> Assessment:
    """Assesses the kernel under its `best` launch.

    `inputs_reached_kernel` says that the host code launched it with M and N, so that its own launch was a fair test.
    """
    if best is None:
        return _never_ran(evidence)
    run, shares = best.main, best.shares
    if run.is_parallel_attempt:
        wrong, unsafe = kernel.why_wrong(run, evidence), kernel.why_unsafe(run)
        causes = {
            "shared_work": (*wrong, finding("threads.few", "error", evidence.kernels.get(run.kernel))),
            "product": wrong,
            "no_hazard": unsafe,
            "sizes": wrong or unsafe or _why_sizes_fail(evidence, best),
        }
    else:
        causes = dict.fromkeys(ITEMS, kernel.why_no_attempt(run, evidence))
    causes = {item: kernel.students_own(found, run, evidence.main, evidence) for item, found in causes.items()}
    own = evidence.main.own
    was_carried_forward = not best.is_own and evidence.has_host_code and not (own and own.flawless)
    is_short = min(shares.values()) < 1
    return Assessment(
        tuple(
            ItemScore(item, share, causes[item], by_size=item == "sizes") if share < 1 else ItemScore(item, 1)
            for item, share in shares.items()
        ),
        remarks=(
            *kernel.harmless_hazards(run),
            *_seen_under_own_launch(evidence, inputs_reached_kernel),
            *(_size_in_host_code(evidence, best) if size_macro else ()),
        ),
        reason=sentence("criteria.standard-launch") if was_carried_forward and any(shares.values()) else "",
        review_reason=_review_reason(evidence, run, inputs_reached_kernel, size_macro) if is_short else "",
    )


def _launch_results(evidence: CodeEvidence, is_own: bool) -> LaunchResults | None:
    def run_in(runs: RunsAtSize) -> KernelRun | None:
        # Where an own run would have shown nothing new, the standard run stands for it.
        is_standard = not is_own or runs.own_skipped in ("not-needed", "cannot-earn-points")
        run = runs.standard if is_standard else under_own_launch(runs)
        return with_unset_variables(run, evidence) if run else None

    main = run_in(evidence.main)
    return LaunchResults(is_own, main, {runs.shape: run_in(runs) for runs in evidence.sweep}) if main else None


def _never_ran(evidence: CodeEvidence) -> Assessment:
    """Assesses a kernel that could not be run under any launch."""
    skipped = evidence.main.standard_skipped
    errors = build_errors(evidence.device_diagnostics, "device")
    # The function that sets a bare kernel's grid is host code, and so is the Python that builds a kernel. And a
    # template becomes a kernel only through the host code that launches it.
    if not evidence.has_host_code or (skipped in ("does-not-compile", "no-kernel") and not errors):
        errors += build_errors(evidence.host_diagnostics, "host")
    review_reason = ""
    if errors or skipped == "does-not-compile":
        review_reason = sentence("criteria.does-not-compile")
    elif skipped in CANNOT_LAUNCH:
        review_reason = sentence("criteria.never-launched")
    causes = errors or kernel.why_not_launched(evidence.main, evidence)
    return Assessment(tuple(ItemScore(item, 0, causes) for item in ITEMS), review_reason=review_reason)


def _why_sizes_fail(evidence: CodeEvidence, best: LaunchResults) -> Findings:
    """Returns why a kernel that is flawless at the assignment's size fails at others."""
    failed = best.failed_sizes
    if not failed:
        return ()
    failed_runs = [run for shape in failed if (run := best.sweep[shape])]
    # The example is a size where the product goes wrong, if there is one, and else where the kernel at least ran.
    example = min(failed_runs, key=lambda run: (run.product.pattern == "right", run.right), default=None)
    shape = example.shape if example else failed[0]
    errors = () if example else next(runs.errors for runs in evidence.sweep if runs.shape == shape)
    is_always_right = len(failed_runs) == len(failed) and all(run.right for run in failed_runs)
    summary = finding(
        "threads.size-dependent",
        "error",
        errors[0].place if errors else None,
        errors[0].text if errors else "",
        usual=size_words(best.main.shape),
        failed=[size_words(each) for each in failed],
        example=size_words(shape),
        outcome=outcome_words(example, bool(errors)),
        is_always_right=is_always_right,
    )
    # The first hazards point at the line. The many that follow from them, size after size, would only bury it.
    hazards = next(filter(None, map(kernel.why_unsafe, [example, *failed_runs] if example else [])), ())[:2]
    return (*hazards, summary) if is_always_right else (summary, *hazards)


def _seen_under_own_launch(evidence: CodeEvidence, inputs_reached_kernel: bool) -> Findings:
    """Returns what the student would see when running their program, even where another launch earned the points."""
    run = evidence.main.own_kernel
    # A host pointer is the host's mistake, and so is all that follows from inputs that never arrived whole.
    if run is None or (run.fault and run.fault.kind == "illegal-address"):
        return ()
    run = with_unset_variables(run, evidence)
    if inputs_reached_kernel:
        return kernel.why_wrong(run, evidence) + kernel.why_unsafe(run)
    return kernel.why_unsafe(replace(run, hazards=tuple(each for each in run.hazards if each.space != "global")))


def _size_in_host_code(evidence: CodeEvidence, best: LaunchResults) -> Findings:
    """Returns a warning if only the host code keeps the program from working at other sizes."""
    own = evidence.main.own
    failed = next((runs for runs in evidence.sweep if runs.own and not runs.own.flawless), None)
    demo_is_silent = all(demo.runs.own and demo.runs.own.delivered for demo in evidence.demos)
    if not (own and own.flawless and failed and demo_is_silent and best.shares["sizes"] == 1):
        return ()
    run, replay = failed.own_kernel, failed.replay
    is_launch = not (run and replay and replay.geometry == run.geometry and replay.flawless)
    place = own.trace.launches[0].place if is_launch else None
    facts = {"size": size_words(failed.shape), "outcome": outcome_words(run), "is_launch": is_launch}
    return (finding("threads.size-dependent-host", "warning", place, "", **facts),)


def _review_reason(evidence: CodeEvidence, run: KernelRun, inputs_reached_kernel: bool, size_macro: str | None) -> str:
    """Returns why a person must look at a kernel that lost points, if we cannot be sure that it had a fair test."""
    if run.flawless and not evidence.size_was_varied:
        return sentence("criteria.no-size-macro", macro=size_macro)
    own = evidence.main.own
    had_fair_launch = not evidence.has_host_code or inputs_reached_kernel or (evidence.main.own_kernel and run.right)
    is_empty = not run.work.counts.traffic and run.safe
    is_only_for_show = own is not None and own.computed_on == "host" and not run.work.did_arithmetic
    fault_is_plain = run.product.pattern in kernel.UNMISTAKABLE_PATTERNS or (run.right and run.serial)
    return (
        "" if had_fair_launch or is_empty or is_only_for_show or fault_is_plain else sentence("criteria.never-launched")
    )
