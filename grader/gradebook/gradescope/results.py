"""Builds Gradescope's results.json. Until grades are published, it shows no more than `mmgrade check` would."""

import io
from contextlib import redirect_stdout
from typing import Any

from grader.reports import print_result
from grader.result import Criterion, Result
from grader.rubric.handout import has_hidden_inputs
from grader.rubric.schema import Rubric
from grader.text import escape_control_characters
from grader.wording import sentence

Json = dict[str, Any]
# Gradescope's default format renders HTML, and the text holds the student's own words.
_SETTINGS = {
    "output_format": "text",
    "test_output_format": "text",
    "test_name_format": "text",
    "visibility": "visible",
    "stdout_visibility": "hidden",
}


def failure() -> Json:
    """Returns the results for a failure of the grader. With no score, Gradescope shows the run as failed."""
    return {**_SETTINGS, "output": sentence("gradescope.failure")}


def results(full: Result, public: Result, rubric: Rubric) -> Json:
    """Returns the results of a graded upload. `public` is its self-check: public inputs, and no written marks."""
    shown = _criteria_shown_at_once(rubric)
    withheld = shown != full.criteria.keys()
    tests = [_test(sentence("gradescope.check"), _printed(public), visible=True)]
    for id, criterion in full.criteria.items():
        worded = public.criteria[id] if id in shown else criterion
        tests.append(_scored(_title(criterion, rubric), criterion, worded, visible=id in shown))
    for line in full.adjustments:
        # A penalty can depend on the score, and so give it away.
        tests.append(_test(line.title, line.reason, visible=not withheld) | {"score": line.points, "max_score": 0})
    if withheld:
        tests.append(_test(sentence("gradescope.feedback"), _printed(full), visible=False))
    is_open = full.status == "review"
    return {
        **_SETTINGS,
        "score": full.score,
        "output": sentence(
            "gradescope.summary", withheld=withheld, score=full.score, max_score=full.max_score, is_open=is_open
        ),
        "tests": [test | {"number": str(number)} for number, test in enumerate(tests, 1)],
        "extra_data": {
            "status": full.status,
            "grader_version": full.grader_version,
            "rubric_digest": full.rubric_digest,
            "upload_digest": full.upload_digest,
        },
    }


def _criteria_shown_at_once(rubric: Rubric) -> set[str]:
    if has_hidden_inputs(rubric):
        return set()
    return {id for id in rubric.max_scores if rubric.check_shows_marks or id not in rubric.questions}


def _test(name: str, output: str, visible: bool) -> Json:
    return {
        "name": name,
        "output": escape_control_characters(output),
        "output_format": "text",
        "visibility": "visible" if visible else "after_published",
    }


def _title(criterion: Criterion, rubric: Rubric) -> str:
    """Returns the criterion's title, after that of its part. Gradescope has no sections to tell the parts apart."""
    part_id = criterion.id.partition(".")[0]
    title = criterion.title or criterion.id
    return f"{rubric.parts[part_id].title or part_id}: {title}" if part_id in rubric.parts else title


def _scored(title: str, criterion: Criterion, worded: Criterion, visible: bool) -> Json:
    """Returns the test for one criterion, with the points of `criterion` and the explanation of `worded`."""
    lines = [
        worded.reason,
        *(f"{i.score:g} / {i.max_score:g}  {i.title}{i.note and ': '}{i.note}" for i in worded.items),
    ]
    verdict: Json = {"status": "passed" if criterion.status == "passed" else "failed", "tags": [criterion.id]}
    if criterion.status == "review":
        title, lines = sentence("gradescope.open-name", title=title), [sentence("gradescope.open"), *lines]
        verdict = {"tags": [criterion.id, "review"]}
    points = {"score": criterion.score, "max_score": criterion.max_score}
    return _test(title, "\n".join(filter(None, lines)), visible) | points | verdict


def _printed(result: Result) -> str:
    with redirect_stdout(io.StringIO()) as text:
        print_result(result)
    return text.getvalue()
