# The finding on the line to change. The search knows the edit; the student gets the place and a question.

title: >
  {% if repair.mistakes | length > 1 %}one of {{ repair.mistakes | length }} mistakes
  {{- ". By itself" if mistake.alone }}: {% endif %}{{ symptom }}
message: >
  {% macro lines(places) %}{% for place in places %}{{ " and" if loop.last and not loop.first else "," if not loop.first }}
  line {{ place.line }}{% if place.file != mistake.place.file %} of {{ place.file | source }}{% endif %}
  {%- endfor %}{% endmacro %}
  {% set launch = repair.evidence.own_launch %}
  {% set outcomes = {
    "everything": "your product right and safe at every " ~ ("square " if launch and launch.has_one_size else "")
      ~ "size that we show.",
    "kernel": "your kernel right and safe. Your host code has a fault of its own.",
    "small-sizes": "your product right and safe at the small sizes. A large size or a later call has a fault of its own.",
    "usual-size": "your product right and safe at the assignment's size. Other sizes have a fault of their own.",
    "calls": "every CUDA call succeed.",
  } %}
  {% set aspects = {
    "values": "every cell of P right at one of our sizes",
    "rows": "each cell of P use the whole of its own row of M",
    "columns": "each cell of P use the whole of its own column of N",
    "terms": "your threads multiply every pair of elements that the product needs",
    "stores": "your threads store every cell of P",
    "uses-m": "your threads use every element of M",
    "uses-n": "your threads use every element of N",
    "loads": "your threads load every element of M and N",
    "sent-m": "all of M reach the device",
    "sent-n": "all of N reach the device",
    "passed": "your launch hand the kernel both M and N",
    "fractions": "the cells of P keep their fractions",
    "fetched": "all of the kernel's output come back to the host",
    "launch": "your kernel start",
    "calls": "every CUDA call succeed",
    "ends": "your kernel run to its end",
    "safety": "an unsafe access go away",
  } %}
  {% if mistake.alone %}{% if mistake.kinds | length > 1 %}It took us more than one change to mend this line.{% endif %}
  Small changes here and on {{ lines(repair.mistakes | map(attribute="place") | reject("eq", mistake.place) | list) }} make
  {% elif mistake.kinds | length > 1 %}It took us more than one change on this line. Together they make
  {% elif mistake.other_places %}Small changes of one kind, here and on {{ lines(mistake.other_places) }}, make
  {% else %}One small change here makes{% endif %}
  {% if repair.achieves == "part" %}{{ aspects.get(mistake.aspect, "more of the product right") }}. That does not yet
  make your code right, so check again when you have mended it.
  {% else %}{{ outcomes[repair.achieves] }}{% endif %}
  {% if symptom and mistake.alone %}With every line mended but this one, we see the following.{% endif %}
  {{ symptom }}
hidden:
  code: wrong-result
  title: this line spoils the product
  message: ""
also: "from the same mistake: {{ title }}"

# A question for each kind of edit.
character: >
  A character here only looks like a plain space, quote, dash or sign. Such characters come from a web page, a PDF or a
  keyboard set to another language. Type it again, wherever it stands.
comparison: Which values should this test let through? Try the first one, the last one, and the one just past the end.
logic: Think of a thread that is inside the matrix in one direction and outside it in the other. What should happen to it?
operator: Work this line out by hand for one thread, at two turns of the loop. Is each result the one that you meant?
index: What does this name count, and which values does it take? What has to change from thread to thread, or turn to turn, here?
size: Which matrix or tile is being measured here, and along which side? Would it still hold if no two sides were equal?
number: Where does this number come from? What must it be for the first thread, or before the first turn of the loop?
constant: >
  Where is this number used, and what does it decide there: the threads in a block, the length of an array, the turns
  of a loop? Does it suit each?
array: Which data does this line need, and where is that data at this point?
order: What is each of these for, in the order that they stand? Compare them with where they are used.
parentheses: In what order is this worked out? Try it with small numbers.
commas: In C++, what is the value of (a, b)? Which type holds the two sides of a block or a grid?
rounding: Work this out for a side that is not a multiple of the tile. Is every element covered?
grid: How many blocks does it take to cover P, along each axis? Does that stay the same as the matrices grow?
limit: How large can this become when a side is as long as the task allows? What happens past this limit?
lifetime: What is left here from the call before? Does it still fit when the matrices are different?
missing-factor: What unit is this counted in, and what unit is needed here? When it goes up by one, how far should things move?
missing-term: Work this out for two neighbouring threads, blocks and turns of the loop. Does each get the value that it should?
stray-term: Say what each part of this expression is for. Does every part have a reason?
formula: Write down what this should come to for one thread, and then work out what it does come to.
product: What is each term in the sum for a cell of P made of? Compare that with what this line adds.
guard: What does a thread at the edge do here, when a side is not a multiple of the tile? Which indices can be too large?
argument: What does this call expect in each place, and what is it given?
call: What does this step have to do, and to what? Is that what this function does?
direction: Which way does the data have to go at this point, to the device or back? Which way does this name send it?
type: Which values have to fit in this type, and how large is one of them?
precision: What kind of number is kept here? What becomes of a value such as 0.3 in this type?
first-value: What does this variable hold the first time that it is read?
memory-space: Which threads write this variable, and which read it? How many copies of it does a block have?
barrier: >
  The threads of a block run at their own pace, even those of one warp, and only a barrier makes them wait for each
  other. When a thread goes on from here, what must all the others have finished?
stray-statement: Which threads get here, and how often? What do they miss, or lose, because of it?
misplaced-statement: What must have happened before this statement, and what must wait for it? Which threads reach it?
