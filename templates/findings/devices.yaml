# What `mmgrade run` says of the device that runs a program's kernels.

progress: >
  {{ progress.kernel }} (launch {{ "{:,}".format(progress.launch) }}) needs about
  {% if seconds_left < 100 %}{{ seconds_left | round | int }} s{% else %}{{ (seconds_left / 60) | round | int }} minutes{% endif %}
  more on the CPU device. It has run {{ "{:,}".format(progress.blocks_done) }} of {{ progress.blocks | counted("block") }}.
still-running: >
  {{ seconds | round | int }} s so far. The CPU device is at launch {{ "{:,}".format(progress.launch) }}, of {{ progress.kernel }}.
left-gpu: >
  Some or all of this ran on the CPU device. A program leaves the GPU at the first launch that looks unsafe, or that the
  GPU cannot run or hold. One with malloc or function pointers in its kernels never goes there.
sampled-on-cpu: >
  For long launches of {{ kernels | join(", ") }}, every access was checked against its bounds, but races and unset values
  were sought only in a sample of blocks, the corners among them.
sampled-on-gpu: >
  For long launches of {{ kernels | join(", ") }}, hazards were sought only in a sample of blocks, the corners among them.
  `--device cpu` checks the bounds in all.
