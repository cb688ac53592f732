# How the kernel uses its threads and its memory.

idle:
  code: unwritten-output
  title: the kernel writes nothing to P
  message: "At {{ size }}, {{ kernel }} stores to no cell of P."
  hint: Which cell should each thread compute, and where does its result go?
no-arithmetic:
  code: wrong-result
  title: the kernel does no arithmetic on M and N
  message: "At {{ size }}, {{ kernel }} stores to P, but nothing that it stores is computed from the inputs."
no-kernel:
  code: no-launch
  title: there is no kernel
  message: We found no kernel to launch. The task asks for {{ kernel or "one" }}.
kernel-not-found:
  code: no-launch
  title: there is no kernel for this part
  message: No kernel is launched here, and none is called {{ usual_name }}.
unknown-parameters:
  code: bad-launch
  title: we cannot tell how to launch {{ kernel }}
  message: >
    {% if declared %}We launch it with {{ declared.parameters | join(", ") }}, and its parameters do not match those.
    {% else %}Your host code never launched it, and its parameters are not three matrices and their sizes.{% endif %}
no-grid:
  code: bad-launch
  title: there is no valid grid and block to launch {{ kernel }} with
  message: >
    {% if declared and declared.grid_function %}At {{ size }}, {{ declared.grid_function.function }} does not return a
    grid and a block that a GPU accepts.
    {% elif declared %}We launch it with blocks of {{ declared.block | by }} threads, and a GPU refuses that.
    {% else %}A GPU refuses the block that it was launched with.{% endif %}
  hint: Every side must be a whole number of at least 1, and a block holds at most 1,024 threads.
no-right-run:
  code: wrong-result
  title: >
    {% if is_right_elsewhere %}at some sizes, no launch that we tried gives the right product
    {% else %}we have not seen the kernel give the right product{% endif %}
  message: >
    So that a fault in your launch is not charged twice, we also tried a launch of our own at {{ size }}, with a grid of
    {{ geometry.grid | by }} and blocks of {{ geometry.block | by }}. The product was not right then either. That launch may
    not suit your kernel, so we blame no line of it.
  hint: Put the launch right first, and then check again.
serial:
  code: threads-unused
  title: one thread computes the whole product
  message: >
    {% if threads > 1 %}Each of your threads computes every cell of P, so they repeat the work and do not share it.
    {% else %}A single thread computes every cell of P.{% endif %}
    That is slower than the CPU, and using the threads is what this assignment is about.
  hint: Each thread knows its own threadIdx and blockIdx. How could those choose its part of P?
few:
  code: threads-unused
  title: the threads do not share the work
  message: Your threads do not divide P among them. Either just one of them works at a time, or they all do the same cell.
  hint: Which built-in index differs from one thread of a block to the next?
size-dependent:
  code: size-dependent
  title: '{{ "safe" if is_always_right else "right" }} at {{ usual }}, but not at other sizes'
  message: >
    The kernel {{ "is unsafe" if is_always_right else "fails" }} at {{ failed | join(", ") }}. At {{ example }}:
    {{ outcome }}. So it relies on something that holds only at some sizes.
  hint: >
    {% if is_always_right %}Follow a thread at the edge, where a block or a tile lies partly outside the matrix.
    {% else %}Look for a number that stands for the size, a division that rounds down, a step that the size must be a
    multiple of, or a width taken from the wrong matrix.{% endif %}
size-dependent-host:
  code: size-dependent
  title: your {{ "launch" if is_launch else "host code" }} does not follow the size
  message: >
    Your kernel is right at every size when its launch follows the size, so it keeps those points. With your own host code at
    {{ size }}, the outcome is: {{ outcome }}.
  hint: Which numbers in your host code should come from the matrices?
incomplete:
  code: no-reuse
  title: the kernel skips part of the work
  message: Fewer loads count as reuse only if the kernel still loads all of M and N and does all the multiplying.
no-reuse:
  code: no-reuse
  title: loaded elements are hardly reused
  message: >
    {% if shows_counts %}At {{ size }} your kernel makes {{ loads | counted("global load") }}. The plain kernel makes
    {{ "{:,}".format(plain) }}, and tiling must bring that down to {{ "{:,}".format(allowed) }}.
    {% else %}At {{ size }} your kernel loads from global memory more often than the task allows.{% endif %}
    Shared memory saves loads only if several threads read each element that is put there.
  hint: Which threads of a block need the same element? Where does this line get it from?
no-reuse-when-large:
  code: no-reuse
  title: loaded elements are hardly reused at {{ size }}
  message: >
    Your code reuses what it loads at {{ usual }}. At {{ size }} it loads from global memory more often than the task
    allows, and large matrices are where tiling matters.
  hint: Which lines run at this size, and where do they get their elements from?
spare-blocks-load:
  code: no-reuse
  title: blocks that have no part of P still load tiles
  message: >
    At {{ size }} you launch a grid of {{ grid | by }} blocks, and together they load from global memory more often than
    the task allows. On a grid that just covers P, the same kernel loads little enough, so it keeps its points.
  hint: The grid counts blocks, not threads. How many blocks does it take to cover P?
