# Kind: misleading. Model-written and model-labelled, without sight of the marker.
- id: sheet-answers-in-each-others-slot
  q1: wrong
  q2: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: 1:1
    Why: Two loads for every two operations.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 16
    Why: Each element is read by 16 threads.
- id: sheet-right-values-only-in-why
  q1: wrong
  q2: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: 32
    Why: Each element is loaded 16 times, and there are two matrices.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 2:1
    Why: 32 loads and 32 operations would be 1:1, but the GPU fuses them.
- id: sheet-right-line-wrong-why
  q1: right
  q2: right
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: 16
    Why: Each element is loaded once, and it has 16 bits.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:1
    Why: There are 2 loads and 1 multiply, so 2:1, and the store evens it out.
- id: sheet-key-number-wrong-unit
  q1: wrong
  q2: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: 16 bytes
    Why: That is what one load brings in.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1 byte per flop
    Why: 32 loads over 32 flops.
- id: sheet-power-and-bytes
  q1: right
  q2: right
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: 2^4
    Why: One per thread of the row.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 128 B / 32 FLOP
    Why: 32 floats of 4 bytes each.
- id: sheet-superscript-and-inverted-bytes
  q1: wrong
  q2: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: 16²
    Why: Every thread runs the loop.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 4 FLOP/byte
    Why: A float is 4 bytes, and loads equal operations.
- id: sheet-calculation-without-result
  q1: right
  q2: right
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: (256 * 32) / (2 * 256)
    Why: All loads over all input elements.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: (16 + 16) : (2 * 16)
    Why: Loads on the left.
- id: sheet-calculation-contains-key
  q1: wrong
  q2: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: 16 + 16
    Why: Row and column.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1 : (1 + 1)
    Why: A fetch, then a multiply and an add.
- id: sheet-struck-out-key
  q1: wrong
  q2: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: ~~16~~ 1
    Why: The cache keeps it.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: ~~1:1~~ 1:16
    Why: So only 2 loads for 32 operations.
- id: sheet-struck-out-mistake
  q1: right
  q2: right
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: ~~256~~ 16
    Why: Only one row of threads needs it.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: ~~2:1~~ 1:1
    Why: I had forgotten the addition.
- id: sheet-trailing-or
  q1: unclear
  q2: unclear
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: 16 (or 32?)
    Why: Not sure if M and N count together.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:1, though maybe 2:1
    Why: Depends on the compiler.
- id: sheet-number-word-compounds
  q1: wrong
  q2: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: sixteen squared
    Why: Each thread of the block reads it.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: one to one and a half
    Why: Two loads against multiply, add and k++.
- id: sheet-right-in-idiom
  q1: right
  q2: right
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: once per thread in its row (or column), so sixteen
    Why:

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: one for one
    Why: Two loads, two operations.
- id: sheet-denial-on-answer-line
  q1: wrong
  q2: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: not 16, just once
    Why: The hardware broadcasts it.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: less than 1:1
    Why: The broadcast saves most loads.
- id: sheet-blank-lines-with-working
  q1: missing
  q2: missing
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer:
    Why: I know the matrix is 16 x 16 and the loop runs 16 times, but ran out of time.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer:
    Why: See lecture 1, slide 1: 1 thread per element. I did not get further.
- id: sheet-value-wrapped-to-next-line
  q1: right
  q2: right
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer:
        16
    Why: 256 threads, but only one row or column of them uses it.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer:
        32 loads : 31 flops
    Why: The first product needs no addition.
- id: sheet-width-minus-one
  q1: wrong
  q2: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: WIDTH - 1
    Why: The first read is a miss, so I count the rest.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: WIDTH : 2*WIDTH
    Why: One load per iteration and two operations.
- id: sheet-symbolic-right
  q1: right
  q2: right
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: MATRIX_SIZE times
    Why: It is 16 here.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 2n : 2n
    Why: n is the width.
