# Model-written and model-labelled, without sight of the marker.
- id: sheet-tidy-by-the-book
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
    Why: M[i][k] is read by every thread in row i of P, and there are 16 of them.
    The same goes for N[k][j] and column j.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:1
    Why: Each iteration has 2 loads, 1 multiply and 1 add.
- id: sheet-units-and-no-reasons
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
    Answer: 16 times
    Why:

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1 load per flop
    Why:
- id: sheet-values-on-next-line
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
    Why:
    one time for each thread that needs it

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer:
    32:32 = 1:1
    Why:
    16 from M + 16 from N, vs 16 mults + 16 adds
- id: sheet-spanish-reasons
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
    Answer: 16 veces
    Why: Cada elemento de M lo leen los 16 hilos de una fila, porque no usamos memoria compartida.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1 a 1
    Why: En cada vuelta del bucle hay 2 lecturas y 2 operaciones (producto y suma).
- id: sheet-chinese-reasons-fma-slip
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
    Answer：16次
    Why：每个元素被同一行（或同一列）的16个线程各读取一次。

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer：2：1
    Why：每次循环读两次全局内存，做一次乘加运算。
- id: sheet-sentences-on-answer-lines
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
    Answer: Every element gets loaded 16 times since 16 different threads need it for their dot product.
    Why: see above

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: There are 32 loads and 32 floating point ops in a thread so the ratio is 1:1.
    Why: see above
- id: sheet-both-matrices-added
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
    Answer: 32
    Why: 16 times for M and 16 times for N

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 32/32
    Why: 32 reads, 16 * and 16 +
- id: sheet-fifteen-additions
  q1: right
  q2: right
  text: |
    Student no. 20417733

    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer: 16 (= WIDTH)
    Why: An element takes part in 16 of the 256 dot products.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 32:31
    Why: A dot product of length 16 needs 16 multiplications but just 15 additions.
    It reads 2 x 16 operands.
- id: sheet-second-left-blank
  q1: right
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
    Answer: 16
    Why: 16 threads per row all read that row

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer:
    Why:
- id: sheet-memcpy-confusion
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
    Answer: 1
    Why: cudaMemcpy loads the matrices to the GPU one time, before the launch.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:16
    Why: We copy once and then the loop runs 16 times on it.
- id: sheet-bytes-per-flop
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
    Answer: 16 loads per element
    Why: 8192 loads overall, spread evenly on 512 input elements.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 4 bytes/FLOP
    Why: 32 floats x 4 B = 128 B for 32 FLOPs. At 150 GB/s this would cap us at
    37.5 GFLOPS.
- id: sheet-no-spaces-one-per-thread
  q1: wrong
  q2: right
  text: |
    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
    Answer:256
    Why:there are 256 threads and each loads the matrices

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer:1
    Why:2 loads/2 ops
- id: sheet-german-store-counted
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
    Answer: 16-mal
    Why: Jeder Thread liest eine ganze Zeile und eine ganze Spalte.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 33/32 = 1,03
    Why: 32 Lesezugriffe und 1 Schreibzugriff, dazu 32 Rechenoperationen.
- id: sheet-calculations-as-answers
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
    Answer: (256 * 32) / (2 * 256) = 16
    Why: threads * loads per thread / number of input elements

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: (16 + 16) / (16 + 16) = 1
    Why: (row + column) / (mul + add)
- id: sheet-hedges-on-fma
  q1: right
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
    Answer: 16
    Why: Once per output in its row / column.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:1 or 2:1
    Why: depends if the compiler makes it an FMA, I couldn't tell which you want
- id: sheet-total-loads-cubed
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
    Answer: 16^3 = 4096
    Why: matrix multiplication is O(n^3)

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 256:4096
    Why: n^2 data and n^3 work
- id: sheet-why-lines-deleted
  q1: right
  q2: right
  text: |
    Question 1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: sixteen

    Question 2. What is the memory-access to floating-point computation ratio in each thread?
    Answer: one to one
