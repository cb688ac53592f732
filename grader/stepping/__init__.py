"""Makes the page on which a student steps through a block of their kernel. Start at `plan.py`.

`survey.py` runs the code as grading does, on public inputs, and `cells.py` says what became of each cell of P.
`replay.py` records some blocks of such a run with the optimiser off, `arrays.py` names the memory that they use, and
`faults.py` finds each fault's thread and step. `opening.py` picks the moment to start at, and `page.py` packs all that
for the scripts of templates/pages/step/.
"""

from grader.stepping.page import step_assets, step_page, where_it_opens
from grader.stepping.plan import StepRequest, Walkthrough, read_request, walk_through

__all__ = ["StepRequest", "Walkthrough", "read_request", "step_assets", "step_page", "walk_through", "where_it_opens"]
