# cuBLAS, cuRAND and Thrust. calls.yaml says why one of their calls fails.

computed-by-library:
  code: computed-by-library
  title: "the product comes from {{ call.name }}"
  message: >
    P ends up right, but not if this call is given zeros in place of its data. So the product is the library's, and only
    one that your own kernels compute earns points. Checking your result against a library's costs nothing.
  hint: Take out this call, and see what P holds then.
stray-memory:
  code: failed-call
  title: "{{ call.name }} uses memory that it may not"
  message: "{{ why }}{% if times > 1 %} It happens {{ times }} times.{% endif %}"
  hint: Which allocation does each pointer lead to, and how many elements do these arguments need there?