- id: sheet-first-skipped-with-apology
  q1: missing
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
    Answer: ?
    Why: sorry, didn't get what "loaded" means here

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 2:2
    Why: sum += M[..] * N[..] has two reads and two ops
- id: sheet-portuguese-half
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
    Answer: 16 vezes cada
    Why: uma vez por cada thread da linha correspondente

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 0,5
    Why: são 16 acessos à memória para 32 operações
- id: sheet-long-why-with-code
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
    Why: My loop is

        for (int k = 0; k < 16; ++k)
            acc += M.elements[ty * 16 + k] * N.elements[k * 16 + tx];

    The index into M doesn't contain tx, so tx = 0..15 all hit the same address.
    With shared memory this could go down to 1, but I didn't do that.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1.0
    Why: See the loop. I left out ty * 16 + k and so on because that's integer maths.
    If the store counted it would be 33:32.
- id: sheet-index-arithmetic-counted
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
    Answer: 16 for M, 16 for N
    Why: every row and column is reused across the block

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:3
    Why: per iteration 2 loads, and 3 multiplies + 3 adds (row*width+k, k*width+col, and the product)
- id: sheet-twice-misconception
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
    Answer: twice
    Why: once as part of a row and once as part of a column

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 2 to 1
    Why: it takes two numbers to do one operation
- id: sheet-everything-written-under-why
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
    Answer:
    Why: Each thread goes through 16 elements of M and 16 of N and the other threads use them also.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer:
    Why: 2 loads in the loop, and the multiply add, so about the same or double
- id: sheet-korean-symbolic-width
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
    Answer: MATRIX_SIZE times, so 16
    Why: 같은 행의 스레드 16개가 같은 원소를 각각 읽습니다.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1 : 1 (memory : compute)
    Why: 반복마다 load 2번, 곱셈 1번, 덧셈 1번.
- id: sheet-reason-runs-on-after-dash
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
    Answer: once - each of the 256 threads has its own element
    Why:

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:1 - two fetches and two flops every time round the loop
    Why:
- id: sheet-only-load-count-given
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
    Answer: 16.
    Why: Width of the matrix.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 32 memory accesses
    Why: A row and a column.
- id: sheet-pasted-into-markdown
  q1: right
  q2: right
  text: |
    # MP1.1 answer sheet

    **Question 1.** How many times is each element of the input matrices loaded during the execution of the kernel? Assume your own kernel, and matrices of 16 x 16.

    **Answer:** 16

    **Why:** Threads don't share anything, and an element feeds 16 outputs.

    **Question 2.** What is the memory-access to floating-point computation ratio in each thread? Consider a multiply and addition as separate operations, and ignore the storing of the result. Only global memory loads should be counted towards your off-chip bandwidth. Assume your own kernel, and matrices of 16 x 16.

    **Answer:** `1:1`

    **Why:** `2*WIDTH` loads against `2*WIDTH` operations.
- id: sheet-french-grand-total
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
    Answer : 8 192 fois
    Why : 256 threads, et chacun fait 32 lectures.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer : 32 loads / 32 flops
    Why : 16 itérations, avec 2 lectures et 2 opérations à chaque fois.
- id: sheet-handed-in-untouched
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
    Why:

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer:
    Why:
- id: sheet-unsure-but-commits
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
    Answer: I think 16
    Why: tried it on paper with 3x3 and got 3, so it should scale

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1:1 (hopefully)
    Why: counted 32 of each
- id: sheet-russian-accumulator-read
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
    Answer: 16 раз
    Why: Элемент нужен всем 16 потокам одной строки.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 3:2
    Why: На каждой итерации читаем M, N и sum, выполняем умножение и сложение.
- id: sheet-off-by-one-reloads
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
    Answer: 15 times
    Why: k goes up to 15

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 30 loads : 15 operations
    Why: two loads for each k
