# A wrong product, by what it turned out to be.

transposed-result:
  code: transposed-result
  title: P is the transpose of the product
  message: >
    At {{ size }} every value is right but in the wrong place: what belongs in row r, column c is in row c, column r.
  hint: P is {{ spec.p.layout }}. In the index that you store to, which of row and column is multiplied by a side?
swapped-operands:
  code: swapped-operands
  title: P is N x M, not M x N
  message: >
    At {{ size }} your output is the product in the other order, and the order matters for matrices. Reading all three
    as {{ "column" if spec.p.layout == "row-major" else "row" }}-major has the same effect.
  hint: For one cell of P, which matrix gives a row, and which a column?
transposed-m:
  code: transposed-operand
  title: M is read by columns
  message: At {{ size }} your output is the product of M's transpose and N. Each thread walks down a column of M.
  hint: As the loop's counter goes up by one, how far should the index into M move?
transposed-n:
  code: transposed-operand
  title: N is read by rows
  message: At {{ size }} your output is the product of M and N's transpose. Each thread walks along a row of N.
  hint: As the loop's counter goes up by one, how far should the index into N move?
transposed-both:
  code: transposed-operand
  title: M and N are both read transposed
  message: At {{ size }} your output is the product of M's transpose and N's transpose.
  hint: M is {{ spec.m.layout }} and N is {{ spec.n.layout }}. Which of row and column is multiplied by a side?
wrong-layout:
  code: transposed-operand
  title: the matrices are treated as row-major
  message: >
    At {{ size }} your output would be right for row-major matrices. Here M is {{ spec.m.layout }}, N is
    {{ spec.n.layout }} and P is {{ spec.p.layout }}.
  hint: In a column-major matrix, how far apart are two neighbours in a column? And two neighbours in a row?
ignores-alpha:
  code: wrong-result
  title: alpha is left out
  message: At {{ size }} your output would be right if alpha were 1, and it is {{ spec.alpha | number }}.
  hint: What does the task say that P should be?
ignores-beta:
  code: wrong-result
  title: beta is left out
  message: >
    At {{ size }} your output has the right product in it, but not beta times what P held before. Here beta is
    {{ spec.beta | number }}.
  hint: P starts with values. What should become of them?
ignores-alpha-and-beta:
  code: wrong-result
  title: alpha and beta are left out
  message: At {{ size }} your output is the plain product of M and N.
  hint: What does the task say that P should be?
elementwise:
  code: wrong-result
  title: P is the element-by-element product
  message: At {{ size }} each cell of your output is one element of M times the element of N in the same place.
  hint: How many elements of M, and of N, go into one cell of a matrix product?
missing-terms:
  code: missing-terms
  title: terms are left out of each sum
  message: >
    At {{ size }} each cell should be the sum of {{ inner }} products, for k from 0 to {{ inner - 1 }}.
    {% set kept = range(inner) | reject("in", product.terms) | list -%}
    {% if kept | length == 1 %}Yours holds only the one for k = {{ kept[0] }}.
    {% else %}Yours lacks {{ "the one" if product.terms | length == 1 else "the " ~ product.terms | length }} for
    k = {{ product.terms[:6] | join(", ") }}{{ " and so on" if product.terms | length > 6 }}.{% endif %}
  hint: >
    {% if product.terms | length == inner - 1 %}What happens to the sum so far on each turn of your loop?
    {% else %}Which values does your loop's counter take, first to last?{% endif %}
repeated-terms:
  code: wrong-result
  title: terms are added more than once
  message: >
    At {{ size }} each cell has {% if product.terms | length == inner %}every product{% else %}the products for
    k = {{ product.terms[:6] | join(", ") }}{{ " and so on" if product.terms | length > 6 }}{% endif %} in its sum more than once.
  hint: Do two threads, blocks or launches add to the same cell? Do your tiles overlap, or does one keep values from the step before?
not-a-number:
  code: wrong-result
  title: P holds NaN or infinity
  message: At {{ size }}, some cells of P are not finite numbers, though every input is.
  hint: Look for a variable that is never set, a division by zero, or a type too narrow for the values.
zeros:
  code: wrong-result
  title: P is all zeros
  message: At {{ size }}, every cell that was stored holds 0.
  hint: Does your loop run at all? Is the value that you store the one that you added up?
whole-numbers:
  code: wrong-result
  title: P holds only whole numbers
  message: >
    At {{ size }} the fractions are lost: P[{{ product.example.row }}][{{ product.example.col }}] is
    {{ product.example.value }}, and should be {{ product.example.expected }}.
  hint: Check the type of every variable that holds an element or a sum.
imprecise:
  code: wrong-result
  title: P is close, but not within rounding
  message: >
    At {{ size }}, P[{{ product.example.row }}][{{ product.example.col }}] is {{ product.example.value }}, and should be
    {{ product.example.expected }}. No order of adding in {{ spec.precision }} is that far off.
  hint: Is anything held in fewer bits than a {{ spec.precision }} has, or does a sum start from something other than 0?
wrong-shape:
  code: wrong-result
  title: the output has the wrong shape
  message: At {{ size }} your program tells wbSolution that P is {{ product.sides | by }}, and it should be {{ rows }} x {{ cols }}.
  hint: >
    Where do you set the product's rows and columns? An allocation, a grid or a copy that uses them goes wrong too.
absent:
  code: wrong-result
  title: no output was handed over
  message: At {{ size }} your program ended without giving its result to wbSolution.
other:
  code: wrong-result
  title: P is wrong
  message: >
    At {{ size }}, {{ "{:,}".format(product.wrong) }} of {{ (rows * cols) | counted("cell") }} {{ "is" if product.wrong == 1 else "are" }} wrong.
    The first is P[{{ product.example.row }}][{{ product.example.col }}]: it is {{ product.example.value }}, and should
    be {{ product.example.expected }}.
  hint: Follow the thread for that cell by hand. Which elements of M and N does it read, and which should it?
unwritten:
  code: unwritten-output
  title: cells of P are never written
  message: >
    At {{ size }}, no thread stores to {{ "{:,}".format(product.unwritten) }} of P's {{ (rows * cols) | counted("cell") }}.
    {% if first %}The first is P[{{ first[0] }}][{{ first[1] }}].{% endif %}
    {% if not product.wrong and product.unwritten < rows * cols %}What is written is right.{% endif %}
  hint: Which thread should write that cell? Does the launch have such a thread, and which row and column does it work out?
hidden:
  code: wrong-result
  title: wrong on a hidden input
  message: Your program is right on inputs like the public ones, but not on one that the instructor keeps hidden.
  hint: Does it assume anything about the sizes or the values?
devices-disagree:
  code: devices-disagree
  title: the CPU device and the GPU disagree
  message: >
    The CPU device {{ "got the right product" if cpu.pattern == "right" else "did not get the right product" }}, and the
    GPU {{ "stopped (" ~ gpu.stopped_by ~ ")" if gpu.stopped_by else "got it right" if gpu.product.pattern == "right" else "did not" }}.
    The device must not change a grade, so a person will look.
