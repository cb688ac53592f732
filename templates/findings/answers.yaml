# The written answers. A near miss's own feedback is in the rubric. `name` is the question's title.

# Findings
no-file:
  code: missing-answer
  title: No answer file
  message: The upload has no file with written answers.
  hint: Add your answers as a text, Markdown, LaTeX, PDF, Word or OpenDocument file, under any name.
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
  hint: Start the answer on a new line, with its label, as in "{{ id }}) ...".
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

# Why the mark is what it is
found: An answer was found in {{ file }}. It is not marked here.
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
misplaced: These words may be meant for another question, or the answer may be elsewhere in the file.
rivals: "{{ files | join(' and ') }} do not give the same answer."
doubt-long: The answer is too long to be marked without a person.
doubt-no_key: The key needs a measurement that is missing.
doubt-no_value: No value is clearly given as {{ part or "the answer" }}.
doubt-hedged: The answer hedges.
doubt-several: The answer gives more than one value{{ ' for ' ~ part if part }}.
doubt-slip: A calculation does not come to the value that is written for it.
doubt-pleads: The answer has the right value, and also asks for points.
doubt-disowned: The right value appears, but the student may not be standing by it.
doubt-contradicted: The working and the answer, {{ value }}, do not agree.
doubt-no_working: The value is right, but the steps that the sheet asks for are not shown.
doubt-near_miss: "{{ value }} is not the key. {{ feedback }}"
doubt-textbook: "{{ value }} is right for the textbook's kernel, but not for this one."
doubt-unusual: "{{ value }} is not what was measured, but the optimiser may have removed loads that the source shows."
doubt-unit: "{{ value }} may be the right value in another unit or order."
