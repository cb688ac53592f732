# What the CPU device saw a kernel do. `size` is empty in `mmgrade run`, where we do not know the input.

thread: "thread {{ index }}{% if block %} of block {{ block }}{% endif %}"
someone: a thread
someone-else: another thread
unnamed: "{{ 'a shared array' if space == 'shared' else 'a local array' if space == 'local' else 'a device array' }}"
how-many: >
  {% if hazard.threads > 1 %}{{ "All " if hazard.threads == launched else "" if hazard.all_counted else "At least " }}{{ hazard.threads | counted("thread") }} do this.
  {% elif hazard.all_counted %}No other thread does this.{% endif %}
  {% if others %}The same happens with {{ others | join(" and ") }}.{% endif %}

out-of-bounds:
  code: out-of-bounds
  title: "{{ hazard.access }} {{ 'before the start' if element < 0 else 'past the end' }} of {{ name }}"
  message: >
    {% if size %}At {{ size }}, {{ who }}{% else %}{{ who | capitalize }}{% endif %}
    {{ "read" if hazard.access == "read" else "wrote" }} element {{ element }}, and {{ hazard.variable or "that array" }} has
    {% if elements %}{{ elements }} (0 to {{ elements - 1 }}){% else %}none{% endif %}
    {#- We know no types here, and an array of structs has fewer elements than this. #}
    {%- if elements and not size %}, counting every {{ hazard.element_size | counted("byte") }} of it as one{% endif %}. {{ how_many }}
    {% if hazard.access == "write" %}On a GPU this can overwrite other data, or stop the kernel.
    {% elif right %}Your product is right all the same, but on a GPU such a read can give anything, or stop the kernel.
    {% else %}On a GPU, that memory can hold anything.{% endif %}
  hint: >
    {% if not elements and hazard.space == "shared" %}An extern __shared__ array gets its size from the launch. What does yours ask for?
    {% elif element >= 2 ** 29 %}An index this large is usually a negative one in an unsigned variable. Where can yours go below 0?
    {% else %}Work out this index for that thread, at the first and last turn of each loop. Should the thread be
    doing this at all?{% endif %}
use-after-free:
  code: out-of-bounds
  title: "{{ hazard.access }} of memory that was already freed"
  message: >
    {{ who | capitalize }} used {{ name }} after the host had freed it. {{ how_many }} Freed memory can be handed out
    again at any time.
  hint: Compare the order of your launch and your cudaFree calls.
unset-variable:
  code: uninitialized-read
  title: "{% if hazard.variable %}the variable {{ hazard.variable }} is used before it is set{% else %}a variable is used before it is set{% endif %}"
  message: >
    {{ who | capitalize }} computed with {{ hazard.variable or "a variable" }} before giving it a value. {{ how_many }}
    A local variable does not start at zero, and the optimiser may put anything there, even NaN.
    {% if right %}Your product is right only because it happened to hold zero.{% endif %}
  hint: What does each variable on this line hold the first time that the line runs?
unset-shared:
  code: uninitialized-read
  title: read of shared memory that nothing has written
  message: >
    {% if size %}At {{ size }}, {{ who }}{% else %}{{ who | capitalize }}{% endif %} used element {{ element }} of
    {{ name }}, which no thread of its block had written. {{ how_many }} Shared memory starts with whatever the last
    kernel left in it.{% if right %} Your product is right only because it happened to hold zeros.{% endif %}
  hint: Which thread should fill that element? Does it get that far, even at the edge of the matrix?
unset-global:
  code: uninitialized-read
  title: read of {{ name }} before anything was put there
  message: >
    {% if size %}At {{ size }}, {{ who }}{% else %}{{ who | capitalize }}{% endif %} used element {{ element }} of
    {{ name }}, which nothing had written. {{ how_many }} CUDA does not clear the memory that it allocates.
    {% if right %}Your product is right only because it happened to hold zeros.{% endif %}
  hint: >
    {% if name == "P" %}A += reads its left side first. What does the device's P hold when your kernel starts?
    {% else %}Which copy or kernel should have filled this memory, and does it cover all of it?{% endif %}
race:
  code: race
  title: race on {{ name }}
  message: >
    {% if size %}At {{ size }}, {{ who }}{% else %}{{ who | capitalize }}{% endif %}
    {{ "reads" if hazard.access == "read" else "writes" }} element {{ element }} of {{ name }}, and {{ other }}
    {{ "reads" if hazard.other_access == "read" else "writes" }} it
    {%- if hazard.other_place and hazard.other_place != hazard.place %} on line {{ hazard.other_place.line }}{% endif %}.
    {% if needs_barrier %}No barrier (__syncthreads) stands between the store and the load, so nothing{% else %}Nothing{% endif %}
    makes one wait for the other, and the result depends on which gets there first.
    {% if others %}The same goes for {{ others | join(" and ") }}.{% endif %}
    {% if size %}It {{ "came out right on this run, but may fail" if right else "may pass on one run and fail" }} on the
    next, so it counts as wrong.{% endif %}
  hint: >
    {% if needs_barrier %}The threads of a block run at their own pace, even those of one warp, and only a barrier makes
    them wait for each other. At which points must they all have finished one step before any starts the next?
    {% else %}Should these two threads be working on the same element?{% endif %}
divergent-barrier:
  code: divergent-barrier
  title: only some threads of the block reach this barrier
  message: >
    {% if size %}At {{ size }}, {{ who }}{% else %}{{ who | capitalize }}{% endif %} and others of its block do not
    meet at this __syncthreads()
    {%- if hazard.other_place and hazard.other_place != hazard.place %}: some wait on line {{ hazard.other_place.line }}{% endif %}.
    CUDA leaves the outcome undefined: the kernel may hang, or threads may run ahead.
  hint: Which condition decides whether a thread gets here? Is it the same for every thread of the block?
early-exit:
  code: divergent-barrier
  title: some threads return before this barrier
  message: >
    Idle threads, such as {{ who }}, return while the rest of their block goes on to this __syncthreads(). Current GPUs
    do not wait for threads that have ended, so it did no harm here.
  hint: It goes wrong as soon as those threads have shared memory to fill. Can they stay, and skip only the work?
exit-before-barrier:
  code: divergent-barrier
  title: threads return before this barrier, and part of a tile stays empty
  message: >
    At {{ size }}, some threads, such as {{ who }}, have returned before this __syncthreads(). They load nothing more
    into shared memory, and the rest of their block goes on to use elements that nobody wrote.
  hint: A thread with no cell of P may still have a part of the tile to load. Can it stay, and skip only the store?

never-finishes:
  code: never-finishes
  title: the kernel never finishes
  message: >
    {% if size %}At {{ size }} the{% else %}The{% endif %} kernel was still running here when we stopped it
    {%- if what %} ({{ what }}){% endif %}. A right solution needs a small part of that.
  hint: Does every loop move its counter towards its end, for every thread? Is the grid the size that you meant?
illegal-address:
  code: host-pointer-on-device
  title: the kernel used an address that is not device memory
  message: >
    {{ who | capitalize }} followed a pointer that leads to no device allocation. A GPU stops the kernel there, and every
    CUDA call after it fails.
  hint: Where does this pointer come from? Only cudaMalloc and its kin give addresses that a kernel can use.
null-pointer:
  code: crash
  title: the kernel used a null pointer
  message: "{{ who | capitalize }} followed a null pointer. A GPU stops the kernel there, and every CUDA call after it fails."
  hint: Was this pointer ever given memory, and did that allocation succeed?
misaligned:
  code: crash
  title: misaligned address
  message: >
    {% if size %}At {{ size }}, {{ who }}{% else %}{{ who | capitalize }}{% endif %} used an address that is not a
    multiple of the size of the value. A GPU stops the kernel there.
  hint: A float4 must start at a multiple of 16 bytes. Does every row of your matrix?
assert:
  code: crash
  title: an assertion failed in the kernel
  message: >
    {% if size %}At {{ size }}, this{% else %}This{% endif %} assertion failed for {{ who }}: {{ what | truncate(200) }}
trap:
  code: crash
  title: the kernel trapped
  message: "{{ who | capitalize }} reached a trap, which stops the kernel. The compiler puts one where behaviour is undefined."
  hint: Look for a function that ends without returning its value, or a pointer that is never set.
stack-overflow:
  code: crash
  title: the kernel ran out of stack
  message: "{{ who | capitalize }} made more nested calls than a GPU thread has room for."
  hint: Does your recursion end?
unawaited-copy:
  code: race
  title: use of {{ name }} before its asynchronous copy was waited for
  message: >
    {% if size %}At {{ size }}, {{ who }}{% else %}{{ who | capitalize }}{% endif %} used element {{ element }} of
    {{ name }} while the copy{% if hazard.other_place %} from line {{ hazard.other_place.line }}{% endif %} could still
    be under way. {{ how_many }} An asynchronous copy only starts the transfer, so a GPU may give what was there before.
    {% if right %}Your product came out right on this run, but may fail on the next, so it counts as wrong.{% endif %}
  hint: >
    Which wait covers that copy? A thread can wait only for its own copies, and a barrier alone waits for none.
partial-warp:
  code: divergent-barrier
  title: only part of a warp runs this tensor core instruction
  message: >
    {% if size %}At {{ size }}, {{ who }}{% else %}{{ who | capitalize }}{% endif %} ran it without the rest of its
    warp. The matrices are spread over all 32 threads, so CUDA leaves the outcome undefined.
  hint: Is the block a whole number of warps? Is each condition around this line the same for all threads of a warp?
