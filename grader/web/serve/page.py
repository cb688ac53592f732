"""Draws the editor's page, which is the same for every student."""

from collections.abc import Callable
from functools import partial

from markdown_it import MarkdownIt
from markupsafe import Markup

from grader.intake import names
from grader.intake.limits import megabytes
from grader.paths import EDITOR_BUNDLE
from grader.reports.rendering import render
from grader.web.serve import limits
from grader.web.serve.handout import Handout


def editor_page(handout: Handout) -> Callable[..., str]:
    """Returns what draws the page, with the task and the starter's files in it, given the `nonce` of one response."""
    rubric = handout.rubric
    to_edit = rubric.code.files if rubric.code else ()
    # The files to fill in come first, then the answer sheet, and then those that students only read.
    order = sorted(
        handout.starter, key=lambda name: (name not in to_edit, names.is_source(name) or names.is_tooling(name))
    )
    return partial(
        render,
        "serve.html",
        rubric=rubric,
        task=Markup(MarkdownIt("commonmark", {"html": False}).enable("table").render(handout.task)),
        has_editor=EDITOR_BUNDLE.is_file(),
        can_run=rubric.code is not None,
        inputs=list(handout.inputs),
        arguments=_usual_arguments(handout),
        upload_limit=megabytes(limits.UPLOAD_BYTES),
        settings={
            "assignment": rubric.name,
            "archiveName": f"{names.safe_id(rubric.name)}.zip",
            "mostBytes": limits.UPLOAD_BYTES,
            "mostFiles": limits.UPLOAD_FILES,
            "starter": [{"name": name, "text": handout.starter[name]} for name in order],
        },
    )


def _usual_arguments(handout: Handout) -> str:
    """Returns the arguments that a libwb program cannot run without. Other programs need none."""
    first = next((name.removesuffix("-m.raw") for name in handout.inputs if name.endswith("-m.raw")), None)
    return f"-i {first}-m.raw,{first}-n.raw -o p.raw -t matrix" if first else ""
