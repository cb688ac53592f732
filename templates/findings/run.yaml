# What `mmgrade run` says. Nothing is graded there, so these take the place of findings that speak of points or solutions.

unsupported: This may be perfectly good CUDA. The limit is mmgrade's, and nvcc with a real GPU may well run it.
unsupported-python: >-
  The program may be perfectly good: the limit is mmgrade's.
  {% if "not installed" in title %}`pip install` the module where mmgrade is. Matplotlib, pandas, SciPy and tqdm then
  work. One of your own must lie in or below the script's folder.
  {% elif "the sandbox refuses" in title %}A program may read and write plain files in the current folder. It cannot make a
  folder, start a process or use the network.
  {% endif %}
kernel-stopped:
  code: never-finishes
  title: the kernel was stopped
  message: It was still running here after a very long time.
  hint: Does every loop move its counter towards its end, for every thread? If it does, try a smaller size.
program-stopped:
  code: never-finishes
  title: the program was stopped
  message: It passed a limit ({{ limit }}).
  hint: Look for a loop that does not end, or a wait for input. If there is none, try a smaller size or fewer repeats.
no-main:
  code: compile-error
  title: the program has no main function
  message: There is nothing to run. nvcc would stop with "undefined reference to main".
  hint: Was main renamed or commented out, or is it in another file?
no-product:
  code: wrong-result
  title: the output of {{ kernel }} is not the product of its inputs
  message: >
    This launch looks like a matrix product P = M x N at {{ size }}. P[{{ cell.row }}][{{ cell.col }}] is
    {{ cell.value }}, and the product has {{ cell.expected }} there.
never-written:
  code: unwritten-output
  title: "{{ cells | counted('cell') }} that this copies back {{ 'was' if cells == 1 else 'were' }} never written"
  message: >
    {{ kernel }} looks like a matrix product P = M x N at {{ size }}, and it left those cells of P as they were. On a
    GPU they can hold anything.
too-few-blocks:
  code: bad-launch
  title: the grid does not cover P
  message: >
    At {{ size }} you launch a grid of {{ geometry.grid | by }} blocks, and this kernel needs {{ better.grid | by }}.
  hint: How many blocks does it take to cover P, along each axis?
called: >
  There is no main, so we ran {{ name or "your function" }} on the input “{{ input }}”, {{ size }}.
  {% if product.pattern == "absent" %}It gave no P.{% else %}P is {{ "right" if product.pattern == "right" else "wrong" }}{{ ": " ~ product.sample ~ " ..." if product.sample else "." }}{% endif %}

# Notes, which are printed apart from the findings.
from-starter: "{{ upload }} has no {{ file }}, so the starter's is used. To run yours, name the folder that holds it."
guessed-files: >
  It is not clear which files of {{ upload }} are the assignment's, so this is a guess. `mmgrade check` says which.
times-on-cpu: >
  Any times that this program printed are not measurements of a GPU. CUDA events count an estimate of each kernel's time
  on the {{ gpu }}, and a fixed {{ milliseconds }} ms for each copy. Host timers measure the CPU device.
  {% if unknown %}The estimate does not cover {{ unknown | join(", ") }}, which also counts {{ milliseconds }} ms.{% endif %}
  {% if libraries %}A library's product is not timed at all, so do not compare a kernel's time with that.{% endif %}
times-on-gpu: >
  Any times that this program printed are not true measurements. CUDA events count each kernel's time on the GPU, but a
  fixed {{ milliseconds }} ms for each copy, and host timers include mmgrade's own work.
  {% if libraries %}A library's product is not timed at all, so do not compare a kernel's time with that.{% endif %}
in-a-copy: >
  {% if is_refused %}The sandbox cannot open this folder's file system, so the program ran in a copy{% else %}The program
  ran in a copy of this folder, with its own files added{% endif %}, and what it wrote was copied back. The copy leaves
  out links, hidden folders, and anything past {{ entries }} files or {{ megabytes }} MB.
after-path: "{{ argument }} comes after the path, so it goes to your program. To give it to mmgrade, put it before the path."
