# Kind: ordinary
# Model-written and model-labelled, without sight of the marker.
- id: sheet-plain-values-with-reasons
  kernel: plain
  q1: right
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16
    Why: An element of M is needed by every thread in its row of P, and an element of N by every thread in its column.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 1:1
    Why: Each trip round the loop has two loads, one multiply and one add.
- id: sheet-why-lines-left-empty
  kernel: plain
  q1: right
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16 times
    Why:

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 32:32
    Why:
- id: sheet-symbol-then-number
  kernel: plain
  q1: right
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: MATRIX_SIZE times (16 here)
    Why: no shared memory so every thread fetches its own copy

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 1
    Why: 2*MATRIX_SIZE loads divided by 2*MATRIX_SIZE flops
- id: sheet-multiply-add-as-one
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16
    Why: 16 threads use each row.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 2:1
    Why: We read M[row][k] and N[k][col] and then do one computation with them.
- id: sheet-once-because-memcpy
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 1
    Why: cudaMemcpy is called one time for each matrix before the launch.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 1 to 1
    Why: 32 reads, 16 multiplications, 16 additions
- id: sheet-untouched
  kernel: plain
  q1: missing
  q2: missing
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer:
    Why:

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer:
    Why:
- id: sheet-second-left-blank
  kernel: plain
  q1: right
  q2: missing
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16 loads per element
    Why: 256 threads x 32 loads = 8192 loads, spread evenly on 512 elements.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer:
    Why:
- id: sheet-value-on-next-line
  kernel: plain
  q1: right
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer:
    Sixteen times.
    Why:
    There are sixteen outputs that depend on it and each has its own thread.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer:
    One load per floating point operation.
    Why:
    The loop body is two loads and two operations.
- id: sheet-store-counted
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: WIDTH = 16
    Why: one time for each column of the other matrix

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 33:32
    Why: 32 loads plus writing P, against 16 mul and 16 add.
- id: sheet-thread-count-and-one-matrix
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 256
    Why: There are 256 threads and they all read the matrices.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 1:2
    Why: Thread loads 16 values and does 32 operations.
- id: sheet-fifteen-additions
  kernel: plain
  q1: right
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16x
    Why: Row i of M is read by threads (0,i) to (15,i). Same idea for columns of N.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 32:31
    Why: A dot product of length 16 needs 32 operands, 16 products and only 15 sums.
- id: sheet-sentences-non-native
  kernel: plain
  q1: right
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: Every element is load 16 time from the global memory.
    Why: Because 16 thread need same element and they cannot sharing it.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: The ratio is equal 1:1.
    Why: In one loop have 2 access and have 2 calculate, so is same.
- id: sheet-both-matrices-summed
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 32
    Why: 16 for M + 16 for N

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 32/32 = 1
    Why: the loop runs 16 times with 2 loads and 2 flops
- id: sheet-bytes-per-operation
  kernel: plain
  q1: right
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: n, where the matrices are n x n
    Why: It takes part in n dot products.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 4 bytes per FLOP
    Why: 32 floats = 128 bytes are loaded for 32 operations.
- id: sheet-hedge-on-fma
  kernel: plain
  q1: right
  q2: unclear
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16
    Why: once by each thread in the row/column

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 1:1 or 2:1
    Why: Not sure how the += should be counted.
- id: sheet-answers-typed-under-why
  kernel: plain
  q1: right
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer:
    Why: Each element gets loaded 16 times since 16 different threads need it.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer:
    Why: There are 32 global loads and 32 floating point ops in a thread so the ratio is 1:1.
- id: sheet-header-and-per-matrix-values
  kernel: plain
  q1: right
  q2: right
  text: |
    ECE 498 AL, MP1.1
    Section B, resubmission 2

    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: M: 16, N: 16
    Why: Symmetric for both inputs.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 2 loads : 2 flops (1:1)
    Why: See the line sum += M.elements[ty*w+k] * N.elements[k*w+tx];
- id: sheet-twice-and-two-to-one
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: twice
    Why: once for the row and once for the column

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 32:16
    Why: 32 numbers come in, and there are 16 multiply-adds.
- id: sheet-first-dont-know
  kernel: plain
  q1: missing
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: ?
    Why:

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 1.0
    Why: loads = 32, flops = 32
- id: sheet-long-why-about-tiling
  kernel: plain
  q1: right
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16 times each
    Why: Take M[2][5]. It appears in P[2][0] up to P[2][15], and each of
    those belongs to a different thread. With shared memory we could get this
    down to 1, which I assume is the next MP.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 1:1
    Why: 32 loads and 32 operations. At 86.4 GB/s that limits the G80 to about
    21.6 GFLOPS, far from its peak.
