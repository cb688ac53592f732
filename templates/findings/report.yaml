# Sentences of the report that are no finding: its top, and what to notice in each picture.

headline: >
  {% set wait = "would await" if result.self_check else "awaits" if open == 1 else "await" %}
  {% set is_lost = (lost | number) ~ (" point is lost" if lost == 1 else " points are lost") %}
  {% if lost > 0 and open %}{{ is_lost }}, and {{ open | number }} {{ wait }} a person.
  {% elif open %}{{ open | number }} {{ "point" if open == 1 else "points" }} {{ wait }} a person.
  {% elif lost > 0 %}{{ is_lost }}.
  {% elif result.self_check %}Your code loses no points.
  {% else %}No points are lost.{% endif %}
  {% if bonus %}{{ bonus | number }} {{ "is" if bonus == 1 else "are" }} added.{% endif %}
# Points that no finding explains
cause: >
  {% set answer = criterion.answer %}
  {% if decision and decision.deductions %}{{ title }}: {{ decision.deductions | map(attribute="comment") | join(" ") }}
  {% elif decision and answer and decision.comment %}{{ title }}: {{ decision.comment }}
  {% elif decision and is_wrong and ";" not in answer.value %}{{ title }}: {{ answer.value }} is not the answer
  {% elif decision %}The instructor's decision on “{{ title }}”
  {% elif not answer or criterion.status != "review" %}{{ title }}
  {% elif answer.unreadable %}{{ title }}: a person must open {{ answer.unreadable[0] }}
  {% elif is_wrong %}{{ title }}: read as {{ answer.value }}, which may be wrong
  {% elif answer.is_manual or not answer.key %}{{ title }}: a person marks this question
  {% else %}{{ title }}: no value could be read{% endif %}
deduction-on-class-page: "{{ title }}, −{{ points | number }}: {{ comment }}"
rounding: Rounding to a tenth of a point
never-below-zero: Given back, since no score is below zero

cells: >
  {% if wrong and only_diagonal %}
    Only the diagonal is right. There a cell's row and column are the same number, so mixing them up does no harm.
  {% elif wrong and not right %}
    Every cell that was written is wrong, so look for something that every thread does.
  {% elif wrong_region %}
    The wrong cells are exactly {{ wrong_region }}. What is different for the threads there?
  {% elif wrong %}
    The wrong cells do not fill whole rows or columns. The first is P[{{ (wrong | min)[0] }}][{{ (wrong | min)[1] }}].
  {% endif %}
  {% if unwritten and not right and not wrong %}
    No thread wrote to P at all.
  {% elif unwritten_region %}
    No thread wrote {{ unwritten_region }}. Which threads were meant to?
  {% elif unwritten %}
    No thread wrote the striped cells, of which the first is P[{{ (unwritten | min)[0] }}][{{ (unwritten | min)[1] }}].
    Which thread was meant to?
  {% endif %}
stray-reads: >
  {{ matrix.name }} has rows 0 to {{ matrix.rows - 1 }} and columns 0 to {{ matrix.columns - 1 }}, but your kernel read
  {% if region %}what would be {{ region }}.
  {% else %}outside them, first at what would be row {{ (places | min)[0] }}, column {{ (places | min)[1] }}.{% endif %}
  {% if matrix.too_far %}{{ matrix.too_far | counted("place") }} {{ "is" if matrix.too_far == 1 else "are" }} too far away to draw.{% endif %}
stray-reads-question: That memory is not part of the matrix, and can hold anything. Which index can get that far?
writers: >
  {% if threads == 1 and launched > 1 %}One thread wrote all of this, and the others wrote nothing.
  {% elif first_warp_region %}The first warp wrote {{ first_warp_region }}.{% endif %}
loads: >
  {% if most > 1 %}Each count above 1 is another trip to global memory for a value that some thread has already fetched.
  {% else %}No element was fetched from global memory twice.{% endif %}
never-loaded: >
  {% if not loaded %}Your kernel never loaded any of {{ matrix }}.
  {% elif region %}In {{ matrix }}, your kernel never loaded {{ region }}, which the product needs.
  {% else %}Your kernel never loaded {{ never | length | counted("element") }} of {{ matrix }}, which the product needs.{% endif %}

factor: >
  {% if element %}{{ element.matrix }}[{{ element.row }}][{{ element.column }}]{% else %}a value from neither matrix{% endif %}
traced-cell: >
  {% set total = products.added | length %}
  P[{{ cell.row }}][{{ cell.column }}] should be row {{ cell.row }} of M times column {{ cell.column }} of N,
  which is {{ products.expected | length | counted("product") }}.
  Thread ({{ cell.thread[:3 if cell.thread[2] else 2] | join(", ") }})
  of block ({{ cell.block[:3 if cell.block[2] else 2] | join(", ") }}) wrote it from {{ total | counted("product") }}
  {%- if regions %}, using {{ regions.M }} of M and {{ regions.N }} of N{% endif %}.
  {% if products.wrong | length == 1 %}{{ first_wrong }} does not belong.
  {% elif products.wrong and products.wrong == products.added %}None of those belongs: the first is {{ first_wrong }}.
  {% elif products.wrong %}{{ products.wrong | length }} of them do not belong, starting with {{ first_wrong }}.{% endif %}
  {% if strays %}It reached outside the matrix.{% endif %}
  {% if products.repeated %}It added {{ first_repeated }} more than once.{% endif %}
  {% if products.missing | length == 1 %}It left out {{ first_missing }}.
  {% elif products.missing == products.expected %}It left out all the right ones, starting with {{ first_missing }}.
  {% elif products.missing %}It left out {{ products.missing | length }} of the right ones, starting with {{ first_missing }}.{% endif %}
  {% if not (products.wrong or products.repeated or products.missing) %}
    Those are the right ones, so look at what else goes into the sum, and at what happens to it before it is stored.
  {% endif %}
