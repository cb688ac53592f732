grader-error:
  code: grader-error
  title: the grader itself failed
  message: >
    The grader could not finish this upload. That is no mistake of the student's, and no zero.
  hint: Grading the class again tries this upload again.
stale: >
  The upload has changed since the instructor gave {{ score|number }} here, so that decision is not applied and is
  needed again.
fix-penalty: Penalty for a fix made by the reviewer
by-hand: Decided by the instructor
deduction: "−{{ points|number }}: {{ comment }}"
version: The copy of the code in {{ path }} was graded.
private-mend: The code was graded with a small correction.
saved: >
  {{ student if count == 1 else count|counted("student") }}:
  {% for criterion in criteria %}{{ criterion.id }}
  {% if criterion.status == "review" %}is open again{% else %}{{ criterion.score|number }}/{{ criterion.max_score|number }}{% endif %}
  {{- "." if loop.last else "," }} {% endfor %}