- id: terse-two-bare-lines
  kernel: plain
  q1: right
  q2: right
  text: |
    16
    1:1
- id: terse-one-line-semicolon
  kernel: plain
  q1: right
  q2: right
  text: |
    Q1: 16; Q2: 1/1
- id: terse-lettered-width
  kernel: plain
  q1: right
  q2: right
  text: |
    a) width times
    b) one to one
- id: terse-roman-numerals
  kernel: plain
  q1: right
  q2: wrong
  text: |
    i. 16
    ii. 2:1
- id: terse-hash-numbers-both-wrong
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    #1 once
    #2 1:16
- id: terse-square-bracket-numbers
  kernel: plain
  q1: right
  q2: right
  text: |
    [1] 16 times/element
    [2] 32 loads / 32 FLOPs
- id: terse-total-loads-given
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1) 4096
    2) 1:1
- id: terse-decimal-half
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1 - 16
    2 - 0.5
- id: terse-section-style-numbers
  kernel: plain
  q1: right
  q2: right
  text: |
    4.1 Each one is read 16 times.
    4.2 The ratio is 1.
- id: terse-ans-prefix
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    Ans 1: 512 times
    Ans 2: 3:2
- id: copied-questions-arrow-answers
  kernel: plain
  q1: right
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    --> 16 times, once for each thread that shares the row or column.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    --> 2 accesses for 2 operations, i.e. 1:1
- id: copied-questions-no-answers
  kernel: plain
  q1: missing
  q2: missing
  text: |
    MP1 report

    1. How many times is each element of the input matrices loaded during the execution of the kernel?


    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
- id: copied-questions-answer-on-same-line
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel? 16 times.
    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads. It is 2 to 1.
- id: copied-questions-q-a-style
  kernel: plain
  q1: right
  q2: right
  text: |
    Q: How many times is each element of the input matrices loaded during the execution of the kernel?
    A: As many times as the matrix is wide.

    Q: What is the memory-access to floating-point computation ratio in each thread?
    A: A thread makes 2*WIDTH accesses and 2*WIDTH computations, so they are 1:1.
- id: copied-questions-quoted-and-wrapped
  kernel: plain
  q1: wrong
  q2: right
  text: |
    > 1. How many times is each element of the input matrices loaded
    > during the execution of the kernel?

    Each element is loaded 256 times, one time per thread.

    > 2. What is the memory-access to floating-point computation ratio in
    > each thread? Consider multiplication and addition as separate
    > operations, and ignore the storing of the result.

    32 to 32.
- id: copied-questions-paraphrased
  kernel: plain
  q1: right
  q2: right
  text: |
    Loads per input element?
       16 (= MATRIX_SIZE)
    Memory to compute ratio?
       1 : 1
- id: copied-questions-todo-left
  kernel: plain
  q1: right
  q2: missing
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Each is loaded MATRIX_SIZE times.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    TODO
- id: working-total-divided-by-elements
  kernel: plain
  q1: right
  q2: right
  text: |
    Problem 1
    threads            = 16*16 = 256
    loads per thread   = 16 + 16 = 32
    total loads        = 256*32 = 8192
    input elements     = 2*256 = 512
    loads per element  = 8192/512 = 16

    Problem 2
    loads = 32
    muls  = 16
    adds  = 16
    ratio = 32/(16+16) = 1
- id: working-divides-by-one-matrix
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. 256 threads each do 32 loads, making 8192. A matrix has 256 elements, so each is loaded 8192/256 = 32 times.
    2. 32 loads : (16 mult + 16 add) = 1 : 1
- id: working-quotes-inner-loop
  kernel: plain
  q1: right
  q2: right
  text: |
    My kernel loop is

        for (int k = 0; k < 16; ++k)
            acc += M.elements[ty * 16 + k] * N.elements[k * 16 + tx];

    1. The index into M does not depend on tx, so all 16 values of tx load the same element. Likewise for N and ty. So 16 loads each.
    2. The body has 2 loads, 1 multiply and 1 add. Ratio 1:1.
- id: working-counts-index-arithmetic
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1. Each element is loaded 16 times.
    2. Per iteration there are 2 loads. For computation there is row*width+k (2 ops), k*width+col (2 ops), the product and the sum (2 ops). That gives 2:6 = 1:3.
- id: working-symbolic-n
  kernel: plain
  q1: right
  q2: right
  text: |
    Let the matrices be n x n.
    (1) M_ik is used in P_ij for j = 1..n, so it is loaded n times. The same holds for N_kj.
    (2) 2n loads / (n mults + n adds) = 2n/2n = 1
