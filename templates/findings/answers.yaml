# The written answers. A near miss's own feedback is in the rubric.
# A `verdict` is on one blank, and has the `reading` of it. `part` names the blank, if the question has several.

# Findings
not-found:
  code: missing-answer
  title: "{{ question.title or 'Question ' ~ id }}: no answer found"
  message: We found no answer to "{{ question.text }}"
  hint: Write the value after "Answer:" in answers.txt from the hand-out. PDF, Word and Markdown will do too.
blank:
  code: missing-answer
  title: "{{ question.title or 'Question ' ~ id }}: the answer is blank"
  message: The sheet has nothing yet for "{{ question.text }}"
  hint: Write the value after "Answer:", and your reasons after "Why:".
no-value:
  code: missing-answer
  title: >-
    {{ question.title or 'Question ' ~ id }}:
    {{ "no explanation found" if question.explains else "a value is blank" if is_blank else "a value cannot be read" }}
  message: "{{ reason }}"
unreadable:
  code: missing-answer
  title: "{{ question.title or 'Question ' ~ id }}: no answer that can be read"
  message: >-
    No answer to this question was found in text.
    {% for document in unreadable[:3] %}{{ document.name }} {{ document.problem }}. {% endfor %}
  hint: A person will have to open it. Typed answers in a text file are the surest.
wrong-answer:
  code: wrong-answer
  title: >-
    {{ question.title or 'Question ' ~ id }}: {{ verdict.reading.value }} is not {{ verdict.reading.part or 'the answer' }}
  message: You wrote "{{ verdict.reading.quote }}". {{ basis }} {{ verdict.feedback }}
  hint: "{{ '' if verdict.feedback else 'Work it through for one thread, or on a very small case, and count.' }}"

# What `check` reads back. None of it may depend on the key.
read: >-
  {% set passage = passages[0] %}
  {% if question.explains and not passage.shows_working %}We found no explanation. Write it after "Why:".
  {% elif question.explains or not passage.readings %}We found your answer. A person will mark it.
  {% else %}
  {% for r in passage.readings %}
  {% if r.value %}We read {{ r.part or "your answer" }} as {{ r.value }}{{ ", out of a sentence" if r.kind != "value" }}.
  {% elif r.quote %}We could not read "{{ r.quote }}" as a value{{ " for " ~ r.part if r.part }}.
  {% elif passage.fields %}You left {{ r.part or "the answer" }} blank.
  {% else %}We could not read a value{{ " for " ~ r.part if r.part }}.{% endif %}
  {% endfor %}
  {% set forms = passage.readings | rejectattr("kind", "eq", "value") | map(attribute="blank.form") | list %}
  {% if forms %}To be sure of how it is read, write only the value after
  "Answer:"{{ "" if passage.fields else " in the hand-out's answers.txt" }}, and your reasons after "Why:".{% endif %}
  {% if "number" in forms %}A number looks like 7 or 3 * 7, with its unit if it has one.{% endif %}
  {% if "ratio" in forms %}A ratio looks like 3:7 or 3/7.{% endif %}
  {% if "dim3" in forms %}A dim3 looks like (3, 7).{% endif %}
  {% if passages[1:] %}Another answer, in {{ passages[1].file }}, gives a different value.{% endif %}
  {% endif %}

# Why the mark is what it is
marked: >-
  {% for each in verdicts %}{{ each.reading.value }} is
  {{ "right" if each.is_right else "wrong" }}{{ " for " ~ each.reading.part if each.reading.part }}. {{ each.feedback }}
  {% endfor %}
basis-measured: Your kernel {{ because }}.
basis-unusual: Your kernel {{ because }}, which is unlike the usual kernels.
basis-textbook: Your kernel gave no counts to go by, so the key comes from the textbook kernel, which {{ because }}.

# Why a person must decide. Only the first that holds is given, and the rubric's feedback may follow it.
manual: This question is marked by a person.
open: >-
  The answer may be in a file that a person must open:
  {% for document in unreadable[:3] %}{{ document.name }} {{ document.problem }}{{ "." if loop.last else ";" }} {% endfor %}
rivals: >-
  Two answers to this question give different values, in {{ passages | map(attribute="file") | unique | join(" and ") }}.
doubt-not_found: No answer was found, so zero is suggested until a person has looked through the upload.
doubt-no_why: The answer gives a value, and no explanation was found beside it.
doubt-no_key: The key needs a measurement that is missing.
doubt-no_value: No value could be read{{ " for " ~ verdict.reading.part if verdict.reading.part }}.
doubt-not_plain: >-
  The answer is more than a plain value, and seems to give
  {{ verdict.reading.value }}{{ " for " ~ verdict.reading.part if verdict.reading.part }},
  which is {{ "the key" if verdict.is_right else "not the key" }}. {{ verdict.feedback }}
doubt-unlabelled: The answer gives {{ verdict.reading.value }}, but no label ties it to this question for certain.
doubt-symbol: The answer is {{ verdict.reading.value }} if its symbols have their usual meaning, but the file may define them.
doubt-remark: The answer gives {{ verdict.reading.value }}, but a remark above or below the answers may qualify it.
doubt-why: The field gives {{ verdict.reading.value }}, which is not the key, but its "Why:" holds the right value.
doubt-swapped: This answer and another may have been swapped, since each is right for the other's question.
doubt-no_working: The steps that the question asks for are not shown.
doubt-near_miss: "{{ verdict.reading.value }} is not the key, but the rubric leaves it to a person. {{ verdict.feedback }}"
doubt-if_says: >-
  The answer gives {{ verdict.reading.value }}, near words that the rubric asks a person to read. {{ verdict.feedback }}
doubt-textbook: "{{ verdict.reading.value }} is right for the textbook's kernel, but not for this one."
doubt-unusual: "{{ verdict.reading.value }} is not what was measured, but it may be a fair count of what the source shows."
doubt-unit: "{{ verdict.reading.value }} may be the right value in another unit or order, or roughly rounded."

# The key, for a reviewer who must find the answer
key: "{{ right }}{{ ' (for the textbook kernel)' if right and basis == 'textbook' }}"

# What a question says of its key
assumes: >-
  Assume {{ "your own kernel, and " if uses_kernel }}
  {% if rows == inner == cols %}matrices of {{ rows }} x {{ cols }}.
  {% else %}a matrix of {{ rows }} x {{ inner }} times one of {{ inner }} x {{ cols }}.{% endif %}
