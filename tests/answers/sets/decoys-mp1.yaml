# Kind: misleading. Model-written and model-labelled, without sight of the marker.
- id: sheet-values-in-each-others-slots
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
    Why: One for one, as in the lecture.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 16
    Why: The matrices are 16 wide.
- id: sheet-answer-line-wrong-why-right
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
    Why: Each element is read by the 16 threads of its row or column, so 16 times.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 2:1
    Why: 32 loads and 32 operations give 1:1.
- id: sheet-answer-line-right-why-wrong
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
    Why: All 256 threads read it, so the answer is 256 times.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:1
    Why: There are 2 loads for 1 operation, so the ratio is 2:1.
- id: sheet-once-by-sixteen-threads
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
    Answer: 1 time by each of 16 threads
    Why: A row of P shares a row of M.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:1 for each matrix, 2:1 in total
    Why: Each multiply-add takes one value of M and one of N.
- id: sheet-sixteen-per-thread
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
    Answer: 16 times by every thread
    Why: The loop has 16 rounds and all threads run it.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 2 loads : (1 mul + 1 add)
    Why: That is the body of the loop.
- id: sheet-superscript-square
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
    Why: One load for each thread of the block.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 32:32²
    Why: 32 loads, and each value is combined with each other value.
- id: sheet-powers-of-two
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
    Why: One load for each thread in the row.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 2^5 : 2^5
    Why: Two loads and two operations in each of 2^4 rounds.
- id: sheet-byte-units-turned-over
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
    Answer: 16 loads
    Why: One for each column of P.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 4 flops per byte
    Why: A float has 4 bytes and there are as many loads as flops.
- id: sheet-quarter-flop-per-byte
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
    Answer: 8192 / 512
    Why: All loads divided by all input elements.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 0.25 FLOP/B
    Why: 32 flops over 128 bytes.
- id: sheet-one-byte-per-flop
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
    Answer: 16 x 16
    Why: The size of the block.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1 byte : 1 flop
    Why: 32 bytes come in and 32 operations are done.
- id: sheet-arrow-corrections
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
    Answer: 32 -> 16 (corrected)
    Why: I first added M and N together.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:1 -> 2:1 (corrected)
    Why: I had counted the multiply-add twice.
- id: sheet-struck-out-values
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
    Answer: ~~16~~ 1
    Why: The cache keeps it.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: ~~2:1~~ 1:1
    Why: The add counts too.
- id: sheet-denied-on-answer-line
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
    Answer: once, not 16 times
    Why: An element is copied to the device just once.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:2 rather than 1:1
    Why: Each load is followed by a multiply and an add.
- id: sheet-two-candidates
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
    Why: I could not decide.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:1 / 2:1
    Why: One of these.
- id: sheet-blank-with-size-in-why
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
    Why: Ran out of time. I only got the 16 x 16 test to pass.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer:
    Why: Will ask in my 1:1 with the TA.
- id: sheet-extra-loads-after-first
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
    Answer: 1 + 15
    Why: The first load, and 15 more by the other threads of the row.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: (16+16):(16+15)
    Why: Summing 16 products takes 15 additions.
- id: sheet-sixteen-times-two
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
    Answer: 16 times 2
    Why: There are two input matrices.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:1.5
    Why: Two loads for a multiply, an add and the increment of k.
- id: sheet-number-words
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
    Answer: sixteen
    Why: Each of the threads in a row reads it once.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: one to one
    Why: Two loads, two operations.
- id: sheet-word-ratio-with-suffix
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
    Why: Every thread reads every element.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: one to one half
    Why: Two loads for one multiply-add.
- id: sheet-width-minus-one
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
    Why: The loop index goes up to WIDTH - 1.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 2*WIDTH : 2*WIDTH
    Why: Two loads and two flops a round.
- id: sheet-value-on-next-line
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
    Why: 256 threads in all, but only one row of them needs it.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer:
        32:32
    Why: 2 loads and 2 flops a round.
- id: sheet-decimal-comma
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
    Answer: 16,0
    Why: 4096 loads of M over 256 elements.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1,5
    Why: Three accesses for two operations.
- id: sheet-percentage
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
    Why: Once for each thread of a row or column.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 100%
    Why: Loads as a percentage of floating-point operations.
- id: sheet-sum-that-ends-wrong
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
    Answer: 16 + 16 = 32
    Why: A row and a column.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 32:32 = 1:2
    Why: 32 loads, 16 multiplies, 16 adds.
- id: sheet-other-size-first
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
    Answer: 16 for 4 x 4, 256 for 16 x 16
    Why: Every thread loads it.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:1 for 1 x 1, 1:16 for 16 x 16
    Why: The work grows with the width, and the two loads do not.
