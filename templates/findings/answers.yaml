# The written answers. A near miss's own feedback is in the rubric. `name` is the question's title.

# Findings
no-file:
  code: missing-answer
  title: No answer file
  message: The upload has no file with written answers.
  hint: Fill in answers.txt from the hand-out, and put it beside your work. PDF, Word and Markdown will do too.
blank:
  code: missing-answer
  title: "{{ name }}: not answered"
  message: No answer was given to "{{ question.text }}"
no-explanation:
  code: missing-answer
  title: "{{ name }}: no explanation"
  message: The answer gives a value and does not say why.
part-missing:
  code: missing-answer
  title: "{{ name }}: answered in part"
  message: The answer does not give {{ part }}.
not-found:
  code: missing-answer
  title: "{{ name }}: no answer found"
  message: No answer was found to "{{ question.text }}"
  hint: Write the value after "Answer:" in answers.txt from the hand-out.
unreadable:
  code: missing-answer
  title: "{{ name }}: no answer that can be read"
  message: >-
    No answer to this question was found in text.
    {% for document in unreadable[:3] %}{{ document.name }} {{ document.problem }}. {% endfor %}
  hint: A person will have to open it. Typed answers in a text file are the surest.
wrong-answer:
  code: wrong-answer
  title: "{{ name }}: {{ value }} is not {{ part or 'the answer' }}"
  message: You wrote "{{ quote }}". {{ basis }} {{ feedback }}
  hint: "{{ '' if feedback else 'Work it through for one thread, or on a very small case, and count.' }}"

# What `check` reads back. None of it may depend on the key.
found: We found your answer. A person will mark it.
found-no-why: We found no explanation. Write it after "Why:".
read: We read {{ part or "your answer" }} as {{ value }}.
read-blank: You left {{ part or "the answer" }} blank.
read-not-a-value: We could not read "{{ quote }}" as a value{{ " for " ~ part if part }}.
read-from-prose: We read {{ part or "your answer" }} as {{ value }}, out of a sentence.
read-beside: 'A person will also read this, which stands outside the fields: "{{ elsewhere | truncate(120) }}"'
read-nothing: We could not read a value{{ " for " ~ part if part }}.
how-to-write: >-
  To be sure of how it is read, write only the value after "Answer:"{{ "" if on_sheet else " in the hand-out's answers.txt" }},
  and your reasons after "Why:".
  {% if "number" in forms %}A number looks like 7 or 3 * 7, with its unit if it has one.{% endif %}
  {% if "ratio" in forms %}A ratio looks like 3:7 or 3/7.{% endif %}
  {% if "dim3" in forms %}A dim3 looks like (3, 7).{% endif %}

# Why the mark is what it is
right: "{{ value }} is right{{ ' for ' ~ part if part }}."
wrong: "{{ value }} is wrong{{ ' for ' ~ part if part }}. {{ feedback }}"
missing: The answer does not give {{ part }}.
basis-measured: Your kernel {{ because }}.
basis-unusual: Your kernel {{ because }}, which is unlike the usual kernels.
basis-textbook: Your kernel gave no counts to go by, so the key comes from the textbook kernel, which {{ because }}.

# Why a person must decide
manual: This question is marked by a person.
open: >-
  {% for document in unreadable[:3] %}{{ document.name }} {{ document.problem }}. {% endfor %}
  A person must look there for the answer.
unattributed: There is text that may answer this question, but it could not be tied to it.
rivals: "{{ files | join(' and ') }} may not give the same answer."
doubt-no_key: The key needs a measurement that is missing.
doubt-no_value: No value could be read{{ " for " ~ part if part }}.
doubt-not_a_value: The field holds more than a value. It was read as {{ value }}.
doubt-wrong_in_prose: It was read as {{ value }}, which is not {{ part or "the key" }}. {{ feedback }}
doubt-words: >-
  It was read as {{ value }}, which is right, but these words could change its meaning: {{ unknown[:5] | join(", ") }}.
doubt-not_plain: It was read as {{ value }}, which is right, but it is not plainly stated as {{ part or "the answer" }}.
doubt-several: It was read as {{ value }}, which is right, but other values are given too.
doubt-slip: A calculation does not come to the value that is written for it.
doubt-contradicted: It was read as {{ value }}, which is right, but the working may not agree with it.
doubt-elsewhere: 'It was read as {{ value }}, but other words in the file could change its meaning: "{{ elsewhere | truncate(120) }}"'
doubt-misplaced: These words may be meant for another question, or the answer may be elsewhere in the file.
doubt-no_working: The steps that the question asks for are not shown.
doubt-near_miss: "{{ value }} is not the key. {{ feedback }}"
doubt-if_says: It was read as {{ value }}. {{ feedback }}
doubt-textbook: "{{ value }} is right for the textbook's kernel, but not for this one."
doubt-unusual: "{{ value }} is not what was measured, but it may be a fair count of what the source shows."
doubt-unit: "{{ value }} may be the right value in another unit or order."
doubt-ambiguous: It was read as {{ value }}, but it can be read in another way.
