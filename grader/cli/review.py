"""`mmgrade review`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.options import LostOption, WeakSandboxOption
from grader.collector import collect_garbage_seldom
from grader.errors import UsageError

if TYPE_CHECKING:
    from grader.review.store import ReviewStore


def review(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that `grade` wrote.")],
    criterion: Annotated[str | None, typer.Option(metavar="ID", help="Only this criterion, such as q2.")] = None,
    student: Annotated[str | None, typer.Option(metavar="ID|NAME", help="Reopen all of one student's marks.")] = None,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="Your name. Your login by default.")] = None,
    web: Annotated[bool, typer.Option("--web", help="Review in a browser, at a link that holds a secret.")] = False,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="With --web. Any free one by default.")] = 0,
    allow_weak_sandbox: WeakSandboxOption = False,
    lost: LostOption = None,
) -> None:
    """Walks through what needs a person, and refreshes the outputs."""
    collect_garbage_seldom()
    from grader.review.agenda import Agenda, student_items
    from grader.review.search import find_criterion, find_student
    from grader.review.store import ReviewStore
    from grader.review.terminal.screen import say
    from grader.review.terminal.session import TerminalReview

    if port and not web:
        raise UsageError("--port needs --web")
    store = ReviewStore(folder, on_wait=lambda: say("Waiting for another mmgrade to finish writing...", "dim"))
    if changes := store.refresh(lost.value if lost else None):
        say("\n  ".join(("Scores that changed:", *changes)))
    state = store.read()
    criterion = criterion and find_criterion(state, criterion)
    student = student and find_student(state, student)
    if web:
        from grader.web.review.app import serve_review
        from grader.web.review.views import Position

        start = Position(student=student or "", criterion=criterion or "")
        serve_review(store.waiting_silently(), port, by or _login(), start, allow_weak_sandbox, _announce)
        _finish(store, "")
        return
    items = student_items(state, student, criterion or None) if student else Agenda(state).items(criterion or None)
    session = TerminalReview(store, items, by or _login(), allow_weak_sandbox, reopened=bool(student))
    with suppress(EOFError, KeyboardInterrupt):
        session.run()
    _finish(store, f"Decided now: {len(session.decided)}. ")


def _announce(link: str) -> None:
    print(f"Open {link}\nAnyone with this link can see and change every grade. Ctrl-C stops the server.", flush=True)


def _finish(store: "ReviewStore", done: str) -> None:
    """Refreshes the outputs, and says what is left."""
    from grader.review.agenda import Agenda
    from grader.review.terminal.screen import say

    store.refresh()  # Ctrl-C may have come between saving a decision and drawing it
    state = store.read()
    say()
    if failed := [student for student in state.record.students if state.result(student).score is None]:
        say(f"The grader failed on {', '.join(failed)}. Grade again, or decide every criterion with --student.")
    still_open = sum(len(item.students) * len(item.criteria) for item in Agenda(state).items())
    say(f"{done}Still open in the class: {still_open}.")
    say(f"Open {store.folder.index}")


def _login() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""
