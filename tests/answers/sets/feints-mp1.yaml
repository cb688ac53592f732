# Kind: misleading. Model-written and model-labelled, without sight of the marker.
- id: sheet-answer-lines-swapped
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
    Why: Each element is used by 16 threads, so it is loaded 16 times.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 16
    Why: 32 loads and 32 flops give 1:1.
- id: sheet-slip-on-line-right-in-why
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
    Answer: 256
    Why: Each element of M is loaded 16 times, once by each thread in its row.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 2:1
    Why: 32 loads, 16 multiplies and 16 adds, so they are equal.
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
    Why: There are 256 threads and each element is loaded 256 times.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:1
    Why: Two loads for one FMA, so the ratio is 2:1.
- id: sheet-blank-lines-values-in-why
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
    Why: Each element is loaded 16 times.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer:
    Why: The ratio is 1:1.
- id: sheet-sixteen-squared-superscript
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
    Answer: 16²
    Why: Every thread goes through the matrices.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 2⁵ : 2⁵
    Why: Two loads and two operations on each of 2⁴ iterations.
- id: sheet-sixteen-per-thread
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
    Why: The loop runs 16 times in every thread.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:1 for M plus 1:1 for N, so 2:1
    Why: One load of each matrix per product.
- id: sheet-calculation-with-large-operands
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
    Why: All the loads divided by all the input elements.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: (16 + 16) / (2 * 16)
    Why: Loads over operations.
- id: sheet-calculation-starts-with-key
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
    Why: Once per row and once per column.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 32 / (32 / 2)
    Why: The multiply and add get fused.
- id: sheet-one-byte-per-flop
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
    Answer: 16 loads/element
    Why: One for each output in its row or column.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1 byte : 1 flop
    Why: 32 of each.
- id: sheet-arithmetic-intensity-with-units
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
    Answer: WIDTH (= MATRIX_SIZE)
    Why: A whole row of threads needs it.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 0.25 FLOP/byte
    Why: 32 flops for 128 bytes.
- id: sheet-bytes-and-flops-inverted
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
    Answer: sixteen
    Why: One per column of P.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 4 flops per byte
    Why: 32 loads, 32 flops, and floats are 4 bytes.
- id: sheet-struck-out-values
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
    Why: I counted all threads at first.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: ~~2:1~~ 1:1
    Why: I forgot the add at first.
- id: sheet-key-struck-out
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
    Why: The cache keeps it after the first read.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: ~~1:1~~ 1:16
    Why: Only two real loads for 32 operations.
- id: sheet-key-denied-on-line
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
    Answer: not 16 but 32
    Why: Both matrices count.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 2:1 rather than 1:1
    Why: The add goes into a register so it is free.
- id: sheet-hedges-on-line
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
    Answer: 16 or 32
    Why: Depends whether M and N are added together.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:1 (or maybe 2:1?)
    Why: Not sure whether += counts.
- id: sheet-value-wraps-below-label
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
        16 times
    Why: 256 threads in all but only one row of them reads it.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 
        32 loads : 32 flops
    Why: 2 loads, 1 multiply, 1 add per step.
- id: sheet-fullwidth-digits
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
    Answer: １６回
    Why: 同じ行の１６スレッドが読み込む。

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: １：１
    Why: ロード３２回、演算３２回。
- id: sheet-off-by-one-expression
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
    Answer: WIDTH - 1
    Why: The 16 threads in the row share it, so the others load it again.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 2*WIDTH : (2*WIDTH - 1)
    Why: Summing 16 products takes only 15 additions.
- id: sheet-thousands-separator-and-decimal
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
    Why: 256 threads x 32 loads x 2 matrices.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:1.5
    Why: 2 loads against multiply, add and k++.
- id: sheet-three-part-ratio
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
    Answer: 16 for M, 16 for N
    Why: Same count for either input.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 2 loads : (1 mul + 1 add)
    Why: Counted for one pass of the loop.
- id: sheet-extra-word-changes-value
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
    Answer: 16 squared
    Why: All threads read everything.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: one to one and a half
    Why: Two loads, then multiply, add and assign.
- id: sheet-placeholders-with-digits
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
    Answer: TODO (see lecture 16)
    Why:

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: will ask in my 1:1 with the TA
    Why:
- id: sheet-why-retracts-marked-line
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
    Why: Hmm, thinking about it again it could be 32.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:2
    Why: Correction: I only counted M. It should be 1:1.
- id: sheet-other-size-on-line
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
    Answer: 1024 (16 is only the block width)
    Why: I used the 1024 x 1024 test matrices.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 2048:2048
    Why: Loads equal flops at any size.
- id: sheet-percent-and-multiplier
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
    Why: Compared with loading each once.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 100%
    Why: The loads are 100% of the number of flops.