- id: sheet-shouted-indented
  q1: right
  q2: right
  text: |
    Question 1. How many times is each element of the input matrices loaded
    during the execution of the kernel? Assume your own kernel, and matrices of
    16 x 16.
        ANSWER: 16 TIMES EACH
        WHY: NO SHARED MEM

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
        ANSWER: RATIO = 1
        WHY: LOADS = 32, FLOPS = 32
- id: sheet-per-thread-or-overall
  q1: unclear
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
    Answer: 16 or 32, not sure
    Why: don't know if I'm meant to add the two matrices together

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 32 : 32
    Why: 16 iterations, 2 of each per iteration
- id: sheet-turkish-flops-doubled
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
    Answer: 16 x 16 = 256
    Why: Her thread bütün elemanları okuyor.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1/2
    Why: Bir okuma için bir çarpma ve bir toplama yapılıyor.
- id: sheet-correction-on-answer-line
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
    Answer: 16 (not 256 like I put in my first upload)
    Why: Only one row of threads touches a given element of M.

    Question 2. What is the memory-access to floating-point computation ratio in
    each thread? Consider a multiply and addition as separate operations, and
    ignore the storing of the result. Only global memory loads should be counted
    towards your off-chip bandwidth. Assume your own kernel, and matrices of 16
    x 16.
    Answer: 1 memory access for every 1 floating point operation
    Why: Unchanged from before.
- id: numbered-bare-values
  q1: right
  q2: right
  text: |
    1. 16
    2. 1:1
- id: numbered-brackets-two-to-one
  q1: right
  q2: wrong
  text: |
    1) 16 times
    2) 2:1
- id: numbered-q-labels-lower-case
  q1: wrong
  q2: right
  text: |
    q1: once
    q2: 1 to 1
- id: numbered-with-course-header
  q1: right
  q2: right
  text: |
    ECE 408 / Section B
    MP 1.1
    Due 14 Sept

    Q1. 16 times (once per thread in the row/col)
    Q2. 32 loads : 32 FLOPs, which reduces to 1:1
- id: numbered-both-wrong-terse
  q1: wrong
  q2: wrong
  text: |
    #1 - 256
    #2 - 16:1
- id: numbered-only-first
  q1: right
  q2: missing
  text: |
    1. Each element is loaded WIDTH = 16 times.
    2.
- id: numbered-only-second
  q1: missing
  q2: right
  text: |
    Question 2: the ratio is 1, as there's a load for every multiply and a load for every add.

    (will ask about the other one in office hours)
- id: numbered-ans-style-formal
  q1: right
  q2: right
  text: |
    Ans 1) Each and every element of input matrices is getting loaded 16 number of times.

    Ans 2) No. of memory accesses = 32
           No. of floating point operations = 32
           Hence, required ratio = 32/32 = 1:1

    Kindly consider my late submission.
- id: lettered-instead-of-numbered
  q1: wrong
  q2: right
  text: |
    a) 32 times
    b) 1/1
- id: numbered-arrows-shorthand
  q1: right
  q2: wrong
  text: |
    1 -> 16 thr share ea. elem => 16 loads
    2 -> 32 ld, 16 MAD => 2 ld/op
- id: numbered-reverse-order
  q1: right
  q2: right
  text: |
    Q2: 1:1. Two global reads, a multiply and an add per step.
    Q1: 16, had to draw this one out first.
- id: numbered-questions-retyped
  q1: wrong
  q2: wrong
  text: |
    1. How many times is each element loaded?
       512 times, because the two matrices have 256 elements each.

    2. What is the memory access to computation ratio?
       512 accesses / 8192 computations = 1/16
- id: numbered-roman-general-n
  q1: right
  q2: right
  text: |
    (i) n times for an n x n matrix. Here n = 16.
    (ii) 2n : (2n - 1), i.e. 32 : 31, practically 1.
- id: numbered-vague-words
  q1: unclear
  q2: unclear
  text: |
    1. Multiple times, as many as the threads that use it
    2. Pretty even I think, though memory is the bottleneck
- id: numbered-bytes-wrongly-counted
  q1: right
  q2: wrong
  text: |
    Problem 1: 16 loads/element
    Problem 2: 8 bytes per flop (two 4-byte floats go into each op)
