"""Checks the machines that will run student code: their device, their sandbox, and the model solution."""

from collections.abc import Sequence

from msgspec import Struct

from grader import grading, model_solution, sandbox
from grader.errors import UsageError
from grader.records import DeviceKind
from grader.rubric.schema import Rubric


class MachineInfo(Struct, frozen=True):
    """What one machine, or every worker of a cluster, can do."""

    device: DeviceKind
    experiments_digest: str  # evidence is reusable while this digest is the same
    missing_layers: tuple[str, ...]
    warnings: tuple[str, ...] = ()


def this_machine(choice: str, rubric: Rubric) -> MachineInfo:
    """Describes the machine that this process runs on. `choice` is the value of --device."""
    device = grading.choose_device(choice)
    return MachineInfo(device, grading.experiments_digest(rubric, device), sandbox.missing_layers())


def check_model_solution(rubric: Rubric, device: DeviceKind) -> None:
    """Raises UsageError unless the model solution runs and earns full marks."""
    try:
        model_solution.check_model_solution(rubric, device)
    except UsageError:
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise UsageError(f"The model solution could not be run, so nobody was graded: {cause}") from error


def refuse_weak_sandbox(missing: Sequence[str], allowed: bool, where: str = "This machine") -> None:
    """Raises UsageError if a layer of the sandbox is missing, unless the user has allowed that."""
    if missing and not allowed:
        raise UsageError(
            f"{where} lacks {' and '.join(missing)}, so the sandbox cannot fully confine student code. "
            "Use a machine that has it, or, if nothing there matters to you, go on with --allow-weak-sandbox."
        )