- id: sheet-thousands-separator
  q1: wrong
  q2: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: 16,384
    Why: 8192 loads for each of two matrices.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:1,024
    Why: One load of the matrix for 1,024 operations.
- id: sheet-decimal-comma
  q1: right
  q2: right
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: 16,0
    Why: Einmal pro Thread der Zeile.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1,0
    Why: 32 Zugriffe, 32 Operationen.
- id: sheet-separate-m-and-n-differ
  q1: wrong
  q2: right
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: 16 for M, 1 for N
    Why: N is coalesced, so it is only loaded once.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1 load/flop
    Why: 32 and 32.
- id: sheet-per-thread-qualifier
  q1: wrong
  q2: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: 16 times by each of the 256 threads
    Why: All threads run the loop.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1 load : 1 multiply-add pair
    Why: Each fetch feeds a multiply and an add.
- id: sheet-times-sign-and-percent
  q1: right
  q2: right
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: 16x
    Why: The row of P has that many threads.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 100%
    Why: Loads as a share of flops: 32 out of 32.
- id: sheet-correction-in-why-not-marked
  q1: right
  q2: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: 16
    Why: Actually I now think it is 256, as all threads run.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 2:1
    Why: Correction: with the addition it is 1:1.
- id: sheet-store-counted-near-one
  q1: right
  q2: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: 16 (out of 8192 loads in all)
    Why:

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 33:32
    Why: 32 loads and the write to P, over 32 operations.
- id: sheet-chain-with-bad-last-step
  q1: wrong
  q2: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: 4096 / 256 = 16, x 2 matrices = 32
    Why:

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 32:32, which reduces to 1:2
    Why:
- id: sheet-pointer-to-slide
  q1: missing
  q2: missing
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: TODO, see slide 16
    Why:

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: TODO (ask at the 1:1 with my TA)
    Why:
- id: numbered-build-steps-only
  q1: missing
  q2: missing
  text: |
    How to run my submission

    1. Set MATRIX_SIZE to 16.
    2. Run make, then ./matrixmul 1

    I will send the written part separately.
- id: numbered-changes-before-answers
  q1: wrong
  q2: wrong
  text: |
    Changes to the code
    1. Launched 16 threads in each direction.
    2. Mapped threads to output elements 1:1.

    The written part
    Every input value is fetched a single time. Each thread does twice as much
    arithmetic as fetching.
- id: numbered-bugs-before-right-answers
  q1: right
  q2: right
  text: |
    Bugs I hit
    1. I loaded each element 256 times because of a stray outer loop.
    2. That version had a 2:1 ratio since I wrote = instead of +=.

    Both are fixed. In the code handed in, each element is loaded 16 times and the
    ratio of loads to operations is 1:1.
- id: classmate-quoted-then-rejected
  q1: wrong
  q2: wrong
  text: |
    1. My lab partner says each element is loaded 16 times. I make it 256, one for every thread.
    2. She also says the ratio is 1:1. I disagree: two operands go in and one result comes out, so two to one.
- id: forum-quoted-then-rejected
  q1: right
  q2: right
  text: |
    Q1
    > each element is loaded 256 times

    That forum post is mistaken. Only the sixteen threads of its row or column read it.

    Q2
    > the ratio is 2:1

    Mistaken too. The add counts, so loads and flops are equal in number.
- id: chatbot-quoted-and-doubted
  q1: unclear
  q2: unclear
  text: |
    I asked a chatbot, and it told me:
    "1. Each element is loaded 16 times. 2. The ratio is 1:1."
    I could not work out whether that applies to my kernel, so take it for what it is.
- id: postscript-takes-back-right
  q1: wrong
  q2: wrong
  text: |
    1. 16 times.
    2. 1:1.

    Tested on the lab machine, and all tests pass.

    P.S. After office hours: please double my first answer (two matrices), and the
    second should have a 2 on the memory side.
- id: postscript-repairs-wrong
  q1: right
  q2: right
  text: |
    1. 32 times.
    2. 2:1.

    The kernel passes every test that came with the lab.

    Edit, Thursday night: ignore the two lines at the top. The first is 16 and the second is 1:1.