- id: numbered-cgma-term
  q1: right
  q2: right
  text: |
    A1: 16
    A2: CGMA = 1.0 (same as the simple kernel in the textbook)
- id: numbered-gives-up-on-ratio
  q1: wrong
  q2: missing
  text: |
    1: 2 times (M and N)
    2: no idea, ran out of time
- id: numbered-japanese-mixed
  q1: right
  q2: right
  text: |
    問1 16回 (16 times)
    問2 1:1
    ロード32回、演算32回（乗算16 + 加算16）。
- id: sentence-covers-both
  q1: right
  q2: right
  text: |
    Each element is loaded 16 times and the memory-access to computation ratio is 1:1.
- id: sentence-casual-chat
  q1: right
  q2: wrong
  text: |
    so every value gets pulled from global mem 16 times, and the ratio works out to like 2 loads per flop
- id: sentence-loaded-only-once
  q1: wrong
  q2: right
  text: |
    Every input element is loaded exactly once.
    Each thread performs one memory access per floating-point operation.
- id: sentence-about-loads-only
  q1: right
  q2: missing
  text: |
    In my kernel, an element of M or N is read from global memory sixteen times in total.
- id: sentence-about-ratio-only-wrong
  q1: missing
  q2: wrong
  text: |
    The ratio of memory accesses to floating point computations is 1:2 since we count the multiply and the add separately.
- id: sentence-equal-counts-no-ratio
  q1: right
  q2: right
  text: |
    The elements are each fetched by 16 threads, so 16 times. A thread does exactly as many global loads as floating point operations (32 of each).
- id: sentence-second-language-both-off
  q1: wrong
  q2: wrong
  text: |
    The each element is load 256 time because have 256 thread in block. The ratio is 32 memory for 1 result so 32:1.
- id: bullets-with-topic-labels
  q1: right
  q2: right
  text: |
    - loads per element: 16
    - mem/flop ratio: 1
    - tests: all pass
- id: email-style-cover-note
  q1: right
  q2: wrong
  text: |
    Hi,

    The upload page wouldn't take my PDF so here are the answers as text. For the first question I got 16 loads for each element. For the second I got 17:16, since there are 16 reads plus the one write and 16 calculations.

    Thanks, and sorry for the trouble!
- id: paragraph-works-from-total
  q1: right
  q2: right
  text: |
    The block has 16 x 16 = 256 threads. Each of them walks along one row of M and one column of N, which makes 32 loads, or 8192 across the kernel. There are only 512 distinct input elements, so each is loaded 8192 / 512 = 16 times.

    As for the ratio, those 32 loads feed 16 multiplications and 16 additions. That gives 32 accesses to 32 operations, or 1:1.
- id: paragraph-self-correction
  q1: right
  q2: right
  text: |
    1. At first I thought every element is only loaded once, since there's one thread per element. But that's the output. For the inputs, M[0][0] is needed for P[0][0], P[0][1], ... P[0][15], so it's really 16 times.

    2. 2 loads and one multiply-add would be 2:1. Wait, the question says count them separately. So 2:2, final answer 1:1.
- id: paragraph-talks-self-out-of-right
  q1: wrong
  q2: wrong
  text: |
    Question 1
    An element is used by 16 threads, which suggests 16 loads. However all the threads are in the same block, and a block shares its memory, so only the first one actually has to load it. My answer is 1.

    Question 2
    Following on from that, 512 loads over 256 threads is 2 loads per thread, against 32 operations. The ratio is therefore 1:16.
- id: paragraph-forgets-additions
  q1: right
  q2: wrong
  text: |
    Take any element of N. It sits in one column, and the sixteen threads that compute that column of P all have to read it, so it is loaded 16 times. M is symmetric.

    Inside one thread, I count 16 reads of M and 16 reads of N for 32 accesses. The thread computes 16 products. So memory to floating point is 32:16, which simplifies to 2:1.