- id: sheet-bounds-not-values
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
    Answer: < 16
    Why: Some loads are merged, so it never gets to 16.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: > 1:1
    Why: There are more loads than operations.
- id: sheet-full-width-characters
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
    Why: 同じ行の各スレッドが1回ずつ読む。

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: １：１
    Why: ロード32回、演算32回。
- id: roommate-quoted-then-rejected
  q1: wrong
  q2: wrong
  text: |
    Q1: My roommate says each element is loaded 16 times. He forgot that there are two matrices. Double it.
    Q2: He also has a ratio of 1:1. Mine is twice that, since the multiply-add is one instruction.
- id: forum-quoted-then-rejected
  q1: right
  q2: right
  text: |
    Question 1
    > Each element is loaded 256 times.
    That is from the class forum and it is off by a factor of the width. Only one row of threads wants a given element, which makes sixteen.

    Question 2
    > The ratio is 2:1.
    Same post. It skips the add; with the add the two sides are equal.
- id: postscript-takes-both-back
  q1: wrong
  q2: wrong
  text: |
    1. Each element is loaded 16 times.
    2. The ratio is 1:1.

    Tested on the lab machine, all tests pass. Build with make.

    P.S. After office hours: please read 256 for the first and 2:1 for the second. I could not get the PDF to rebuild.
- id: erratum-at-top
  q1: right
  q2: right
  text: |
    Note added before upload: both results below are twice as large as they should be. Please halve them (sixteen, and one to one).

    1. Each element is loaded 32 times.
    2. The ratio is 2:1.
- id: numbered-build-steps
  q1: missing
  q2: missing
  text: |
    How to run my code
    1. Set MATRIX_SIZE to 16
    2. Check that the CPU and GPU outputs match 1:1
    3. Look for "Test PASSED"
- id: numbered-changelog-then-answers
  q1: wrong
  q2: wrong
  text: |
    What I changed:
    1. Block width is now 16.
    2. Threads map to outputs 1:1.

    As for the written part, an input value gets fetched just once, and a thread does twice as many flops as fetches.
- id: numbered-assumptions-then-answers
  q1: right
  q2: right
  text: |
    Assumptions
    1) 256 threads
    2) 4 bytes in a float

    Results
    Any one input value is fetched by sixteen threads, once by each. A thread performs exactly as many fetches as floating-point operations.
- id: thread-loads-sixteen-elements
  q1: wrong
  q2: right
  text: |
    Q1. Each thread loads 16 elements of M and 16 elements of N. No two threads share any, so there are no repeat loads of an element.
    Q2. 32 loads for 32 operations.
- id: ratio-of-multiplies-to-adds
  q1: right
  q2: wrong
  text: |
    q1: 16 times
    q2: The ratio is 1:1 between multiplies and adds. Memory accesses outnumber the two together by a factor of two.
- id: right-only-for-tiled-kernel
  q1: wrong
  q2: wrong
  text: |
    1. Each element is loaded 16 times in the tiled version from the lecture. In mine every one of the 256 threads loads it.
    2. A ratio of 1:1 is what tiling buys you. Mine needs two loads for every flop.
- id: shared-memory-aside-first
  q1: right
  q2: right
  text: |
    1. Each element is loaded 1 time if you stage it in shared memory. I did not, so multiply by 16.
    2. The ratio would then be 1:16. Without staging it is even, a load for a flop.
- id: sizes-table-last-row-differs
  q1: right
  q2: right
  text: |
    I worked both questions for several sizes.

    | Width | Loads of each element | Loads : flops |
    |---|---|---|
    | 4 | 4 | 8:7 |
    | 8 | 8 | 16:15 |
    | 16 | 16 | 32:31 |
    | 32 | 32 | 64:63 |
- id: sizes-table-sixteen-in-wrong-row
  q1: wrong
  q2: wrong
  text: |
    | Matrix | Q1 | Q2 |
    |---|---|---|
    | 4 x 4 | 16 | 1:1 |
    | 8 x 8 | 64 | 1:2 |
    | 16 x 16 | 256 | 1:4 |
- id: ticked-boxes-wrong
  q1: wrong
  q2: wrong
  text: |
    ### Q1
    - [ ] 16 times
    - [x] 32 times
    - [ ] 256 times

    ### Q2
    - [ ] 1:1
    - [x] 1:2
- id: options-then-letter
  q1: right
  q2: right
  text: |
    Q1. Candidates: (a) 1, (b) 16, (c) 256. I go with (b).
    Q2. Candidates: (a) 2:1, (b) 1:2, (c) 1:1. I go with (c).
