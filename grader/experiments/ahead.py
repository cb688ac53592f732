"""A student who waits for `check` has an idle core. It makes the later builds early, and their caches then serve."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from grader.experiments.bench import project_at
from grader.experiments.expected import reference_ptx
from grader.rubric.schema import Code, shape_of


def build_ahead(sources: Mapping[str, str], code: Code) -> None:
    threading.Thread(target=_build, args=(sources, code)).start()


def _build(sources: Mapping[str, str], code: Code) -> None:
    at = partial(project_at, sources, code)
    usual = shape_of(code.size)[0]
    others = [shape_of(size)[0] for size in code.other_sizes if code.size_macro]
    with suppress(Exception), at(usual) as project:  # the run that needs a build will say what is wrong with it
        if project.device().ptx is None:
            return
        reference_ptx()
        for side in others:
            with at(side) as other:
                other.device()
        if larger := [side for side in others if side > usual]:
            with at(min(larger)) as other:
                other.host()
        project.device(debug=True)
