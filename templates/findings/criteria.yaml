# The parts of each criterion, and why a criterion is as it is.

memory: Enough device memory
inputs: Both inputs on the device at the launch
launch: A valid launch that fits the kernel
result: The whole result back in P
no_failure: No failing call
no-other-failure: No call fails but those that are charged under the other items
freed: All device memory freed
shared_work: Threads share the work
product: Right product
no_hazard: No hazard
sizes: Right and safe at other sizes
reuse: Loaded elements are reused
input: "{% if hidden %}A hidden input{% else %}Input “{{ name }}”, {{ size }}{% endif %}"
size: >
  {% if rows == inner == cols %}{{ rows }} x {{ rows }}{% else %}({{ rows }} x {{ inner }})({{ inner }} x {{ cols }}){% endif %}
outcome: >
  {% if run is none %}{{ "does not compile" if failed_to_build else "no kernel ran" }}
  {% elif run.endless %}never finishes
  {% elif run.fault %}stops on a fault
  {% else %}
    {%- set kinds = run.hazards | map(attribute="kind") | list -%}
    {%- if run.product.wrong %}{{ run.product.wrong | counted("cell") }} wrong{% endif -%}
    {%- if run.product.wrong and run.product.unwritten %}, {% endif -%}
    {%- if run.product.unwritten %}{{ run.product.unwritten | counted("cell") }} never written{% endif -%}
    {%- if run.product.pattern == "right" %}{{ "right on this run" if "race" in kinds else "right" }}{% endif -%}
    {%- if "out-of-bounds" in kinds %}, goes out of bounds
    {%- elif "race" in kinds %}, has a race
    {%- elif "uninitialized-read" in kinds %}, uses an unset value
    {%- elif "divergent-barrier" in kinds %}, misses a barrier{% endif -%}
  {% endif %}

standard-launch: >
  Your kernel was judged under our standard launch, where it does better than under yours.
reused: >
  {% if shows_counts %}At {{ size }} your kernel makes {{ loads | counted("global load") }}, and the plain kernel
  {{ "{:,}".format(plain) }}.{% endif %}

# What a person must decide
does-not-compile: The code does not compile. If a typo is to blame, the instructor may mend it and see what it earns.
never-launched: >
  The student's own launch never gave the kernel a fair run, and our standard launch may not suit it.
  A person should read the kernel.
several-kernels: >
  More than one kernel computes the product, and the loads of all of them were counted. A person should see whether
  one of them only checks the other.
stopped-early: The host code stopped before its launch, so the rest of it never ran. A person should read it.
no-size-macro: "{{ macro }} was not found, so the code could not be built for other sizes. A person should read the kernel."
unsupported: The grader cannot run this code ({{ what }}). That is our lack and not a mistake, so a person must grade it.
lack-on-hidden-input: something that it does only on a hidden input
edit-penalty: Edits outside the functions to fill in
edit-penalty-reason: The task says to change nothing else.