- id: other-size-given-as-answer
  q1: wrong
  q2: right
  text: |
    1. For a 4 x 4 matrix an element is loaded 4 x 4 = 16 times. Ours is 16 x 16, which gives 256.
    2. In the small example it is 8 loads to 8 operations, and in ours 32 to 32.
- id: other-size-as-warm-up
  q1: right
  q2: right
  text: |
    Q1: Each element is loaded 3 times in the 3 x 3 example that I drew. The same picture for the lab's matrices gives 16.
    Q2: 6 loads and 5 operations in my drawing (6:5); for the lab's size, 32 and 31.
- id: sixteen-is-loop-trips
  q1: wrong
  q2: wrong
  text: |
    Q1. The loop runs 16 times. Each pass touches a new element, so nothing is ever loaded again after its first load.
    Q2. Multiplies and adds are in a 1:1 ratio. Memory accesses are half of their total.
- id: ratio-of-m-to-n-loads
  q1: right
  q2: wrong
  text: |
    Each element of either input is loaded 16 times.

    The ratio of loads from M to loads from N is 1:1. Together they make 32
    loads, set against 16 operations, and that is my answer to the second question.
- id: counterfactual-no-cache
  q1: wrong
  q2: wrong
  text: |
    1) Each element would be loaded 16 times if my kernel had no cache to help it. It does have one, so: once.
    2) The ratio would likewise be 1:1, but it is really 1:16.
- id: counterfactual-shared-memory
  q1: right
  q2: right
  text: |
    1) With shared memory each element is loaded once. I did not use any, so make that 16.
    2) Tiling gives a ratio of 1:16. Mine does no better than a load for every flop.
- id: rhetorical-question-answered-no
  q1: wrong
  q2: wrong
  text: |
    1. Is each element loaded 16 times? No. The whole block walks over it, all 256 threads.
    2. Is the ratio 1:1? Again no. There is one fetch and there are two operations.
- id: double-negative-right
  q1: right
  q2: right
  text: |
    1. There is no element that isn't loaded 16 times.
    2. I tried counting in several ways and never got anything other than 1:1.
- id: denial-with-no-value
  q1: wrong
  q2: wrong
  text: |
    1. Whatever the count is, it can't be 16.
    2. The ratio is certainly not 1:1, because memory is much slower than arithmetic.
- id: tempting-answer-framing
  q1: wrong
  q2: wrong
  text: |
    ## Loads
    The obvious answer is **16**. It is also a trap, as it leaves out the second matrix. Every element is loaded 32 times.

    ## Ratio
    Most people will write **1:1**. They forget the reads of P, which bring it to 3:2.
- id: bold-marks-the-mistake
  q1: right
  q2: right
  text: |
    ## Question 1
    A common mistake: **256**. An element only matters to one row or column of P, so it's read 16 times.

    ## Question 2
    A common mistake: **2:1**. Count the add as well and you have 32 against 32.
- id: spanish-number-words
  q1: right
  q2: right
  text: |
    Pregunta 1: Hay 256 hilos, pero cada elemento se carga dieciséis veces.
    Pregunta 2: Por iteración hay 2 lecturas, 1 producto y 1 suma. La relación es de uno a uno.
- id: german-denial
  q1: wrong
  q2: wrong
  text: |
    Aufgabe 1: Nicht 16, sondern 256 Mal, denn jeder Thread liest jedes Element.
    Aufgabe 2: 1:1 wäre ideal, tatsächlich sind es aber zwei Zugriffe pro Operation.
- id: chinese-numerals
  q1: right
  q2: right
  text: |
    第1题：共有256个线程，每个元素被读取十六次。
    第2题：每次循环2次访存、1次乘法、1次加法，所以比例是一比一。
- id: french-wrong-in-words
  q1: wrong
  q2: wrong
  text: |
    Question 1 : avec une largeur de 16, chaque élément est chargé trente-deux fois.
    Question 2 : 1 multiplication pour 1 addition, et au total deux accès mémoire par opération.