- id: working-symbolic-n-minus-one
  kernel: plain
  q1: right
  q2: right
  text: |
    Part 1: N times for an NxN matrix (N=16 in this MP).
    Part 2: 2N memory accesses for N multiplies and N-1 adds, so 2N/(2N-1) = 32/31, which is about 1.
- id: working-symbolic-n-squared
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    Part 1: n^2 times, as there are n^2 threads.
    Part 2: 2n accesses / n operations = 2
- id: working-one-final-addition
  kernel: plain
  q1: right
  q2: wrong
  text: |
    Question 1) 16 times.
    Question 2) The thread reads 32 floats. It multiplies 16 pairs and then does one summation, 17 operations in all. The ratio is 32:17.
- id: working-struct-fields
  kernel: plain
  q1: right
  q2: right
  text: |
    1: Elements of M are loaded N.width times and elements of N are loaded M.height times. Both are 16.
    2: (2*M.width loads) / (2*M.width flops) = 1
- id: working-small-example-first
  kernel: plain
  q1: right
  q2: right
  text: |
    1. I tried it by hand on a 2x2 and each element was used twice, and on a 3x3 three times. So for our 16x16 it is 16 times.
    2. For any size there are two loads for each multiply and add pair, so the ratio is 1:1.
- id: wordy-essay-no-numbers
  kernel: plain
  q1: right
  q2: right
  text: |
    For this assignment I launched a single block with one thread for every entry of the result. Each thread walks along a row of M and down a column of N, and nothing is kept in shared memory. As a consequence every input element ends up being fetched sixteen times over the course of the kernel.

    Looking at a single thread, it performs thirty-two reads from global memory, along with sixteen multiplications and sixteen additions. The number of memory accesses is therefore the same as the number of floating point operations, which tells me the kernel is limited by bandwidth.
- id: wordy-cache-belief
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. When the kernel starts, the matrices are already on the GPU. All threads can see the same global memory, so there is no need for anything to be loaded again. Each element is loaded only one time.

    2. Since there are 512 elements and 256 threads, each thread is responsible for 2 loads. It also does 32 floating point operations. The ratio is thus 2:32, or 1:16, which is very efficient.
- id: wordy-report-with-test-notes
  kernel: plain
  q1: right
  q2: right
  text: |
    MP1 write-up

    Testing: I ran all 4 modes and got Test PASSED every time. It took about 3 hours, mostly because I had to delete the first line of the output file.

    Answers
    1. Every element of the two inputs is loaded 16 times during the kernel.
    2. The memory access to computation ratio is 1:1 (32 of each).

    Known problems: none.
- id: wordy-email-apology-first-only
  kernel: plain
  q1: right
  q2: missing
  text: |
    Hi,

    Sorry this is 1 day late. For the first question, I found each input element is loaded 16 times. I ran out of time before getting to the second one.

    Thanks
- id: wordy-cgma-from-textbook
  kernel: plain
  q1: right
  q2: right
  text: |
    First question: in the simple kernel each element is accessed once per thread that needs it, and that is Width (16) threads.

    Second question: the book calls this the CGMA ratio. In every iteration two global memory accesses are performed for one floating-point multiplication and one floating-point addition. Thus the ratio is 1 to 1, or 1.0.
- id: wordy-no-value-only-description
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. The elements get loaded many times because the threads do not cooperate with each other.
    2. There are far more computations than memory accesses, which is why GPUs are good at this.
- id: markdown-headings-bold-values
  kernel: plain
  q1: right
  q2: right
  text: |
    # MP1 answers

    ## Question 1
    Each element is loaded **16** times.

    ## Question 2
    - global loads: 32
    - floating-point ops: 32
    - ratio: **1:1**
- id: latex-source
  kernel: plain
  q1: right
  q2: right
  text: |
    \begin{enumerate}
    \item Each element is loaded $n = 16$ times.
    \item The ratio is $\frac{2n}{n + n} = 1$.
    \end{enumerate}
- id: c-comment-block
  kernel: plain
  q1: right
  q2: wrong
  text: |
    /*
     * 1. each element is loaded BLOCK_SIZE (16) times
     * 2. 2 loads + 1 store for 2 flops, ratio = 1.5
     */
- id: word-bullets-unnumbered
  kernel: plain
  q1: right
  q2: right
  text: |
    •	Each element of M and N is loaded 16 times.
    •	Each thread’s memory-access to floating-point ratio is 1:1.
- id: pdf-text-with-page-footer
  kernel: plain
  q1: right
  q2: right
  text: |
    Machine Problem 1
    1. Each element of the input matrices is loaded
    16 times, once by each of the threads that
    computes an entry in the same row or column.
    Page 1 of 2
    2. Each thread does 32 global loads and 32 ﬂoating-
    point operations, giving a ratio of
    1:1.
    Page 2 of 2