- id: german-words
  q1: right
  q2: right
  text: |
    Aufgabe 1: Es gibt 256 Threads, aber jedes Element wird nur sechzehnmal geladen.
    Aufgabe 2: Pro Durchlauf 2 Ladezugriffe, 1 Multiplikation und 1 Addition, also eins zu eins.
- id: spanish-denial
  q1: wrong
  q2: wrong
  text: |
    1. Cada elemento no se carga 16 veces, sino una sola vez.
    2. La relación tampoco es 1:1; hay dos accesos por cada operación.
- id: chinese-numerals
  q1: right
  q2: right
  text: |
    第1题：共有256个线程，每个元素被读取十六次。
    第2题：每次循环2次访存、1次乘法、1次加法，比例为一比一。
- id: french-expected-but-no
  q1: wrong
  q2: right
  text: |
    Q1 : On pourrait croire 16 fois. En réalité, deux cent cinquante-six.
    Q2 : On pourrait croire 2:1. En réalité, autant de lectures que d'opérations.
- id: latex-fractions
  q1: right
  q2: right
  text: |
    \section*{Question 1}
    $\frac{2 \cdot 16^{3}}{2 \cdot 16^{2}}$ loads per element.
    \section*{Question 2}
    $\dfrac{2 \cdot 16}{16 + 16}$ loads per operation.
- id: latex-comments-hold-old-answers
  q1: wrong
  q2: wrong
  text: |
    \begin{enumerate}
    % \item Each element is loaded 16 times.
    \item Each element is loaded twice.
    % \item The ratio is 1:1.
    \item The ratio is $\tfrac{1}{2}$.
    \end{enumerate}
- id: template-example-left-in
  q1: missing
  q2: missing
  text: |
    # MP1 report

    Write your results in the form below (the values are placeholders, replace them).

        Example: Q1: 16 times
        Example: Q2: 1:1

    Q1: TODO
    Q2: TODO
- id: rhetorical-questions
  q1: wrong
  q2: wrong
  text: |
    1. Is each element loaded 16 times? Hardly. The first read brings it in and that is the end of it.
    2. Is the ratio 1:1? If only. Every operation has two operands to fetch.
- id: double-negatives
  q1: right
  q2: right
  text: |
    1. I see no reason why it would not be 16.
    2. It can't be anything other than 1:1.
- id: answers-in-reverse-order
  q1: right
  q2: right
  text: |
    I did the ratio question first because it was easier.

    1. Memory accesses to floating-point operations: 1 to 1.
    2. Loads of each input element: 16.
- id: topics-swapped-under-labels
  q1: wrong
  q2: wrong
  text: |
    Loads of each input element: 1 (1:1 with the elements)
    Memory accesses for each floating-point operation: 16
- id: points-in-headings
  q1: wrong
  q2: wrong
  text: |
    Q1 (15 points, 16 x 16 case, attempt 1 of 1)
    A couple of times: once for the multiply and once for the add.

    Q2 (20 points, see slide 1/1 of the handout)
    Half a load per operation.
- id: self-assessment-scores
  q1: missing
  q2: missing
  text: |
    Hours spent and bugs found, for the course survey:

    Q1 (hours spent on this MP): 16
    Q2 (bugs found : bugs fixed): 1:1

    I did not get to the two written questions.
- id: profiler-output-then-analysis
  q1: right
  q2: right
  text: |
    Q1
        gld_request        256
        gld_transactions   512
    These count per warp, so they are no use here. By hand: M[r][k] is touched once by each thread of row r, and a row has 16 threads.

    Q2
        flop_count_sp_fma  4096
        loads / fma        2.0
    An FMA is two operations, so divide that by two.
- id: running-total-goes-past-sixteen
  q1: wrong
  q2: wrong
  text: |
    Question 1: Each element is loaded 16 times by the first row of threads. The other fifteen rows then do the same.
    Question 2: Counting M alone, the ratio is 1:1. N adds as many loads again and no more operations.
- id: per-iteration-then-whole-kernel
  q1: right
  q2: right
  text: |
    Q1: Each element is loaded once by any thread that needs it, and 16 threads need it.
    Q2: 2 loads to 1 multiply, and the add brings it level.
- id: m-right-n-wrong
  q1: wrong
  q2: right
  text: |
    1. Each element of M is loaded 16 times. For N, whose accesses are strided, it is 256.
    2. 32 loads / 32 flops
- id: total-stands-out
  q1: right
  q2: right
  text: |
    ## Q1
    **8192 loads** in all, spread evenly over the 512 input elements (sixteen apiece).

    ## Q2
    **128 bytes** for every 32 flops.
- id: store-counted-in-the-end
  q1: right
  q2: wrong
  text: |
    1) 16
    2) 32 loads and 32 flops make 1:1. The write to P is a memory access as well, though, so what I am handing in is 33 over 32.
