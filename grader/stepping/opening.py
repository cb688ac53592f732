"""Decides where the page opens: at the finding or the cell that was asked for, or else at the first fault."""

from typing import NamedTuple

from grader.records import Place
from grader.reports.step_links import IN_HOST_CODE, StepLink
from grader.stepping.moments import FaultMoment, Moment, position_of
from grader.stepping.plan import Scene, Walkthrough
from grader.wording import sentence


class Opening(NamedTuple):
    """A fault or a moment of a scene. With neither, it is the cell that was asked for, or cell 0,0."""

    scene: int = 0
    fault: int | None = None  # its position in the scene
    moment: Moment | None = None
    note: str = ""  # how this differs from the finding that was asked for


def opening_of(walkthrough: Walkthrough) -> Opening:
    """Returns where the page opens."""
    link, scenes = walkthrough.request.finding, walkthrough.scenes
    if link is None:
        return Opening() if walkthrough.request.cell else _first_fault(scenes)
    if link.code == IN_HOST_CODE and not _on_line(scenes, link.place, ""):
        return _first_fault(scenes)._replace(note=sentence("step.at-host-code", link=link))
    return _for_finding(scenes, link)


def _first_fault(scenes: list[Scene]) -> Opening:
    for number, scene in enumerate(scenes):
        if scene.faults and scene.faults[0].finding.severity == "error":
            return Opening(number, fault=0)
    return Opening()


def _for_finding(scenes: list[Scene], link: StepLink) -> Opening:
    """Returns the finding's own fault, or else its line, or else the likest fault, and says which it is.

    The finding on one of several mistakes describes the code with the others mended, and we run it as it is. A hazard
    on the same line is then still its own, but a bad cell of P may come from any of them.
    """
    is_one_of_several = bool(link.code and link.place and link.has_company)
    alike = [
        (Opening(scene_number, number), fault)
        for scene_number, scene in enumerate(scenes)
        for number, fault in enumerate(scene.faults)
        if fault.finding.code == link.code
    ]
    alike.sort(key=lambda each: (not _is_in_place(each[1], link), each[1].finding.title not in link.title))
    likest, fault = alike[0] if alike else (None, None)
    is_its_own = fault and (not link.has_company or _is_in_place(fault, link) or (fault.cell and not link.place))
    choices = (
        ("own-fault", likest if is_its_own else None),
        ("own-line", _on_line(scenes, link.place, link.code)),
        ("like-fault", likest if link.place or not link.seen_at else None),
        ("seen-line", _on_line(scenes, link.seen_at, link.code)),
        ("nowhere", Opening()),
    )
    how, opening = next((how, opening) for how, opening in choices if opening)
    return opening._replace(note=sentence(f"step.at-{how}", link=link, is_one_of_several=is_one_of_several))


def _is_in_place(fault: FaultMoment, link: StepLink) -> bool:
    """Returns whether this is a hazard or a crash on the line where the finding showed."""
    place = link.seen_at or link.place
    return not fault.cell and place is not None and (fault.finding.file, fault.finding.line) == (place.file, place.line)


def _on_line(scenes: list[Scene], place: Place | None, code: str) -> Opening | None:
    """Returns a time when a thread runs this line.

    If it can, it takes a thread that goes wrong in this way, and its last time before that, which led to the fault.
    """
    for scene_number, scene in enumerate(scenes if place else ()):
        steps = [
            (recorded.number, at, step.threads)
            for recorded in scene.launches
            for at, step in enumerate(recorded.timeline.steps)
            if step.place == place
        ]
        for fault in sorted(scene.faults if code else (), key=lambda each: each.finding.code != code):
            number, thread = fault.moment.launch, fault.moment.thread
            own = [at for launch, at, threads in steps if launch == number and position_of(threads, thread) is not None]
            if own:
                nearest = max((at for at in own if at <= fault.moment.step), default=own[0])
                return Opening(scene_number, moment=Moment(number, thread, nearest))
        for launch, at, threads in steps[:1]:
            return Opening(scene_number, moment=Moment(launch, int(threads[0]), at))
    return None