- id: both-numbered-one-by-autolist
  kernel: plain
  q1: right
  q2: right
  text: |
    1. Every element is loaded 16 times.

    1. The ratio of loads to flops is 1:1.
- id: typos-all-lowercase
  kernel: plain
  q1: right
  q2: right
  text: |
    q1 eahc elemnt gets laoded 16 tiems
    q2 32 mem acesses and 32 flops so teh raito is 1:1
- id: non-native-right-both
  kernel: plain
  q1: right
  q2: right
  text: |
    1.Each elements of input matrix will be loaded for 16 times,because one row have 16 thread.
    2.In each thread,it access memory 32 times,do 16 times multiply and 16 times plus.So the ratio is 1.
- id: non-native-forgets-additions
  kernel: plain
  q1: right
  q2: wrong
  text: |
    Answer of 1: The each element is getting loaded 16 number of times only.
    Answer of 2: Thread is doing 32 accesses and 16 multiplications, hence ratio is coming as 2:1.
- id: non-native-two-times
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1、It is load 2 times, first from host to device, second from device to register.
    2、memory : compute = 1 : 1
- id: spanish-right-both
  kernel: plain
  q1: right
  q2: right
  text: |
    Pregunta 1: Cada elemento se carga 16 veces.
    Pregunta 2: Cada hilo hace 32 lecturas y 32 operaciones, así que la relación es 1:1.
- id: chinese-right-both
  kernel: plain
  q1: right
  q2: right
  text: |
    第一题：每个元素被加载16次。
    第二题：每个线程访存32次，浮点运算32次，比例为1：1。
- id: german-ratio-wrong
  kernel: plain
  q1: right
  q2: wrong
  text: |
    Aufgabe 1: Jedes Element wird 16-mal geladen.
    Aufgabe 2: Zwei Speicherzugriffe pro Rechenoperation, also 2:1.
- id: french-count-wrong
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1) Chaque élément est chargé une seule fois.
    2) 32 accès mémoire pour 32 opérations, soit un rapport de 1,0.
- id: hedge-sixteen-or-thirty-two
  kernel: plain
  q1: unclear
  q2: right
  text: |
    1. Either 16 or 32, I couldn't work out whether the two matrices count together.
    2. 1:1
- id: hedge-both-answers
  kernel: plain
  q1: unclear
  q2: unclear
  text: |
    1. maybe 16? could also be 256
    2. somewhere between 1:1 and 2:1
- id: mild-doubt-single-values
  kernel: plain
  q1: right
  q2: right
  text: |
    1. I think it's 16 times.
    2. Should be 1:1 if I counted correctly.
- id: blank-heading-only
  kernel: plain
  q1: missing
  q2: missing
  text: |
    ECE 498 AL - MP 1.1 - answers
- id: blank-numbers-only
  kernel: plain
  q1: missing
  q2: missing
  text: |
    1.
    2.
- id: only-second-answered
  kernel: plain
  q1: missing
  q2: right
  text: |
    2. Each thread loads 32 floats and does 32 floating-point operations, so 1:1.
- id: off-by-one-fifteen
  kernel: plain
  q1: wrong
  q2: right
  text: |
    (1) The loop goes from 0 to 15, so each element is loaded 15 times.
    (2) Two loads to two operations.
- id: counts-listed-without-ratio
  kernel: plain
  q1: right
  q2: right
  text: |
    1.) 16
    2.) 32 memory accesses to 32 floating point computations
- id: percent-of-all-operations
  kernel: plain
  q1: right
  q2: unclear
  text: |
    1. 16 times
    2. 50%
- id: one-load-per-iteration
  kernel: plain
  q1: right
  q2: wrong
  text: |
    Q.1 Loaded WIDTH times.
    Q.2 Every iteration has one memory access and two computations (* and +), therefore 1/2.
- id: per-thread-count-for-first
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. Each thread loads a row and a column, so the answer is 2*MATRIX_SIZE = 32 times.
    2. 32 loads to produce 1 result, so 32:1.
- id: table-pasted-from-word
  kernel: plain
  q1: right
  q2: right
  text: |
    Question	Answer	Comment
    1	16	same for M and N
    2	1:1	32 loads, 32 ops
- id: once-per-thread-then-total
  kernel: plain
  q1: right
  q2: right
  text: |
    Task 1 - Once per thread that uses it. 16 threads use it, so 16 times in total.
    Task 2 - loads:flops = 32:32 = 1:1
