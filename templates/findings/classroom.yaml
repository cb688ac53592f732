grader-error:
  code: grader-error
  title: the grader itself failed
  message: >
    The grader could not finish this upload. That is no mistake of the student's, and no zero.
  hint: Grading the class again tries this upload again.
stale: >
  The upload has changed since the instructor gave {{ score|number }} here, so that decision is not applied and is
  needed again.
fix-penalty: Penalty {{ "for a fix made by the reviewer" if diff else "given by the instructor" }}
by-hand: Decided by the instructor
deduction: "−{{ points|number }}: {{ comment }}"
version: The copy of the code in {{ path }} was graded.
private-mend: The code was graded with a small correction.
saved: >
  {{ student if count == 1 else count|counted("student") }}:
  {% for criterion in criteria %}{{ criterion.id }}
  {% if criterion.status == "review" %}is open again{% else %}{{ criterion.score|number }}/{{ criterion.max_score|number }}{% endif %}
  {{- "," if not loop.last }}{{ " " if not loop.last }}{% endfor %}{% if penalty %}, less a penalty of {{ penalty|number }}{% endif %}.
saved-adjustment: >
  {{ result.student_name or result.student }}: {{ name }} {{ "%+g"|format(entry.points) if entry else "is removed" }}
  {%- if result.score is not none %}, so {{ result.score|number }}/{{ result.max_score|number }} in all{% endif %}.
saved-deduction: >
  {% if entry %}A deduction of {{ criterion }} is now {{ entry.points_off(max_score)|number }} for "{{ entry.comment }}"
  {%- else %}The deduction is gone from {{ criterion }}.{% endif %}
clash: >
  {% if decision %}{{ decision.by or "Someone" }} has just given {{ who }} {{ decision.score|number }} for {{ id }}. {{ decision.comment }}
  {% else %}{{ id }} of {{ who }} has been regraded or reopened since it was shown.{% endif %}
clash-on-entry: >
  Someone has just {{ "changed" if entry else "removed" }} {{ "a deduction" if section == "deductions" else name }}
  of {{ owner }}{% if entry %} to {{ entry.points|number }}: {{ entry.comment }}{% else %}.{% endif %}
deduction-changed: Nothing was saved, since that deduction has changed since it was shown. Look at the score now.
deduction-in-use: >
  Nothing was saved, since {{ students[:10]|join(", ") }}{{ " and others" if students[10:] }} would have a deduction
  that no longer exists.

# A regrade that lacks an option
forgot: Nothing in {{ folder }} was changed.
forgot-rubric: >
  It was last graded with {% if rubric == default %}a rubric named {{ rubric }} that differs from the built-in one
  {%- else %}the rubric {{ rubric }}{% endif %}.
  Pass {{ "`--rubric " ~ option ~ "`" if option else "that with --rubric" }} again,
  or `--rubric {{ default }}` to replace its grades with those of the built-in rubric.
forgot-roster: >
  It was last graded with the roster {{ roster }}, on which its students' IDs or late penalties depend.
  Pass that, or a newer one, with --roster.

# Decisions that have left overrides.yaml
lost: >
  {{ count|counted("decision") }} {{ "has" if count == 1 else "have" }} left {{ path }} other than through review.
  Nothing was changed.
lost-entry: >
  {{ owner }}, {{ "the deduction " if section == "deductions" }}{{ name }}:
  {% if entry is none %}its removal
  {% elif section != "students" %}{{ ("%+g" if section == "adjustments" else "%g")|format(entry.points) }}
  {% elif entry.score is none %}full marks less {{ entry.deductions|map(attribute="name")|join(" and ") or "nothing" }}
  {% else %}{{ entry.score|number }}{% endif %}
  {% if entry and entry.comment %}"{{ entry.comment|truncate(80) }}"{% endif %}
  {% if entry and entry.at is defined and entry.at %}({{ [entry.by, entry.at]|select|join(", ") }}){% endif %}
lost-choices: >
  Add `--lost restore` to put them back, or `--lost drop` to confirm that they should go. One about a criterion that the
  rubric no longer has can only be dropped.
damaged: >
  If the file was cut or damaged, it can be written anew from the history of decisions. This copy is then kept in .mmgrade/.
restore-damaged: For that, add `--lost restore`.