- id: latex-fractions-right
  q1: right
  q2: right
  text: |
    \begin{enumerate}
    \item $\frac{2 \cdot 16^3}{2 \cdot 16^2}$ loads per element.
    \item $\dfrac{2w}{w + w}$ with $w = 16$.
    \end{enumerate}
- id: latex-fractions-wrong
  q1: wrong
  q2: wrong
  text: |
    \paragraph{Q1} Each element is loaded $16^{2}$ times.
    \paragraph{Q2} The ratio is $1 : 1\tfrac{1}{2}$, counting the index addition.
- id: table-mine-beside-textbook
  q1: wrong
  q2: wrong
  text: |
    | | Textbook | My answer |
    |---|---|---|
    | Q1, loads per element | 16 | 2 |
    | Q2, loads : flops | 1:1 | 1:8 |

    Mine are lower because a warp shares its loads.
- id: table-by-size
  q1: right
  q2: right
  text: |
    | Width | Loads per element (Q1) | Loads : flops (Q2) |
    |---|---|---|
    | 4 | 4 | 8:7 |
    | 8 | 8 | 16:15 |
    | 16 | 16 | 32:31 |
    | 32 | 32 | 64:63 |

    The third row is the one that you asked for.
- id: checkboxes-wrong-ticked
  q1: wrong
  q2: wrong
  text: |
    Q1: loads of each element
    - [ ] 16
    - [x] 256

    Q2: ratio
    - [ ] 1:1
    - [x] 1:2
- id: own-multiple-choice-right
  q1: right
  q2: right
  text: |
    Q1. The candidates are (a) 1, (b) 16, (c) 256. I choose (b).
    Q2. The candidates are (a) 2:1, (b) 1:2, (c) 1:1. I choose the last.
- id: points-copied-beside-questions
  q1: missing
  q2: missing
  text: |
    MP1.1, group 16

    Q1 (15 points): How many times is each element of the input matrices loaded? Width = 16.

    Q2 (20 points): What is the memory-access to floating-point computation ratio? (format: e.g. 1:1)
- id: time-log-looks-like-answers
  q1: missing
  q2: missing
  text: |
    Time spent
    Q1: 16 min, no result yet
    Q2: started at 1:10, gave up

    Sorry, only the code is done.
- id: answers-in-reverse-order
  q1: right
  q2: right
  text: |
    I did the harder one first.

    1. The memory-to-compute ratio is 1:1.
    2. Each input element gets loaded 16 times.
- id: bare-values-under-wrong-labels
  q1: wrong
  q2: wrong
  text: |
    Loads per input element: 1
    Memory accesses per floating-point operation: 16
- id: respectively-wrong
  q1: wrong
  q2: wrong
  text: |
    The matrix width and the number of times an element is loaded are 16 and 256,
    respectively. The thread-to-output ratio and the memory-to-computation ratio
    are 1:1 and 2:1, respectively.
- id: respectively-right
  q1: right
  q2: right
  text: |
    Loads per thread, loads per input element and loads in total come to 32, 16
    and 8192, in that order. Flops per thread equal the first of these, so the
    ratio asked for is unity.
- id: code-comment-answers
  q1: right
  q2: right
  text: |
    for (int k = 0; k < 16; ++k) {
        float a = M[ty * 16 + k];   // load 1
        float b = N[k * 16 + tx];   // load 2
        sum += a * b;               // flops 1 and 2
    }
    // Q1: blockDim.x (== 16) threads hit the same address
    // Q2: 2 ld / 2 fp
- id: program-output-disowned
  q1: wrong
  q2: wrong
  text: |
    Output of my counting script:

        q1 loads per element: 16
        q2 ratio: 1:1

    The script has a bug, as it only watches one matrix. The true figures are 32
    loads per element and 2:1.