- id: paragraph-cache-aside
  q1: right
  q2: right
  text: |
    Q1: From the program's point of view each element is loaded 16 times. On a real card the L1/L2 caches would absorb most of that (both matrices together are just 2 KB), but the kernel still issues 16 loads.

    Q2: 1:1. nvcc fuses the multiply and add into one FFMA, so you would see 2 loads per arithmetic instruction in the SASS, but we were told to count them as two operations.
- id: paragraph-answers-per-thread-count
  q1: wrong
  q2: right
  text: |
    For the first question, the for loop runs 16 times and there are two loads in it, which means that each element is loaded 16*2 = 32 times. For the second question the same loop has one * and one +, also 32 in total, and 32 over 32 gives a ratio of 1.
- id: paragraph-stops-before-ratio
  q1: right
  q2: unclear
  text: |
    1. Loaded 16 times, there being 16 outputs that depend on it.

    2. Each thread reads a row and a column, so 32 reads. Then there are 16 multiplications, and the additions, and also the index calculations which might count too. So the ratio would be 32 to however many that is.
- id: working-laid-out-in-columns
  q1: right
  q2: right
  text: |
    PART 1
      threads            256
      loads / thread      32
      total loads       8192
      input elements     512
      loads / element     16   <-- answer

    PART 2
      loads   32
      mults   16
      adds    16
      ratio   32/(16+16) = 1   <-- answer
- id: answers-as-c-comment
  q1: right
  q2: wrong
  text: |
    /*
     * MP1.1 written questions
     *
     * 1. Each element: 16 loads.
     *
     * 2. P[idx] += M[..] * N[..] is 3 reads and 1 write for 2 flops,
     *    so 4:2 = 2:1.
     */
- id: paragraph-warp-reasoning
  q1: wrong
  q2: right
  text: |
    1) 256 threads make 8 warps of 32. Memory is loaded per warp and not per thread, so I believe that each element is loaded 8 times.

    2) Looking at a single thread, it needs two operands from global memory for every multiply-and-add pair, so there is one access per operation.
- id: paragraph-entirely-in-italian
  q1: right
  q2: right
  text: |
    Domanda 1: ogni elemento viene caricato 16 volte, una per ciascun thread della riga (o della colonna).

    Domanda 2: ogni thread fa 32 letture e 32 operazioni in virgola mobile, quindi il rapporto è 1:1.
- id: paragraph-describes-code-only
  q1: missing
  q2: missing
  text: |
    I allocate M, N and P with cudaMalloc, copy the inputs across and launch 1 block of 16 x 16 threads. Each thread uses threadIdx.x and threadIdx.y to find its place in P. Afterwards I copy P back and free everything. Output says Test PASSED.
- id: paragraph-two-readings
  q1: unclear
  q2: wrong
  text: |
    1. It could be 1 if you mean from DRAM, or 16 if you mean load instructions, or 256 if the whole matrix comes in for every thread. The slides weren't clear.
    2. I get 2 accesses for 3 operations (multiply, add, assign), so 2/3.
- id: paragraph-latex-notation
  q1: right
  q2: right
  text: |
    \textbf{Q1.} Since $P_{ij} = \sum_{k=0}^{15} M_{ik} N_{kj}$, the entry $M_{ik}$ appears once for every $j$. It is thus loaded $16$ times.

    \textbf{Q2.} $\frac{\text{loads}}{\text{flops}} = \frac{2 \cdot 16}{2 \cdot 16} = 1$.
- id: report-headings-and-bold
  q1: right
  q2: right
  text: |
    # Lab 1: Matrix multiplication

    ## Implementation
    One 16x16 block, one thread for each element of P. No shared memory.

    ## Question 1
    Each input element is loaded **16 times**.

    ## Question 2
    A thread makes 32 global loads and does 32 FLOPs, for a ratio of **1:1**.

    ## Time spent
    About 3 hours, 2 of them on installing the toolkit.