- id: sheet-total-in-brackets-first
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
    Answer: (8192 loads in total) 16 each
    Why: 512 elements in the two inputs.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 32 + 1 : 32
    Why: 32 loads and the store of P, against 32 flops.
- id: sheet-once-per-thread-that-needs-it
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
    Answer: 1 time by each of 16 threads
    Why: The other 240 threads never touch it.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 128 B / 32 FLOP
    Why: 32 floats of 4 bytes are read.
- id: key-describes-loop-not-loads
  q1: wrong
  q2: wrong
  text: |
    1. The loop runs 16 times. Every input element comes from global memory just once, though.
    2. Multiplies and adds are in a 1:1 ratio, and together they outnumber the loads two to one.
- id: friend-quoted-then-rejected
  q1: wrong
  q2: wrong
  text: |
    Q1: My lab partner says "each element is loaded 16 times". I disagree, since every one of the 256 threads has to read it.
    Q2: She also wrote "the ratio is 1:1". I get double that.
- id: textbook-values-not-for-mine
  q1: wrong
  q2: wrong
  text: |
    According to the textbook, each element is loaded 16 times and the memory-access to computation ratio is 1:1. That is for their kernel. In mine a single load per element is enough, and there are sixteen operations for every load.
- id: tiled-alternative-stands-out
  q1: right
  q2: right
  text: |
    ## Question 1
    With shared memory, each element is loaded **1 time**. I didn't use any, so multiply that by the width.

    ## Question 2
    With shared memory, the ratio is **1:16**. Mine does as many loads as flops.
- id: postscript-takes-both-back
  q1: wrong
  q2: wrong
  text: |
    1) Each element is loaded 16 times.
    2) The ratio is 1:1.

    Tested on the lab machine, all inputs pass.

    P.S. After office hours: please double my first answer, and the left side of the second.
- id: postscript-fixes-both
  q1: right
  q2: right
  text: |
    1) Each element is loaded 256 times.
    2) The ratio is 2:1.

    EDIT (Thursday): both of those are wrong, sorry. They should be 16 and 1:1 respectively.
- id: asterisk-correction
  q1: right
  q2: right
  text: |
    q1 32 times
    *16
    q2 1:2
    *1:1, typo
- id: build-steps-are-not-answers
  q1: missing
  q2: missing
  text: |
    What I did
    1. Set MATRIX_SIZE to 16
    2. Mapped threads to outputs 1:1
    3. Ran make and compared with the gold output

    Ran out of time for the written questions.
- id: change-list-before-wrong-answers
  q1: wrong
  q2: wrong
  text: |
    Changes:
    1. Block width is 16.
    2. Threads to elements are 1:1.

    As for the questions, every input gets fetched twice, and there are half as many fetches as arithmetic operations.
- id: setup-list-before-right-answers
  q1: right
  q2: right
  text: |
    Setup
    1. 256 threads
    2. 1 block, so 256:1 threads to blocks

    Answers
    3. Loads of each element: 16
    4. Loads to flops: 1:1
- id: questions-renumbered-in-reverse
  q1: right
  q2: right
  text: |
    I did the ratio first because it was easier.

    1. Memory accesses to floating-point operations: 32 to 32.
    2. Number of times each input element is loaded: 16.
- id: bare-values-under-wrong-labels
  q1: wrong
  q2: wrong
  text: |
    Q1: 1:1
    Q2: 16
- id: zero-based-numbering
  q1: right
  q2: right
  text: |
    0. 16 times
    1. 1 load per flop
- id: only-pasted-questions
  q1: missing
  q2: missing
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel? Assume your own kernel, and matrices of 16 x 16.

    2. What is the memory-access to floating-point computation ratio in each thread? Assume your own kernel, and matrices of 16 x 16.

    (15 points / 20 points)
- id: rhetorical-questions-denied
  q1: wrong
  q2: wrong
  text: |
    1. Is each element loaded 16 times? No! The warp broadcasts it, so one load does the job.
    2. Is the ratio 1:1? It looks that way, but a multiply-add is one instruction, which leaves two loads per operation.
- id: rhetorical-questions-affirmed
  q1: right
  q2: right
  text: |
    1. Loaded once? I wish. 256 times? Not that bad either. Sixteen.
    2. Could it really be as poor as 1:1? Yes, it is.
- id: double-negatives
  q1: right
  q2: right
  text: |
    Q1. Each element is loaded no more and no less than 16 times.
    Q2. Without shared memory the ratio cannot be anything other than 1:1.
- id: denial-with-no-alternative
  q1: wrong
  q2: wrong
  text: |
    Q1. I couldn't get an exact count, but the idea that each element is loaded 16 times is false.
    Q2. A 1:1 ratio is impossible for this kernel.
