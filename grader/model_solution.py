"""Checks a rubric by grading its own model solution, since one that nobody can satisfy would fail a whole class."""

from msgspec.structs import replace

from grader.checks.part import judge_part
from grader.checks.scoring import merge_findings
from grader.errors import UsageError
from grader.experiments.evidence import CodeEvidence
from grader.records import DeviceKind
from grader.result import Finding
from grader.rubric.schema import Code, GradedPart, Rubric


def check_model_solution(rubric: Rubric, device: DeviceKind) -> None:
    """Raises UsageError, with the cause and its file and line, unless the model solution earns full code marks."""
    for part_id, part in rubric.graded_parts.items():
        if failure := _failure(part, rubric, device):
            raise UsageError(f"rubric {rubric.name}: {f'parts.{part_id}.' if part_id else ''}{failure}")


def _failure(part: GradedPart, rubric: Rubric, device: DeviceKind) -> str:
    """Returns the key that is at fault and what went wrong, or "" if nothing did."""
    # Imported here, since a regrade never needs the compilers.
    from grader.experiments.cpu_time import OutOfTime
    from grader.experiments.plan import run_experiments

    if not part.code.solution:
        return "code.solution: is missing. To grade, we first check a model solution."
    sources = part.code.starter | part.code.solution
    if missing := [name for name in part.code.files if name not in sources]:
        return f"code.files: {missing[0]} is in neither the starter nor the solution, which hold {', '.join(sources)}"
    if sources.keys().isdisjoint(part.code.units):
        return f"code.units: {' or '.join(part.code.units)} is not among the files, so there is nothing to compile"
    # Speed varies from run to run, and needs a GPU.
    part = replace(part, criteria=replace(part.criteria, speed=None), code=replace(part.code, large_sizes=()))
    try:
        evidence = run_experiments(sources, part.code, {}, device)
    except OutOfTime:
        return "code.cpu_seconds: the model solution needs more than that, so nobody was graded."
    if in_driver := _driver_failure(evidence, part.code):
        return in_driver
    judged = judge_part("", part, evidence, rubric.advice, review_reason="", shows_counts=True)
    for criterion in judged.criteria:
        if criterion.status != "passed":
            findings = [found for found in merge_findings(judged.findings) if found.severity != "note"]
            # Code that does not build explains all else, whatever costs most.
            findings.sort(key=lambda found: found.code not in ("compile-error", "unsupported"))
            return (
                f"code.solution: the model solution earns {criterion.score:g} of {criterion.max_score:g} for "
                f"{criterion.id}, so nobody was graded. {_described(findings[0]) if findings else criterion.reason}"
                + (" If the task allows a limit on the sides, set code.max_side." if evidence.real_size_fault else "")
            )
    return ""


def _driver_failure(evidence: CodeEvidence, code: Code) -> str:
    """Returns what went wrong in the driver, if the first compile error or a crash was there."""
    errors = [each for each in evidence.host_diagnostics if each.kind != "warning"]
    ending = evidence.main.own.trace.ending if evidence.main.own else None
    if errors and errors[0].driver_line:
        line, cause, place = errors[0].driver_line, errors[0].message, errors[0].place
    elif ending and ending.driver_line and ending.kind != "returned":
        line, cause, place = ending.driver_line, f"the program {ending.kind} here", None
    else:
        return ""
    see_also = f" See {place.file}, line {place.line}." if place else ""
    if not code.driver:
        key = "code.call" if code.call else "code.launch"
        return f"{key}: does not fit the model solution, so nobody was graded: {cause}.{see_also}"
    for name, text in code.driver.items():
        if line <= (length := text.count("\n") + 1):
            return f"code.driver: {name}, line {line}: {cause}. Nobody was graded.{see_also}"
        line -= length
    return f"code.driver: must define mmgrade_multiply as reference/driver.cpp does, so nobody was graded: {cause}."


def _described(found: Finding) -> str:
    where = f"{found.file}, line {found.line}: " if found.line else ""
    return f"{where}{found.title}: {found.message}"
