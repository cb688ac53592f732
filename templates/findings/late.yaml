# The late policy's line in a report, and its warnings on the class page.

title: Late
unknown-title: Lateness not judged

penalty: >-
  Uploaded {{ submitted }}, and due {{ due }}{% if extended %} with your extension{% endif %}:
  {{ days | counted('day') }} late.{% if capped %} The penalty is at its cap.{% endif %}
flat: The course system marks this upload late, and gives no time, so the flat penalty applies.
marked-only: >-
  The course system marks this upload late, but gives no time{% if extended %} to hold against your extension{% endif %}.
  No penalty was taken here.
no-time: The download does not say when this was uploaded. No penalty was taken here.

unknown-students: "The late policy names {{ students | join(', ') }}, but no upload has such an id."
unjudged: >-
  No late penalty was worked out for {{ students | length | counted('upload') }}
  ({{ students[:10] | join(', ') }}{% if students[10:] %}, ...{% endif %}): the download gives no time
  {%- if cause == "extension" %} to hold against their extension, and only marks them late{% endif %}.
  Give the times under `late.submitted` in the rubric
  {%- if cause == "no-flat" %}, or set `late.flat`, since they are marked late
  {%- elif cause == "no-worksheet" %}, or give Moodle's grading worksheet, downloaded in English, as --roster{% endif %}.
extended-in-moodle: >-
  Moodle gives {{ students | join(', ') }} another due date, so no late penalty was worked out for them. Add their
  dates under `late.extensions` in the rubric.
unreadable-times: >-
  {{ students | length | counted('time') }} in Moodle's worksheet could not be read, starting with that of {{ students[0] }}.
