# Faults that show only at real sizes or on a later call.

at: At {{ size }}{% if after %}, after {{ "a call" if after | length == 1 else "calls" }} at {{ after | join(", ") }}{% endif %}
with-size: "{{ at }}: {{ message }}"
outcome: >
  {% set product = run.kernel_run.product if run.kernel_run else none -%}
  {% if run.verdict == "right" %}right{{ " in a sample of blocks" if run.sampled }}
  {% elif run.verdict != "flawed" %}too much work for us to check
  {% elif run.changed %}changes {{ run.changed | join(" and ") | replace("padding", "the padding of P") }}
  {% elif run.on_host %}not computed by your kernels
  {% elif product is none %}no kernel ran
  {% elif run.kernel_run.fault %}{{ "never finishes" if run.kernel_run.endless else "stops on a fault" }}
  {% elif not run.kernel_run.safe %}unsafe
  {% elif product.pattern == "right" %}right only by luck
  {% else %}wrong{% endif %}{{ " on a later call" if run.after }}
product: >
  {% set cell = "P[%d][%d]" | format(product.example.row, product.example.col) if product.example else "" -%}
  {% if product.wrong %}{{ "{:,}".format(product.wrong) }} of
  {% if product.checked %}the {{ product.checked | counted("cell") }} that we sampled{% else %}P's {{ cells | counted("cell") }}{% endif %}
  {{ "is" if product.wrong == 1 else "are" }} wrong. {{ cell }} is {{ product.example.value }}, and should be {{ product.example.expected }}.
  {% elif product.checked %}{{ cell }} never gets its value, and the launch has too few threads for so much work.
  {% elif product.unwritten %}{{ "{:,}".format(product.unwritten) }} of P's {{ cells | counted("cell") }} never
  {{ "gets its" if product.unwritten == 1 else "get their" }} value. The first is {{ cell }}.
  {% elif product.pattern == "absent" %}No output of the right shape is handed over.{% endif %}

kernel:
  code: size-dependent
  title: right at small sizes, but not at {{ size }}
  message: >
    {{ at }}, where {{ kernel }} does most of the work: {{ product }} The task allows this size, so the code relies on
    something that holds only for smaller ones.
  hint: >
    What grows with the matrices, and what stays fixed? Look at each constant, each array of a fixed size, each type
    that holds an index, and any code that runs only for large inputs.
launch:
  code: bad-launch
  title: the launch does not fit the kernel at {{ size }}
  message: >
    {{ at }} you launch a grid of {{ geometry.grid | by }} blocks, each of {{ geometry.block | by }} threads.
    {{ product or "Some threads then use memory that is not theirs." }} The same kernel is right with a grid of
    {{ better.grid | by }} and blocks of {{ better.block | by }}.
  hint: Work out the grid for this size. Does it follow both sides of P, each along its own axis?
host:
  code: size-dependent
  title: your host code does not follow the size
  message: >
    {{ at }}: {{ product or "The kernel is unsafe." }} Your kernel is right when we launch it on M, N and P ourselves,
    so the fault is in what the host code allocates, copies or passes.
  hint: Which numbers in your host code should come from the matrices? Which of its lines run only at such sizes?
later-call:
  code: size-dependent
  title: right on a first call, but not on a later one
  message: >
    {{ at }} in the same process, the code fails. {{ product }} Called afresh at that size, it is right, so something
    is left over from an earlier call.
  hint: What outlives a call? Look at each static, global and __device__ variable, and at memory that is kept.
input-changed:
  code: inputs-changed
  title: "{{ name }} is changed"
  message: >
    {{ "This overwrites" if is_known else "Your code changes" }} the caller's {{ name }}. The caller still owns its inputs,
    and may use them again.
  hint: Which memory is yours to write? If you need a changed copy of an input, where could it go?
padding-changed:
  code: out-of-bounds
  title: store into the padding of P
  message: >
    {{ at }}, your code changes the unused elements between P's {{ "rows" if by_rows else "columns" }}. They are the
    caller's, and may hold another matrix.
  hint: The leading dimension says how far apart two {{ "rows" if by_rows else "columns" }} start. How long is each?
doubtful: >
  At {{ size }} we could run only part of the work, and neither that nor a smaller run shows that the code is right there.
  A person should read it, or run it on a GPU.
wrong-on-gpu: >
  The GPU gave a wrong product at {{ size }}, where the CPU device ran only a sample of the blocks and found no fault.
  The device must not change a grade, so a person should look.