- id: report-summary-table
  q1: right
  q2: wrong
  text: |
    ## MP1.1 results

    | Question | Answer | Comment |
    |---|---|---|
    | q1 | 16 | once per thread in the row or column |
    | q2 | 2:1 | two operands for each multiply-accumulate |

    Checked with MATRIX_SIZE 8, 16 and 32.
- id: report-topic-headings-code-block
  q1: right
  q2: right
  text: |
    # Write-up

    ```cuda
    float v = 0;
    for (int k = 0; k < M.width; k++)
        v += M.elements[r * M.width + k] * N.elements[k * N.width + c];
    P.elements[r * P.width + c] = v;
    ```

    ### Redundant loads
    Nothing is kept between threads, so every element of `M` and `N` ends up being read `width` (16) times.

    ### Arithmetic intensity
    Per thread: 128 bytes loaded and 32 flops. That is 4 bytes per flop, i.e. one float loaded per operation.
- id: report-blockquoted-questions
  q1: wrong
  q2: right
  text: |
    ### Answers

    > How many times is each element of the input matrices loaded during the execution of the kernel?

    16 iterations × 16 rows × 16 columns = *4096 times*.

    > What is the memory-access to floating-point computation ratio in each thread?

    * accesses: 16 + 16
    * operations: 16 + 16
    * ratio: *1:1*
- id: report-second-section-todo
  q1: right
  q2: missing
  text: |
    Matrix multiply report
    ======================

    Q1
    --
    16 times. I confirmed it by putting an atomicAdd counter on M[5][7].

    Q2
    --
    TODO
- id: report-claims-compute-bound
  q1: wrong
  q2: wrong
  text: |
    # Assignment 1

    **Overview.** GPUs hide latency by running many threads in parallel, which makes them ideal for matrix multiplication.

    **1. Loads.** Because all threads run at the same time, each element only needs to be loaded a single time.

    **2. Ratio.** The thread loads 2 elements and performs 16 multiplies and 15 adds, giving a ratio of 2:31.

    **Conclusion.** The kernel is compute bound.
- id: report-with-timings-and-outlook
  q1: right
  q2: right
  text: |
    # MP1 notes

    Ran on the lab GTX 1650: kernel 0.011 ms, CPU 0.004 ms (too small to pay off).

    ## Questions

    1. **Loads per element**
       - M: 16
       - N: 16
    2. **Memory : compute**
       - 32 loads, 32 ops
       - so 1:1

    ## Next time
    With a 16x16 tile each element would be loaded once and the ratio would drop to 1:16.
- id: report-percentage-ratio
  q1: wrong
  q2: wrong
  text: |
    ## Analysis

    - **q1**: 16 rows + 16 columns, so every element is loaded 32 times
    - **q2**: 16 accesses against 64 operations, so the ratio is 0.25 (25%)
- id: pasted-from-pdf-broken-lines
  q1: right
  q2: right
  text: |
    Parallel Programming – Homework 1                         Page 1 of 1

    1. Each element of the input ma-
    trices is loaded 16
    times during the kernel.
    2. Each thread issues 32 loads for 32 ﬂoating-
    point operations, so the ratio is
    1:1.
- id: one-line-both-numbered
  q1: wrong
  q2: wrong
  text: |
    1) 1 time each 2) 3:2 counting the write
- id: numbered-flops-per-byte
  q1: right
  q2: right
  text: |
    [1] 16 reads of each one
    [2] 0.25 FLOP per byte, or the other way round 4 B/FLOP
- id: numbered-indonesian-wrong-count
  q1: wrong
  q2: right
  text: |
    No. 1 = 256 kali (256 times), one for every thread
    No. 2 = 1 banding 1 (1:1)
- id: paragraph-everyday-analogy
  q1: right
  q2: right
  text: |
    Think of 16 people at a table who each walk to the library for the same book: that's what happens to every input element, it gets fetched 16 times.
    And for Q2, a thread makes two trips to memory for every two bits of arithmetic (one times, one plus), so it's a one-to-one ratio. Not great.
