# What `mmgrade run` says of the device that runs a program's kernels.

progress: >
  {{ progress.kernel }} (launch {{ "{:,}".format(progress.launch) }}) needs about
  {% if seconds_left < 100 %}{{ seconds_left | round | int }} s{% else %}{{ (seconds_left / 60) | round | int }} minutes{% endif %}
  more on the CPU device. It has run {{ "{:,}".format(progress.blocks_done) }} of {{ progress.blocks | counted("block") }}.
still-running: >
  {{ seconds | round | int }} s so far. The CPU device is at launch {{ "{:,}".format(progress.launch) }}, of {{ progress.kernel }}.
