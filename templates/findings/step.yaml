# `mmgrade step`. The words that the page's script puts together are in pages/step/words.js.

# Refusals.
unreadable-size: a size is three whole numbers, ROWS,INNER,COLS, such as 19,50,70
unreadable-cell: a cell is two whole numbers, ROW,COL, such as 3,17
unreadable-finding: the link to that finding cannot be read. Press Check again.
empty-side: each side of a size must be at least 1
no-code: the rubric {{ rubric }} has no code to step through
not-run: "there is nothing to step through. {{ why }}"
no-launch: >
  no kernel was launched{% if size %} at {{ size | join(",") }}{% endif %}, and we could not launch one ourselves.
  A check says why.
refused: >
  at the size {{ shape | join(",") }} no thread runs, since CUDA refuses the launch
  {%- if call.place %} at {{ call.place.file | source(call.place.line) }}{% endif %}.
  {% if call.launch %}It asks for {{ call.launch.grid | by }} blocks of {{ call.launch.block | by }} threads.{% endif %}
  A check says why.
out-of-time: building and running the code took more than {{ seconds | number }} seconds of CPU time
too-large: >
  to step through it, each side of a size must be at most {{ side }}, and ROWS x INNER x COLS at most
  {{ "{:,}".format(terms) }}. Give a smaller size.
not-allowed: this assignment has no such size. The nearest is {{ nearest | join(",") }}.
no-such-cell: >
  P has no cell {{ cell | join(",") }}: it has {{ shape[0] | counted("row") }} and {{ shape[2] | counted("column") }},
  counted from 0. Give another cell, or another size.

# What the commands print.
unbuilt: The code does not build, so there is nothing to step through yet.
opens-at-fault: "It opens at the first fault: {{ title }}{% if line %}, on line {{ line }}{% endif %}."
opens-at-cell: >
  {% if is_sound %}We saw no wrong cell and no unsafe access.{% endif %}
  It opens at {% if cell %}P[{{ cell[0] }}][{{ cell[1] }}]{% else %}the first thread{% endif %}.
written: "Open this page in a browser:"
invitation: "To watch your kernel run, a line at a time:"

# Where the link under a finding has opened the page.
at-host-code: >
  That finding is about your host code{% if link.place %}, at {{ link.place.file | source(link.place.line) }}{% endif %},
  which has no steps. Here you see what the kernel is given, and what it does with that.
at-own-fault: >
  {% if is_one_of_several %}Your other mistakes run here too, so what you see may differ from that finding.{% endif %}
at-own-line: >
  {% if is_one_of_several %}This opened on line {{ link.place.line }}, the line of that finding, for a thread that runs it.
  Your code runs here as it is, so another mistake may hide this one, and the faults below may come from any of them.
  {% elif link.code %}That fault did not show at the small sizes that we ran, so this opened on its line, {{ link.place.line }}.{% endif %}
at-like-fault: >
  {% if link.place %}No thread that we recorded runs line {{ link.place.line }}, the line of that finding.{% endif %}
  This opened at a fault of the same kind. It may come from another of your mistakes, which may also hide this one.
at-seen-line: >
  {% if link.code %}That fault did not show in these runs{{ ", where another mistake may hide it" if link.has_company }}.{% endif %}
  This opened on line {{ link.seen_at.line }}, where the check saw it.
at-nowhere: >
  {% if link.code %}That fault did not show at the small sizes that we ran. It may lie in the host code, or need a larger
  size{{ ", or another mistake may hide it" if link.has_company }}.{% endif %}
  {% if link.place %}No thread that we recorded runs line {{ link.place.line }}.{% endif %}

# Notes at the top of the page, before the faults that they may explain.
failed-call: >
  In your host code{% if failure.line %}, at {{ failure.file | source(failure.line) }}{% endif %}, {{ failure.title }}.
  {{ failure.message }}
blank-array: >
  {% if array.matrix and array.name != "P" %}{{ array.name }} never reached the device: the kernel reads
  {{ array.alias or array.name }}, which{% else %}The kernel reads {{ array.name }}, which{% endif %} is unset or holds only
  zeros. Was anything copied there?
our-launch: >
  No kernel ran under your host code, so this is your kernel under a launch of ours, which may not be the one that you
  wrote it for. The check says what went wrong on the host.
no-p: >
  No array on the device holds P as plain rows that the host fetches, so you cannot pick a cell here. Pick a thread.
wrong-product: The product that your code hands back is wrong. The check says more.
host-fault: >
  The kernel leaves the right product on the device, but your host code does not hand it back. That cannot be stepped
  through, and the check says more.
optimised: >
  We can run this kernel only with the optimiser on, as is so for all of Numba's. It therefore has no variables or turns
  here, and its lines are reordered and unrolled. You still see each line's reads and writes, the tiles and the warps.
unnamed-array: array {{ number }}

coverage: >
  The {{ "grid" if is_only_launch else "last launch" }} has {{ launch.grid[:2] | by }} blocks of {{ launch.block[:2] | by }} threads, which is {{ threads[0] }} along x and
  {{ threads[1] }} along y. P has {{ sides[0] | counted("row") }} and {{ sides[1] | counted("column") }}.
  {% if not stored %}No thread stores any cell of it.
  {% else %}The stored cells lie in rows {{ stored[0] }} to {{ stored[1] }} and columns {{ stored[2] }} to {{ stored[3] }}
  {%- if mapping == "cols" %}, with x along the columns and y along the rows
  {%- elif mapping == "rows" %}, with x along the rows and y along the columns
  {%- elif mapping == "cells" %}, one thread after another{% endif %}.{% endif %}
unstored-cell:
  code: unwritten-output
  title: no thread stores P[{{ cell[0] }}][{{ cell[1] }}]
  message: >
    At {{ size }}, nothing is stored in this cell{% if others %}, or in {{ others | counted("other") }}{% endif %}.
    {{ coverage }}
    {% if has_thread %}That puts {{ who }} on this cell, and it ends without storing it.
    {% elif mapping %}So the launch has no thread for this cell. You are at the nearest that it has.{% endif %}
  hint: >
    {% if has_thread %}Step back through this thread. Which condition keeps it from the store, or where does it store instead?
    {% elif mapping %}How many threads does P need along each side, and how many does the launch ask for?
    {% else %}Pick a few threads, and see where each one stores. Which thread did you mean for this cell?{% endif %}
wrong-cell:
  code: wrong-result
  title: P[{{ cell[0] }}][{{ cell[1] }}] is wrong
  message: >
    At {{ size }}, {{ who }} leaves {{ value }} in this cell, which should be {{ expected }}.
    {% if others %}{{ others | counted("other cell") }} {{ "is" if others == 1 else "are" }} wrong too.{% endif %}
    The cell {{ "is" if spec.alpha == 1 and not spec.beta else "needs" }} the sum of M[{{ cell[0] }}][k] x N[k][{{ cell[1] }}] over all k.
    {% if stray %}Here the thread multiplies
    {% for name, row, col in stray %}{{ name }}[{{ row }}][{{ col }}]{{ " by " if loop.first }}{% endfor %}
    {{- " a second time" if is_repeat }}.
    {% elif missing %}What the thread stores here has no product for k = {{ missing[:4] | join(", ") }}{{ " and more" if missing[4:] }}.
    {% endif %}
  hint: >
    {% if stray %}Which elements does this line read, and how did they get there? Compare them with the outlined row of M
    and column of N, turn by turn.
    {% else %}Step back by turns, and watch the sum. Which elements of the outlined row of M and column of N go into it?{% endif %}
