# A program with its own `main`, whose launch we read.

seen:
  code: own-launch
  title: "{{ launch.kernel }} is the kernel that we graded"
  message: >
    Your main launches it here at {{ size }}{% if launch.arguments %}, when it is given
    {{ launch.arguments | join(" ") }}{% endif %}. We launched it in the same way at other sizes, on inputs of our own.
    This report calls the two inputs M and N, and their product P.
one-size:
  code: size-dependent
  title: the kernel gets only one size
  message: >
    M is rows x inner and N is inner x cols, and the task lets those three lengths differ. With one number for all of
    them, {{ launch.kernel }} can multiply only squares.
  hint: Which length does each test, each loop and each index need?
too-small:
  code: bad-allocation
  title: the device memory for {{ names | join(" and ") }} is too small
  message: The launch multiplies at {{ size }}, and less was allocated than that needs.
  hint: How many elements does each matrix have, and how many bytes has an element?
unsent:
  code: missing-copy
  title: "{{ names | join(' and ') }} {{ 'is' if names | length == 1 else 'are' }} not on the device at the launch"
  message: The launch multiplies at {{ size }}, and nothing has filled all of that memory by then.
  hint: For each input, which call copies it to the device, and how many bytes does that copy?
not-back:
  code: missing-copy
  title: P does not come back from the device
  message: After the launch at {{ size }}, no copy brings all of its result to the host.
  hint: Which call copies P back, from which pointer, and how many bytes?
open:
  code: unread-launch
  title: a person will read this program
  message: "{{ reason }}"

# What a person must decide, by `OwnLaunch.doubt`.
not-reached: >
  We did not see main launch a kernel. It may need files, more memory than we give it, or other arguments or
  input than a few sizes.
no-such-kernel: We did not see main launch the kernel that this part asks for. It may have another name.
unread: >
  We could not tell from the launch how to make {{ launch.kernel or "any kernel" }} multiply matrices of another size.
  That need not be a mistake.
one-for-two: "{{ launch.kernel }} was graded for two parts, though each asks for a kernel of its own."
kernels-differ: >
  Several kernels may multiply, and we did not see them right at the same sizes. We graded {{ launch.kernel }}, and not
  {{ launch.rivals | join(", ") }}.
other-type: "{{ launch.kernel }} works on another type of element than the task asks for."
swapped: >
  {{ launch.kernel }} multiplies its inputs the other way round. That is right if it stores matrices in the other
  order (by columns for by rows), and a mistake otherwise.
adds-to-p: >
  {{ launch.kernel }} adds the product to what P holds, and P is not zero at the launch whose result is read. We graded the
  kernel on a cleared P, and suggest nothing for the program's output, unless that was meant.
other-layout: >
  {{ launch.kernel }} reads or writes a matrix as its transpose. That is right only if the rest of the program
  allows for it.
overwritten: >
  A copy or a library stores to P after {{ launch.kernel }} has run, and before P is read. We graded the kernel alone, and
  suggest nothing for the program's output.
another-way: >
  When we gave main other sizes, it did not launch {{ launch.kernel }}. It may refuse them, or use another kernel, a library
  or the host there. We graded this kernel at every size, and suggest nothing for the program's output.
unequal-sides: >
  When we gave main three different sides, an allocation, a copy or an argument no longer fitted its matrix. We graded the
  kernel on memory of our own, and suggest points for the program's output only at squares.
other-sides: >
  When we gave main other sizes, an allocation, a copy or the launch no longer fitted them. We graded the kernel on memory of
  our own, and suggest nothing for the program's output.
unvaried: >
  We could not run main at another size than its own, which may hide a mistake in its grid or its copies. It may also round
  its sizes up. We graded the kernel as that one launch suggests, and suggest nothing for the program's output.
untried: >
  In a run with other sizes or with its own kernels, main did not get as far as its launch of {{ launch.kernel }} within our
  limits. We saw nothing wrong there, and did not see it right either.
broke-off: >
  main crashed, ran past the end of a host array, or reached a call that we lack before P was back. We graded the kernel on
  memory of our own, and suggest nothing for the program's output.
unsafe-launch: >
  {{ launch.kernel }} is safe on memory of our own, and not on what main gives it: a matrix may not be filled, or P may be
  used too early. `mmgrade run` says where. We suggest nothing for the program's output.
odd-data: >
  When main launches {{ launch.kernel }}, two of its matrices are the same memory, or one ends in zeros, or holds addresses or
  values that were never set. A copy or an argument may be wrong. We suggest nothing for the program's output, unless that was meant.
irregular: >
  The launches that main made at several sizes follow no rule that we know, so ours may differ from them at other sizes.
padded: main may round its sizes up before it launches {{ launch.kernel }}, which then need not be right at every size.
guessed: We had to make up sizes for main, and it may have taken them for something else.
misguessed: We had to make up numbers for main. A GPU would refuse the launch that they led to, which may be their fault.
unexplained: >
  We are not sure what each number that {{ launch.kernel }} gets stands for, so our launches may not have been fair to it.
several-launches: Several launches may share the work, and we have followed only one, of {{ launch.kernel }}.
unfetched: We did not see main copy all of P back and end. It may need only a part of P.
