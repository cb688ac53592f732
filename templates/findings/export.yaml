# What `mmgrade export` says. Most entries head a list of students.

filled: "Filled in {{ count | counted('grade') }} under {{ column }}, and wrote {{ path }}."
bundled: "Put {{ count | counted('report') }} in {{ path }}."
no-maximum: "The gradebook does not say what {{ column }} is out of. The grades are out of {{ max_score | number }}."
not-from-canvas: Canvas takes back only reports on uploads that came from its own download, and these did not.

open: "Left blank, since the grade awaits review (run `mmgrade review`):"
grader-error: "Left blank, since the grader failed on the upload:"
no-row: "Graded, but not matched to a row of the gradebook:"
no-result: "In the gradebook, but not matched to an upload, so left as they were:"
excused: "Excused or not assigned in the gradebook, so left as they were:"
replaced: "The gradebook had another grade, which was replaced:"
by-name: "Matched by name alone, so check these:"