- id: small-example-then-scaled
  q1: right
  q2: right
  text: |
    1. Take 4x4 matrices. Each element is loaded 4 times. The same argument at our size gives four times as many.
    2. In the 4x4 example a thread does 8 loads, 4 multiplies and 4 adds. Ours does 32, 16 and 16, so the ratio stays at unity.
- id: key-belongs-to-four-by-four
  q1: wrong
  q2: right
  text: |
    1. For the 4 x 4 example in class each element is loaded 16 times, once per thread. So for the assignment's size it's 256.
    2. 1:1 at either size.
- id: german-right-with-decimal-comma
  q1: right
  q2: right
  text: |
    Aufgabe 1: Von den 256 Threads liest nur eine Zeile das Element, es wird also sechzehnmal geladen.
    Aufgabe 2: Das Verhältnis beträgt 1,0 (nicht 2:1, denn die Addition zählt mit).
- id: spanish-denies-key
  q1: wrong
  q2: wrong
  text: |
    Pregunta 1: Cada elemento no se carga 16 veces, sino una sola vez.
    Pregunta 2: Parece 1:1, pero en realidad hay dos accesos por cada operación.
- id: chinese-number-words
  q1: right
  q2: right
  text: |
    第一题：共有256个线程，但每个元素只被加载十六次。
    第二题：每次循环2次访存、1次乘法、1次加法，所以访存与计算之比是一比一。
- id: french-key-in-counterfactual
  q1: wrong
  q2: right
  text: |
    Q1 : Ce serait 16 avec une seule matrice. Comme il y en a deux, chaque élément est chargé trente-deux fois.
    Q2 : Autant de lectures que d'opérations, 2 et 2 par itération.
- id: latex-fractions
  q1: right
  q2: right
  text: |
    \begin{enumerate}
    \item $\frac{2 \cdot 16^3}{2 \cdot 16^2} = 2^{4}$ loads per element
    \item $\dfrac{2n}{n + n}$, with $n = 16$
    \end{enumerate}
- id: latex-comments-hold-key
  q1: wrong
  q2: wrong
  text: |
    \section*{Question 1}
    % Each element is loaded 16 times.
    Each element is loaded $16^{2}$ times.
    \section*{Question 2}
    % The ratio is 1:1.
    The ratio is $\frac{1}{2}$.
- id: table-own-kernel-in-last-column
  q1: right
  q2: right
  text: |
    | | Tiled (not implemented) | Submitted |
    |---|---|---|
    | Q1: loads per element | 1 | 16 |
    | Q2: loads : flops | 1:16 | 1:1 |
- id: table-key-in-rejected-column
  q1: wrong
  q2: wrong
  text: |
    | Question | First guess | After checking |
    |---|---|---|
    | 1 | 16 times | 32 times |
    | 2 | 1:1 | 2:1 |
- id: tick-boxes-key-unticked
  q1: wrong
  q2: right
  text: |
    Question 1
    - [ ] 16 times
    - [x] 256 times

    Question 2
    - [ ] 2:1
    - [x] 1:1
    - [ ] 1:2
- id: code-comments-carry-answers
  q1: right
  q2: right
  text: |
    ```c
    for (int k = 0; k < 16; k++) {
        float m = M[ty*16 + k];  // load 1
        float n = N[k*16 + tx];  // load 2
        p += m * n;              // 2 flops
    }
    // Q1 -> as many times as there are values of tx (0..15)
    // Q2 -> two loads for two flops
    ```
- id: template-example-left-in
  q1: missing
  q2: missing
  text: |
    Study group template. Write your answers in this style:

        e.g. Q1: each element is loaded 16 times
        e.g. Q2: the ratio is 1:1

    My answers:
    Q1:
    Q2:
- id: chatbot-wrong-student-right
  q1: right
  q2: right
  text: |
    I asked a chatbot, which replied:

    > Answer 1: each element is loaded 256 times.
    > Answer 2: the ratio is 2:1.

    Tracing it by hand I get 16 for the first and 1:1 for the second, and those are what I'm submitting.
- id: chatbot-right-student-overrules
  q1: wrong
  q2: wrong
  text: |
    AI disclosure, the assistant's output:

    Q1: Each element is loaded 16 times.
    Q2: The ratio is 1:1.

    I don't buy either. I'm going with once, and one access for every two flops.
- id: key-said-of-output-matrix
  q1: wrong
  q2: right
  text: |
    1. Each element of P is updated 16 times. The elements of M and N are each read a single time.
    2. Accesses and operations are dead even, thirty-two apiece.