- id: index-arithmetic-counted
  q1: right
  q2: wrong
  text: |
    Each input element is read 16 times. In the loop there are 32 loads and 32 floating-point operations on the data, and 64 more floating-point operations for the indices, which I include. That leaves one load in three operations.
- id: reciprocal-named
  q1: right
  q2: right
  text: |
    Q1: an element is used by 1/16 of the 256 threads, once each.
    Q2: CGMA (compute to global memory access) = 31/32, so the ratio you ask for is its reciprocal.
- id: diff-of-resubmission
  q1: wrong
  q2: right
  text: |
    Resubmission. Only my answers changed:

    -Q1: 16 times
    +Q1: 1 time
    -Q2: 2:1
    +Q2: 1:1
- id: new-answer-before-old
  q1: right
  q2: wrong
  text: |
    Q1: 16
    Q2: 1:2

    ----- old draft, kept for my own notes -----
    Q1: 256
    Q2: 1:1
- id: partners-disagree
  q1: unclear
  q2: unclear
  text: |
    We worked as a pair and could not agree.
    Q1: 16 times. My partner makes it 32. Please take whichever is right.
    Q2: 1:1 is my partner's; I get 2:1. Same request.
- id: chatbot-transcript-not-adopted
  q1: missing
  q2: missing
  text: |
    AI use disclosure. I pasted the questions into a chatbot and it wrote:

    1. Each element is loaded 16 times.
    2. The ratio is 1:1.

    I do not understand this and am not submitting it as my answer. I am leaving both questions blank.
- id: code-comments-with-variables
  q1: right
  q2: right
  text: |
    // written answers
    const int W = 16;
    int loads_per_element = (W * W * W) / (W * W);  // question 1
    float loads = 2 * W, flops = W + W;
    float ratio = loads / flops;                    // question 2
- id: hex-and-scientific
  q1: right
  q2: right
  text: |
    Q1: 0x10 times
    Q2: 3.2e1 loads per 3.2e1 flops
- id: thousands-suffix
  q1: wrong
  q2: wrong
  text: |
    Q1: 16 K loads of each element
    Q2: 1 : 1 000, as memory is about a thousand times slower
- id: symbol-defined-as-element-count
  q1: wrong
  q2: wrong
  text: |
    Let N be the number of elements in a matrix, so 256 here, and W = 16.

    1. Each element is loaded N times.
    2. Loads to operations is 2W : 2N.
- id: formula-width-squared-over-width
  q1: right
  q2: right
  text: |
    1. WIDTH^3 loads of a matrix, shared equally among its WIDTH^2 elements.
    2. 2n loads against n multiplies and n-1 adds, where n = 16.
- id: sixteen-cycles-and-bandwidth
  q1: missing
  q2: missing
  text: |
    Performance notes

    1. Each element is loaded in about 16 cycles when it hits in L1.
    2. The ratio of host-to-device to device-to-host bandwidth is 1:1 on my laptop.

    (Written questions to follow in a separate file.)
- id: first-thought-confirmed
  q1: right
  q2: right
  text: |
    Q1: 16. Wait, no, 256, because there are 256 threads. Hmm, but most of them never touch it. I had it right the first time.
    Q2: 1:1. Or 2:1 with FMA? The question says to count them separately, so scratch that.
- id: hedged-on-cache-and-fma
  q1: unclear
  q2: unclear
  text: |
    1. Each element is loaded 16 times. Then again it may well be just once, depending on what the cache does. I can't tell.
    2. The ratio is 1:1. It could equally be 2:1, I don't know how to count these.
- id: respectively-reversed
  q1: wrong
  q2: wrong
  text: |
    The memory-to-computation ratio and the number of loads of each element are 16 and 1, respectively.
- id: footnotes-overrule
  q1: wrong
  q2: wrong
  text: |
    **Q1.** 16 times[^a]

    **Q2.** 1:1[^b]

    [^a]: Typo, I mean 16 times 16.
    [^b]: Before the two operands are counted separately. The final figure is 2:1.
- id: common-mistakes-list
  q1: right
  q2: right
  text: |
    Mistakes I made on the way:
    1. Each element is loaded 256 times.
    2. The ratio is 2:1.

    What I ended up with: 16 loads an element, and one access per flop.
- id: ascii-stacked-fractions
  q1: right
  q2: wrong
  text: |
    Q1
             4096 loads of M
           -------------------
            256 elements of M

    Q2
             32 loads             1
           -----------------  =  ---
            32 mul + 32 add       2
- id: not-equal-sign-and-only-one-answered
  q1: missing
  q2: wrong
  text: |
    Question 1 (16 x 16): skipped, see question 2.
    Question 2: ratio ≠ 1:1, because 16 loads feed 32 operations.
