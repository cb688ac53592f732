# Getting room on the device, the inputs to it, and the result back.

no-room:
  code: bad-allocation
  title: not enough device memory
  message: >
    M, N and P need {{ needed | join(", ") }} bytes on the device.
    {% if sizes %}You allocate {{ sizes | join(", ") }}.{% else %}You allocate none.{% endif %}
  hint: Sizes are in bytes. How many elements does each matrix have, and how large is one?
too-small:
  code: bad-allocation
  title: not enough device memory for {{ matrix.name }}
  message: >
    At {{ size }}, {{ matrix.name }} has {{ matrix.elements | counted("element") }} and needs {{ matrix.bytes | counted("byte") }}.
    This allocation has {{ "{:,}".format(given) }}.
  hint: "{% if given == matrix.elements %}Does cudaMalloc count elements or bytes?{% else %}Which sides does {{ matrix.name }} have, and how large is one element?{% endif %}"
host-pointer:
  code: host-pointer-on-device
  title: the kernel is given host memory
  message: >
    This launch passes {% if names %}the host's {{ names | join(" and ") }}{% else %}a pointer to host memory{% endif %}.
    A kernel cannot reach that memory, or any that has been freed, so a GPU stops it with an illegal address.
  hint: Which of your variables hold the pointers that cudaMalloc gave you?
not-given:
  code: bad-launch
  title: the kernel is not given {{ name }}
  message: "{{ name }} is on the device, but none of this launch's arguments leads to it."
  hint: Compare the arguments with the kernel's parameters, one by one.
result-spoilt:
  code: bad-copy
  title: P does not keep what the kernel stored
  message: The kernel is given P, but something that your code does after the launch changes it.
  hint: Which calls write to P once the kernel has finished?
never-sent:
  code: missing-copy
  title: "{{ name }} is never copied to the device"
  message: Allocating makes room on the device but puts nothing in it, and no copy reads the host's {{ name }}.
  hint: What must happen between the allocation and the launch?
sent-late:
  code: missing-copy
  title: "{{ name }} is copied only after the launch"
  message: The kernel has already been launched when this copy is made, so it never sees {{ name }}.
overwritten:
  code: bad-copy
  title: "{{ name }} is not on the device at the launch"
  message: This copy reads {{ name }}, but at the launch the device does not hold all of it. Something may have overwritten it.
  hint: Does each copy have a destination of its own?
freed-early:
  code: bad-free
  title: an input is freed before the launch
  message: This frees the device's copy of an input while the kernel still needs it.
backwards:
  code: bad-copy
  title: this copy goes the wrong way for {{ name }}
  message: >
    The host's {{ name }} is this copy's {{ "source, and should be its destination" if name == "P" else "destination, and should be its source" }}.
  hint: The destination comes first.
short:
  code: bad-copy
  title: only part of {{ matrix.name }} is copied
  message: >
    {{ size | counted("byte") }} {{ "is" if size == 1 else "are" }} copied, which is {{ "{:,}".format(size // matrix.element_size) }} of {{ matrix.name }}'s
    {{ matrix.elements | counted("element") }}.
  hint: "{% if size == matrix.elements %}Does cudaMemcpy count elements or bytes?{% else %}How many bytes does all of {{ matrix.name }} take?{% endif %}"
wrong-source:
  code: bad-copy
  title: P does not get what the kernel stored
  message: After this copy, {{ "{:,}".format(returned) }} of P's {{ cells | counted("cell") }} hold what the kernel stored.
  hint: Is the source the memory that the kernel was given for its output? Does anything change P afterwards?
fetched-early:
  code: missing-copy
  title: P is copied back before the kernel runs
  message: This copy comes before the launch, and nothing brings the result back after it.
never-fetched:
  code: missing-copy
  title: the result is never copied back into P
  message: The kernel stores its result in device memory. After this launch, nothing brings it to the host's P.
  hint: The device has a P of its own. Which one does the caller look at?
frees-callers:
  code: bad-free
  title: this frees memory that belongs to the caller
  message: Your function was handed this device memory. The caller still needs it, and frees it afterwards.
  hint: Which memory did your own code allocate?
