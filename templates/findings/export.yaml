# What `mmgrade export` says. Most entries head a list of students.

filled: "Filled in {{ count | counted('grade') }} under {{ column }}, and wrote {{ path }}."
bundled: "Put {{ count | counted('report') }} in {{ path }}."
no-maximum: "The gradebook does not say what {{ column }} is out of. The grades are out of {{ max_score | number }}."
not-from-canvas: Canvas takes back only reports on uploads that came from its own download, and these did not.
refreshed: "The grades were first brought up to date with overrides.yaml:"
sources: >-
  Wrote the code of {{ count | counted("student") }} and the starter to {{ path }}. {{ guide }} has the commands.
  {% if without %}No code of their own was found for {{ without | join(", ") }}.{% endif %}

# Refusals
unfinished: >-
  A regrade of {{ folder }} is under way or was stopped, so its grades may be out of date. Run `mmgrade grade` again, to
  its end.
no-store: >-
  {{ folder }} has lost its .mmgrade/class, so its results may lack decisions in overrides.yaml. Run `mmgrade grade` again.
whose-late-policy: >-
  {{ count | counted("grade") }} {{ "has" if count == 1 else "have" }} a late penalty, and Canvas applies its own late
  policy to an imported score, so it could be taken twice. Say whose applies: `--late-policy ours` writes the scores
  with our penalty, and `--late-policy canvas` writes them without.
late-ours: >-
  Our late penalty is in {{ count | counted("score") }}. Before you import, see that Canvas takes none: it is under Late
  Policies in the gradebook's settings.
late-canvas: >-
  Our late penalty is left out of {{ count | counted("score") }} and of the packed reports, for Canvas to take its own.
  The files in {{ folder }} still show it.

open: "Left blank, since the grade awaits review (run `mmgrade review`):"
grader-error: "Left blank, since the grader failed on the upload:"
no-row: "Graded, but not matched to a row of the gradebook:"
no-result: "In the gradebook, but not matched to an upload, so left as they were:"
excused: "Excused or not assigned in the gradebook, so left as they were:"
replaced: "The gradebook had another grade, which was replaced:"
above-maximum: "A bonus takes these above full marks, which Moodle may refuse:"
several-group-results: "These handed in nothing, and their group has several results, so none was given to them:"
unknown-group-member: "In the file of groups, but not in the gradebook:"
by-name: "Matched by name alone, so check these:"

upload-to-canvas: >-
  In Canvas, first import {{ out }} on the Grades page.
  {% if reports %}Then give {{ reports }} to Re-Upload Submissions on the assignment's page.{% endif %}
upload-to-moodle: >-
  In Moodle, first upload {{ out }} with "Upload grading worksheet".
  {% if reports %}Only then upload {{ reports }} with "Upload multiple feedback files in a zip". In the other order,
  Moodle finds every row changed since the worksheet was downloaded, and skips its grade.{% endif %}
upload-to-blackboard: >-
  In Blackboard, upload {{ out }} in the Grade Center, under Work Offline.
  {% if reports %}The reports in {{ reports }} are named by student, for you to hand out.{% endif %}

# The first line of a report that Canvas will show under a name such as matrixmul.cu.
rename-me: This is your grade report. It is a web page, so rename this file to report.html and open it in a browser.
canvas-rename: >-
  Canvas shows a report under the name of the student's own file, such as lab.cu or answers.pdf. Tell these students to
  download it, rename it to report.html and open it in a browser:
canvas-no-file: "Canvas takes a report back only for an uploaded file, so send these students theirs another way:"
moodle-no-number: >-
  Moodle delivers a report by a number that is not known here (for a group, only its download has it), so send these
  students theirs another way:
