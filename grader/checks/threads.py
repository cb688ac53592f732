"""`thread_ids`: the better total of the kernel under the student's own launch and under the standard one."""

from msgspec import Struct
from msgspec.structs import asdict

from grader.checks import kernel
from grader.checks.compiling import build_errors
from grader.checks.marks import Assessment, Findings, Mark, passed_unless, size_words
from grader.experiments.evidence import CodeEvidence, KernelRun, RunsAtSize
from grader.records import Place, Shape
from grader.rubric.criteria import ThreadWeights
from grader.rubric.schema import Code, shape_of
from grader.wording import finding, sentence

ITEMS = ThreadWeights.__struct_fields__


class LaunchResults(Struct, frozen=True):
    """How the kernel did under one way of launching it."""

    own: bool
    main: KernelRun
    sweep: dict[Shape, KernelRun | None]

    @property
    def failed_sizes(self) -> list[Shape]:
        return [shape for shape, trial in self.sweep.items() if not (trial and trial.flawless)]

    @property
    def shares(self) -> dict[str, float]:
        if not kernel.earns_points(self.main):
            return dict.fromkeys(ITEMS, 0.0)
        sizes = 1 - len(self.failed_sizes) / len(self.sweep) if self.sweep else self.main.flawless
        return {
            "shared_work": kernel.shares_work(self.main),
            "product": self.main.right,
            "no_hazard": self.main.safe,
            "sizes": sizes,
        }


def better_showing(evidence: CodeEvidence, code: Code, weights: ThreadWeights | None) -> LaunchResults | None:
    points = asdict(weights) if weights else dict.fromkeys(ITEMS, 1)

    def rank(showing: LaunchResults) -> tuple[float, bool]:
        return sum(points[item] * share for item, share in showing.shares.items()), showing.main.work.arithmetic

    return max(filter(None, (_showing(evidence, code, own) for own in (True, False))), key=rank, default=None)


def assess_threads(evidence: CodeEvidence, code: Code, taken: LaunchResults | None, was_fed: bool) -> Assessment:
    """`was_fed`: the host launched the kernel with M and N, so its own launch was a fair trial."""
    if taken is None:
        return _without_a_trial(evidence, code)
    trial, shares = taken.main, taken.shares
    if kernel.earns_points(trial):
        wrong, unsafe = kernel.why_wrong(trial, evidence), kernel.why_unsafe(trial)
        few = finding("threads.few", "error", evidence.kernels.get(trial.kernel), work=trial.work)
        causes = {"shared_work": (*wrong, few), "product": wrong, "no_hazard": unsafe}
        causes["sizes"] = wrong or unsafe or _why_sizes_fail(evidence, taken)
    else:
        causes = dict.fromkeys(ITEMS, kernel.why_no_points(trial, evidence))
    marks = tuple(Mark(item, share, causes[item] if share < 1 else ()) for item, share in shares.items())
    is_standard = not taken.own and code.entry != "kernel" and not (evidence.main.own and evidence.main.own.flawless)
    return Assessment(
        marks,
        remarks=_from_own_launch(evidence, taken, was_fed),
        reason=sentence("criteria.standard-launch") if is_standard and any(shares.values()) else "",
        doubt=_doubt(evidence, code, taken, was_fed) if min(shares.values()) < 1 else "",
    )


def _showing(evidence: CodeEvidence, code: Code, own: bool) -> LaunchResults | None:
    def trial_of(study: RunsAtSize) -> KernelRun | None:
        # Where the host was not built again, the standard launch stands for both.
        is_skipped = study.own is None and not study.errors
        trial = kernel.under_own_launch(study) if own and not is_skipped else study.standard
        return kernel.with_unset_variables(trial, evidence) if trial else None

    main = kernel.under_own_launch(evidence.main) if own else evidence.main.standard
    sweep = dict.fromkeys(map(shape_of, code.other_sizes)) | {study.shape: trial_of(study) for study in evidence.sweep}
    return LaunchResults(own, kernel.with_unset_variables(main, evidence), sweep) if main else None


def _without_a_trial(evidence: CodeEvidence, code: Code) -> Assessment:
    causes, doubt = build_errors(evidence.device_diagnostics, "device"), sentence("criteria.does-not-compile")
    if not causes and not evidence.kernels:
        causes, doubt = (finding("threads.no-kernel", "error", kernel=code.kernel),), ""
    elif not causes:
        name, place = next(iter(evidence.kernels.items()))
        roles = code.launch.parameters if code.launch else ()
        causes = (finding("threads.cannot-launch", "error", place, kernel=name, roles=roles),)
        doubt = sentence("criteria.never-launched")
    return Assessment(tuple(passed_unless(item, causes) for item in ITEMS), doubt=doubt)


