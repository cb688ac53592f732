"""Draws the page on which a student steps through a block."""

from grader.notebook_cells import source_order
from grader.reports.rendering import InlineAsset, inline, render
from grader.reports.source import listing_around
from grader.result import Finding
from grader.stepping.opening import opening_of
from grader.stepping.packing import packed
from grader.stepping.plan import Scene, Walkthrough
from grader.wording import sentence

_SCRIPTS = ("recording", "replay", "words", "grid", "pictures", "panels", "main")


def step_assets() -> tuple[InlineAsset, InlineAsset]:
    """Returns the page's style sheet and its script."""
    return inline("base.css", "student.css", "step/page.css"), inline(*(f"step/{name}.js" for name in _SCRIPTS))


def step_page(walkthrough: Walkthrough) -> str:
    """Returns one self-contained page. Of the source, it holds only the parts that ran."""
    scenes, lines = walkthrough.scenes, dict[str, set[int]]()
    for launch in (launch for scene in scenes for launch in scene.launches):
        for place in {step.place for step in launch.timeline.steps}:
            if place and place.file in walkthrough.sources:
                lines.setdefault(place.file, set()).add(place.line)
    files = sorted(lines, key=source_order)
    (style, script), opening = step_assets(), opening_of(walkthrough)
    return render(
        "step/page.html",
        style=style,
        script=script,
        walkthrough=walkthrough,
        opening=opening,
        findings=_listed_findings(scenes),
        notes=list(map(_notes, scenes)),
        listings=[listing_around(file, walkthrough.sources[file], lines[file]) for file in files],
        recording=packed(scenes, files, opening, walkthrough.request.cell or (0, 0)),
    )


def where_it_opens(walkthrough: Walkthrough) -> str:
    """Says where the page starts, and whether the launch there is ours."""
    opening, scenes, cell = opening_of(walkthrough), walkthrough.scenes, walkthrough.request.cell or (0, 0)
    if opening.fault is not None:
        found = scenes[opening.scene].faults[opening.fault].finding
        where = sentence("step.opens-at-fault", title=found.title, line=found.line)
    else:
        is_sound = all(scene.run.is_right and scene.run.is_own_launch for scene in scenes)
        is_sound &= not any(each.finding.severity == "error" for scene in scenes for each in scene.faults)
        where = sentence("step.opens-at-cell", cell=cell if scenes[0].run.cells else None, is_sound=is_sound)
    return where if scenes[opening.scene].run.is_own_launch else f"{where} {sentence('step.our-launch')}"


def _listed_findings(scenes: list[Scene]) -> list[tuple[int, int, Finding]]:
    """Returns each finding with its scene and its position there, less those that another size has shown already."""
    listed: dict[object, tuple[int, int, Finding]] = {}
    for scene_number, scene in enumerate(scenes):
        for number, (found, _, _, cell) in enumerate(scene.faults):
            key = (scene.part, found.code, *(() if cell else (found.title, found.file, found.line)))
            listed.setdefault(key, (scene_number, number, found))
    return sorted(listed.values(), key=lambda each: each[2].severity != "error")


def _notes(scene: Scene) -> list[str]:
    """Returns what a student must know of how this run was made, or of what it cannot show."""
    run = scene.run
    has_bad_cells = run.cells and (run.cells.wrong.any() or run.cells.unstored.any())
    holds = {
        "our-launch": not run.is_own_launch,
        "no-p": run.cells is None,
        "wrong-product": run.cells is None and not run.is_right and not scene.faults,
        "host-fault": run.cells and not has_bad_cells and not run.is_right,
        "optimised": any(launch.is_optimised for launch in scene.launches),
    }
    blanks = {array.name: array for launch in scene.launches for array in launch.arrays.values() if array.is_blank}
    return [
        *(sentence("step.failed-call", failure=failure) for failure in run.failed_calls),
        *(sentence("step.blank-array", array=array) for array in (() if run.is_right else blanks.values())),
        *(sentence(f"step.{key}") for key, is_so in holds.items() if is_so),
    ]