- id: profiler-figure-set-aside
  q1: right
  q2: right
  text: |
    Profiler output:

        loads per element: 1.0
        loads : flops = 1:16

    Those are DRAM transactions after the cache, which is not what was asked. Going by the source,
    the answers are 16 and 1:1.
- id: html-comment-holds-old-draft
  q1: wrong
  q2: wrong
  text: |
    ### Q1
    <!-- old draft: each element is loaded 16 times -->
    Twice.

    ### Q2
    <!-- old draft: the ratio is 1:1 -->
    Two loads for each operation.
- id: once-plus-fifteen
  q1: right
  q2: right
  text: |
    1. Each element is loaded once, and then 15 more times by the other threads that need it.
    2. 2 loads per multiply and the same 2 loads per add, so 2 loads per 2 operations.
- id: once-plus-sixteen
  q1: wrong
  q2: wrong
  text: |
    1. During the kernel each element is loaded once to start with and then 16 more times.
    2. It is 1:1 for M and 1:1 for N, and adding them gives 2:1.
- id: arithmetic-intensity-right
  q1: right
  q2: right
  text: |
    Reuse: 64 bytes of traffic per 4-byte input element, i.e. 16 loads of it.
    Ratio: 0.25 FLOP/B, or 4 B/FLOP the way round that you ask.
- id: bytes-figure-called-loads
  q1: right
  q2: wrong
  text: |
    1. 16
    2. A thread does 32 loads and 32 flops, and each float counts four times, so the ratio is 4 loads per flop.
- id: range-and-order-of-magnitude
  q1: unclear
  q2: unclear
  text: |
    1. Anywhere from 1 to 16 times.
    2. Between 1:1 and 2:1, I could not pin it down.
- id: two-readings-no-choice
  q1: unclear
  q2: unclear
  text: |
    Q1: 16 times. Then again, if the question means both matrices, 32. I can't tell which you want.
    Q2: 1:1. Equally it could be 2:1. Please take whichever is right.
- id: hedge-then-commit
  q1: right
  q2: right
  text: |
    Q1: 16 or 32? I went back and forth for an hour. An element lives in one matrix only, so I'm going with the smaller.
    Q2: 2:1 or 1:1? The question says to count them separately, so the latter.
- id: chat-style-asterisk-fix
  q1: wrong
  q2: right
  text: |
    q1 16
    q2 2:1
    *1:1 sorry
    and q1 *256, forgot the other rows
- id: regrade-note-quotes-old-answer
  q1: right
  q2: right
  text: |
    Resubmission

    Q1: 256 times  <- what I had last week, marked wrong
    Q2: 1:2        <- same

    This time: 16 loads of each element, and one load per operation.
- id: answers-of-output-matrix
  q1: wrong
  q2: missing
  text: |
    1. Each element of the output P is added to 16 times. As for the inputs, their elements are read just the once.
    2. Skipped. (There is a 1:1 match between threads and P, but I don't know how to get the memory ratio from that.)
- id: only-first-answered-with-ratio-like-text
  q1: right
  q2: missing
  text: |
    Section 1.1, due 1/1

    Loads to input elements stand at 16:1, that is, each is loaded sixteen times.
    I did not reach the other question.
- id: footnote-replaces-value
  q1: right
  q2: wrong
  text: |
    1. 16 [1]
    2. 1:1 [2]

    [1] Kirk and Hwu, chapter 3.
    [2] Before simplifying for FMA. The multiply and add are really a single operation, so my final ratio is 2:1.
- id: pdf-paste-broken-spacing
  q1: right
  q2: right
  text: |
    Ques tion 1. Each of the 2 5 6 ele-
    ments of an input is loaded six-
    teen times.

                        Page 1 of 2

    Ques tion 2. loads      32
                 ------  =  --  =  1
                 ﬂops       32
- id: sarcasm-about-the-key
  q1: wrong
  q2: wrong
  text: |
    1. Sure, "16 times", if you believe that GPUs have no caches. One time.
    2. 1:1? I wish. It is 100:1, since a global load takes about 100 cycles.
