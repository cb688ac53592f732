# What a student reads on Gradescope.

failure: >-
  The autograder itself failed on this upload. That is not your mistake, and not a zero: there is no score yet.
  Please tell the course staff.
summary: >-
  {% if withheld %}Your total appears when the grades are published.{% else %}Score: {{ score | number }} /
  {{ max_score | number }}.{% endif %}
  {% if is_open %}Part of this grade awaits a person's review, so the score is provisional.{% endif %}
check: What we found in your upload
feedback: Full feedback
open-name: "{{ title }} (awaits review)"
open: This score is provisional until a person has reviewed it.