def _why_sizes_fail(evidence: CodeEvidence, taken: LaunchResults) -> Findings:
    failed = taken.failed_sizes
    if not failed:
        return ()
    trials = [trial for shape in failed if (trial := taken.sweep[shape])]
    studies = {study.shape: study for study in evidence.sweep}
    # The example is a size where the product goes wrong, if there is one, and else where the kernel at least ran.
    shape = min(trials, key=lambda t: (t.product.pattern == "right", t.right)).shape if trials else failed[0]
    example, errors = taken.sweep[shape], studies[shape].errors if shape in studies else ()
    is_always_right = len(trials) == len(failed) and all(trial.right for trial in trials)
    summary = finding(
        "threads.size-dependent",
        "error",
        errors[0].place if errors else _line_to_suspect(example or taken.main, evidence),
        errors[0].text if errors else "",
        usual=size_words(taken.main.shape),
        failed=[size_words(shape) for shape in failed],
        example=size_words(shape),
        outcome=outcome(example, bool(errors)),
        is_always_right=is_always_right,
    )
    # The first hazards point at the line. The many that follow from them, size after size, would only bury it.
    hazards = next(filter(None, map(kernel.why_unsafe, [example, *trials] if example else trials)), ())[:2]
    return (*hazards, summary) if is_always_right else (summary, *hazards)


def _line_to_suspect(trial: KernelRun, evidence: CodeEvidence) -> Place | None:
    """Sizes come in where global memory is indexed, however much more often shared memory is read."""
    access = "write" if trial.product.pattern == "unwritten" else "read"
    lines = [line for line in trial.work.counts.traffic if line.space == "global" and line.access == access]
    return next((line.place for line in lines if line.place), None) or kernel.line_of(trial, access, evidence)


def outcome(trial: KernelRun | None, failed_to_build: bool = False) -> str:
    """A few words on a trial, for the sweep's table."""
    return sentence("criteria.outcome", trial=trial, failed_to_build=failed_to_build)


def _from_own_launch(evidence: CodeEvidence, taken: LaunchResults, was_fed: bool) -> Findings:
    """What the student would see is always reported, even where another launch earned the points."""
    remarks = kernel.harmless_remarks(taken.main)
    own = evidence.main.own
    # A host pointer is the host's mistake, and so is a wrong product from inputs that never arrived.
    if own and own.trial and not (own.trial.fault and own.trial.fault.kind == "illegal-address"):
        trial = kernel.with_unset_variables(own.trial, evidence)
        remarks += (kernel.why_wrong(trial, evidence) if was_fed else ()) + kernel.why_unsafe(trial)
    failed = [study for study in evidence.sweep if study.own and not study.own.flawless]
    is_news = all(demo.run.own and demo.run.own.delivered for demo in evidence.demos)  # or the demo has said why
    if own and own.flawless and is_news and failed and taken.shares["sizes"] == 1 and failed[0].own:
        run = failed[0].own
        is_launch = not (
            run.trial
            and failed[0].replay
            and failed[0].replay.geometry == run.trial.geometry
            and failed[0].replay.flawless
        )
        place = own.trace.launches[0].place if is_launch else None
        facts = {"size": size_words(failed[0].shape), "outcome": outcome(run.trial), "is_launch": is_launch}
        remarks += (finding("threads.size-dependent-host", "warning", place, "", **facts),)
    return remarks


def _doubt(evidence: CodeEvidence, code: Code, taken: LaunchResults, was_fed: bool) -> str:
    trial = taken.main
    if trial.flawless and not evidence.size_was_varied:
        return sentence("criteria.no-size-macro", macro=code.size_macro)
    is_empty = not trial.work.counts.traffic and trial.safe
    is_plain = trial.product.pattern in kernel.TELLING_PATTERNS or is_empty or (trial.right and kernel.is_serial(trial))
    had_own_sweep = evidence.main.own is not None and evidence.main.own.trial is not None and trial.right
    has_cheated = (
        evidence.main.own is not None and evidence.main.own.computed_on == "host" and not trial.work.arithmetic
    )
    if code.entry == "kernel" or has_cheated or was_fed or is_plain or had_own_sweep:
        return ""
    return sentence("criteria.never-launched")