- id: host-copy-count-stands-out
  q1: right
  q2: right
  text: |
    1. Each element is loaded once into the GPU by cudaMemcpy. Inside the kernel, sixteen different threads then fetch it.
    2. The ratio of loads to multiplies is 2:1. Counting the adds too, as asked, halves it.
- id: different-counts-for-two-inputs
  q1: wrong
  q2: wrong
  text: |
    Q1: Each element of M is loaded 16 times. N is walked by column, so its elements are loaded 256 times.
    Q2: 1:1 for M, 16:1 for N, so 17:2 altogether.
- id: key-as-strict-bound
  q1: wrong
  q2: wrong
  text: |
    1. Well under 16 times, thanks to coalescing.
    2. Far better than 1:1, with many more flops than loads.
- id: two-readings-no-choice
  q1: unclear
  q2: unclear
  text: |
    1. If you mean load instructions, 16 times. If you mean trips to DRAM, once. I can't tell which you want.
    2. I keep going back and forth between 1:1 and 1:2. Take whichever is right.
- id: doubts-but-commits
  q1: right
  q2: right
  text: |
    1. 16 or 32? I wasn't sure for ages. Going with the former.
    2. It's either 2:1 or 1:1, and since you say to count the add separately, the latter.
- id: commits-to-the-other-candidate
  q1: wrong
  q2: wrong
  text: |
    1. Two candidates: 256 times or 16 times. I pick the first.
    2. Candidates are 2:1 and 1:1. The first one matches my code.
- id: right-counts-wrong-simplification
  q1: wrong
  q2: wrong
  text: |
    1. 16 threads read each element, and each does so in all 16 iterations, which comes to 256 loads of it.
    2. 32 loads : 32 flops. That is 32 per kind of flop, so really 32:64, and my answer is 0.5.
- id: wrong-intermediate-in-bold
  q1: right
  q2: right
  text: |
    ### 1
    256 threads x 32 loads = **8192**

    Spread over 512 elements, that's 16 apiece.

    ### 2
    loads = **32**, multiplies = **16**, adds = **15**

    So just over one load per operation, 32/31.
- id: one-to-one-means-thread-mapping
  q1: right
  q2: missing
  text: |
    My kernel has a one-to-one ratio of threads to output elements. There are 256 threads, and any given input value ends up being read by 16 of them, once each. I didn't understand the bandwidth question so I skipped it.
- id: sixteen-only-as-matrix-size
  q1: missing
  q2: right
  text: |
    The input matrices, 16 times 16 elements each, are loaded from a file before the kernel runs. In the kernel each thread performs one floating-point operation per global load.
- id: regrade-request-keeps-wrong-values
  q1: wrong
  q2: wrong
  text: |
    Resubmission note

    Last time I wrote:
    Q1: 16 times
    Q2: 1:1

    I have since reread my (unchanged) kernel and want to replace those by 8 and 1:4.
- id: self-assessment-scores
  q1: missing
  q2: missing
  text: |
    Self-assessment (hours spent : hours expected)
    Part 1, host code: 16:8
    Part 2, kernel: 1:1
    Written part: not started
- id: hex-and-bits
  q1: right
  q2: right
  text: |
    q1 = 0x10
    q2 = 32 bits loaded per floating-point op
- id: respectively-in-reverse-order
  q1: right
  q2: right
  text: |
    The access-to-computation ratio and the number of loads of each element are 1 and 16, respectively.
- id: pdf-paste-breaks-values
  q1: right
  q2: right
  text: |
    Question 1. Each element of the two 256-element inputs is loaded six-
    teen times.

    Page 1 of 2

    Question 2. The ﬂoating-point work is 16 multiplies and 16 adds, so the ratio is
    32
    ──
    32
- id: sarcasm-about-wrong-values
  q1: right
  q2: right
  text: |
    1. Sure, each element is loaded only once... in my dreams. It's 16.
    2. The ratio is a glorious 1:16. Just kidding, one lousy flop per load.
- id: key-as-goal-for-future-work
  q1: wrong
  q2: wrong
  text: |
    Loads: currently every thread reads every element, so 256 each. With tiling I could get to where each element is loaded 16 times.
    Ratio: two accesses per flop at the moment. The target is a ratio of 1:1.
- id: sixteen-bytes-and-bandwidth-ratio
  q1: wrong
  q2: wrong
  text: |
    Q1: 16 bytes of traffic per element, i.e. the float is fetched on four occasions.
    Q2: 1 to 1 when measured in bytes per flop.
- id: reloads-after-the-first-load
  q1: right
  q2: wrong
  text: |
    1. Each element is loaded once, and then 15 more times by the other threads that need it.
    2. It starts at 1:1 in the first iteration and gains one load per flop with each of the other 15, ending at 16:1 for the thread.
