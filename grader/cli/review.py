"""`mmgrade review`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import WeakSandboxOption


def review(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that `grade` wrote.")],
    criterion: Annotated[str | None, typer.Option(metavar="ID", help="Only this criterion, such as q2.")] = None,
    student: Annotated[str | None, typer.Option(metavar="ID", help="Reopen all of one student's marks.")] = None,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="Your name. Your login by default.")] = None,
    allow_weak_sandbox: WeakSandboxOption = False,
) -> None:
    """Walks through what needs a person, and refreshes the outputs."""
    from grader.classroom.stored import TOTAL
    from grader.review.agenda import agenda
    from grader.review.ledger import Ledger
    from grader.review.screen import say
    from grader.review.session import Session

    ledger = Ledger(folder, on_wait=lambda: say("Waiting for another mmgrade to finish writing...", "dim"))
    if changes := ledger.refresh():
        say("\n  ".join(("Scores that changed:", *changes)))
    session = Session(ledger, agenda(ledger, criterion, student), by or _login(), allow_weak_sandbox)
    with suppress(EOFError, KeyboardInterrupt):
        session.walk()
    ledger.refresh()  # Ctrl-C may have come between saving a decision and drawing it
    still_open = sum(len(item.students) for item in agenda(ledger, None, None))
    say()
    if failed := [id for id, scores in ledger.course.scores.items() if scores[TOTAL] is None]:
        say(f"The grader failed on {', '.join(failed)}. Grade again, or set every criterion in overrides.yaml.")
    say(f"Decided now: {len(session.saved)}. Still open in the class: {still_open}.")
    say(f"Open {ledger.folder.index}")


def _login() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""
