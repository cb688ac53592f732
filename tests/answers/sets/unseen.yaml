# Kind: ordinary
# Model-written and model-labelled, without sight of the marker.
- id: shared-global-versus-shared-counts
  kernel: shared
  q1: right
  q2: right
  text: |
    Q1: 1 time from global memory (then 16 times from shared, which doesn't use off-chip bandwidth).
    Q2: 2 global loads / 32 flops = 1/16
- id: lab-report-header-and-prose
  kernel: plain
  q1: right
  q2: right
  text: |
    ECE 498 AL, Machine Problem 1.1
    Section 2, submitted 09/14

    Problem 1
    Row i of M is needed for every entry in row i of P, and there are 16 such entries. The columns of N work the same way. Thus every input value is fetched 16 times.

    Problem 2
    A dot product of length 16 takes 32 fetches, 16 multiplications and 16 additions. The ratio is therefore 1:1.
- id: non-native-two-times
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. The element is loading 2 times, first time for multiply and second time for the addition.
    2. Memory access 32, float computing 32. So the rate is 1:1.
- id: adds-forgotten-decimal
  kernel: plain
  q1: right
  q2: wrong
  text: |
    Q1 = 16
    Q2 = 32 loads / 16 multiplications = 2.0
- id: shared-multiply-add-as-one
  kernel: shared
  q1: right
  q2: wrong
  text: |
    How many times is each element loaded during the kernel?
    Just once; the block shares it afterwards.
    What is the ratio in each thread?
    2 loads followed by 16 multiply-adds, so one to eight.
- id: only-ratio-answered
  kernel: plain
  q1: missing
  q2: right
  text: |
    The memory-access to computation ratio is 1:1, since a thread issues 32 global loads and performs 32 flops.
- id: ratio-upside-down-labelled
  kernel: plain
  q1: right
  q2: right
  text: |
    1: 16 loads
    2: Arithmetic intensity is 32 FLOP / 128 bytes = 0.25 FLOP per byte, or put the way you asked, 4 bytes per FLOP.
- id: edit-changes-to-wrong-ratio
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1. 16
    2. 1:1
    EDIT: ignore the line above, I forgot that both operands get loaded for each operation. My answer for 2 is 2:1.
- id: all-caps-terse
  kernel: plain
  q1: right
  q2: right
  text: |
    ANSWER #1: 16 TIMES EACH
    ANSWER #2: 32 LOADS TO 32 FLOPS
- id: count-from-float-size-q2-blank
  kernel: plain
  q1: wrong
  q2: missing
  text: |
    1. Each element is loaded 4 times since a float is 4 bytes.
    2.
- id: fma-noted-but-counted-separately
  kernel: plain
  q1: right
  q2: right
  text: |
    1. 16 times apiece
    2. nvcc fuses the * and + into one FFMA, but counting them separately like the question says there are 2 ops for each 2 loads. Ratio = 1.
- id: only-program-output
  kernel: plain
  q1: missing
  q2: missing
  text: |
    MP1 results

    $ ./matrixmul
    Test PASSED
    $ ./matrixmul m.txt n.txt out.txt
    Test PASSED

    I used one block of 16 x 16 threads.
- id: accumulator-counted-as-load
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1) It is loaded 16 times.
    2) sum += M[..] * N[..] reads three things (sum, M and N) and does two operations, so the ratio is 3:2.
- id: non-native-numbered-in-brackets
  kernel: plain
  q1: right
  q2: right
  text: |
    【1】16 times. Because 16 threads in same row read same element of M, and N is similar.
    【2】load：16+16＝32，compute：16+16＝32，ratio＝1
- id: shared-says-no-global-loads
  kernel: shared
  q1: wrong
  q2: wrong
  text: |
    1. Zero times, since the kernel works out of shared memory.
    2. No global accesses and 32 operations, so the ratio is 0.
- id: both-matrices-summed-32
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. 16 times for M plus 16 times for N, so each element is loaded 32 times.
    2. 32 loads, 32 floating point ops, ratio 1:1
- id: instrumented-with-counter
  kernel: plain
  q1: right
  q2: right
  text: |
    1. I wasn't sure so I temporarily added an atomicAdd counter for each address (removed before submitting). All 512 counters came out as 16, so 16 times.
    2. 32 loads in each thread. 16 mults + 16 adds = 32 flops. 32 to 32.
- id: shared-one-load-only
  kernel: shared
  q1: right
  q2: wrong
  text: |
    1. Once (shared memory).
    2. Each thread brings in one element and then does 32 flops, 1:32.
- id: second-question-first
  kernel: plain
  q1: right
  q2: right
  text: |
    Q2 (did this one first): 32 loads and 32 flops in a thread, ratio 1:1.

    Q1: Using the above, 256 threads make 8192 loads of only 512 distinct values, so every value is read 16 times.
- id: bandwidth-aside
  kernel: plain
  q1: right
  q2: right
  text: |
    1. Each one is read 16 times over the course of the kernel.
    2. The ratio is 1:1. On a G80 with 86.4 GB/s that would cap us at 21.6 GFLOPS, far below the 367 peak, so the kernel is memory bound.
- id: numbered-questions-with-arrows
  kernel: plain
  q1: right
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    --> N times for an NxN matrix
    2. What is the memory-access to floating-point computation ratio in each thread? Consider a multiply and addition as separate operations, and ignore the storing of the result.
    --> 2N : (N + N) = 1 : 1
- id: latex-sections-boxed
  kernel: plain
  q1: right
  q2: right
  text: |
    \subsection*{Question 1}
    For width $w$ an element takes part in $w$ inner products, so it is loaded $\boxed{16}$ times.

    \subsection*{Question 2}
    \[ r = \frac{w + w}{w_{\text{mul}} + w_{\text{add}}} = \boxed{1} \]
- id: summary-table
  kernel: plain
  q1: right
  q2: right
  text: |
    | Question | Answer | Why |
    |---|---|---|
    | 1 | 16 times | a full row or column of threads needs it |
    | 2 | 1:1 | 32 loads vs 32 flops |
- id: index-arithmetic-counted
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1. Width (16) times
    2. In each iteration there are 2 loads. The operations are row*16+k (2), k*16+col (2), and the multiply and add (2), 6 in total. So 2:6 = 1:3.
- id: count-only-proportional
  kernel: plain
  q1: unclear
  q2: right
  text: |
    1. It grows linearly with the width of the matrix.
    2. 32 loads and 32 flops per thread, 1:1.
- id: matrix-size-macro
  kernel: plain
  q1: right
  q2: right
  text: |
    1) MATRIX_SIZE times
    2) 2*MATRIX_SIZE reads : 2*MATRIX_SIZE operations
- id: every-thread-reads-everything
  kernel: plain
  q1: wrong
  q2: right
  text: |
    **Question 1:** Every thread needs the inputs and we launch 16x16 of them, so each element is loaded 256 times.

    **Question 2:** 1 load : 1 flop
- id: single-load-then-own-element
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    Each thread is in charge of its own element, so nothing is loaded more than once.

    For the ratio, a thread has 2 loads and 16 multiplies, which gives 1/8.
- id: underlined-headings-store-excluded
  kernel: plain
  q1: right
  q2: right
  text: |
    Part 1
    ------
    Number of loads of any single element = 16

    Part 2
    ------
    There are 33 global accesses, but one of them is the store, which we are told to leave out. That leaves 32 accesses against 32 operations, i.e. 1:1.
- id: first-load-plus-fifteen-repeats
  kernel: plain
  q1: right
  q2: right
  text: |
    - Loads per element: one necessary load plus 15 redundant ones, 16 altogether.
    - Access/compute ratio: 2/2 = 1
- id: copy-plus-kernel-seventeen
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    Q1: 17 times in total (the cudaMemcpy, then 16 threads)
    Q2: 2 reads + 1 write for each 2 flops, so 1.5
- id: rectangular-general-case
  kernel: plain
  q1: right
  q2: right
  text: |
    i) An element of M is loaded N.width times and an element of N is loaded M.height times. Both are 16 here.
    ii) 2*M.width loads over 2*M.width operations, which cancels to 1.
- id: shared-store-counted
  kernel: shared
  q1: right
  q2: wrong
  text: |
    Q1 - exactly 1
    Q2 - global traffic is 2 reads and 1 write, compute is 32, so 3/32
- id: shared-answers-from-lecture-slides
  kernel: shared
  q1: unclear
  q2: unclear
  text: |
    1. As shown in lecture, each input element is loaded WIDTH times.
    2. One memory access per floating point operation.
- id: shared-percent
  kernel: shared
  q1: right
  q2: right
  text: |
    Answer to 1: only once
    Answer to 2: 2 loads against 32 ops, so loads are 6.25% of the operations
- id: symbolic-width-minus-one
  kernel: plain
  q1: wrong
  q2: right
  text: |
    a) width - 1 times
    b) 2*width / (width + width) = 1
- id: shared-ratio-both-ways
  kernel: shared
  q1: right
  q2: unclear
  text: |
    1. Each is loaded one time.
    2. 1:16, or 34:32 if the shared reads count. Wasn't sure so I put both.
- id: shared-count-sixteen-inner-loop
  kernel: shared
  q1: unclear
  q2: right
  text: |
    Q1: The inner loop uses each element 16 times, so 16 loads.
    Q2: global loads 2, flops 32, ratio 0.0625
- id: ratio-one-from-sixteen-and-sixteen
  kernel: plain
  q1: right
  q2: unclear
  text: |
    1. Each element is loaded 16 times.
    2. A thread loads the 16 values in its row of M and does 16 multiplies, nothing else. 16/16 = 1.
- id: store-included-as-decimal
  kernel: plain
  q1: right
  q2: wrong
  text: |
    Ans 1. Sixteen times.
    Ans 2. (2*16 + 1) / (2*16) = 1.03125 accesses per flop, where the +1 is writing P.
- id: shared-twice-for-two-matrices
  kernel: shared
  q1: wrong
  q2: right
  text: |
    1) Two times, because there are two load statements in my kernel.
    2) 2 loads : 32 operations
- id: readme-with-build-notes
  kernel: plain
  q1: right
  q2: right
  text: |
    README
    Build: make (tested on CUDA 11.8, GTX 1080)
    Files changed: matrixmul.cu, matrixmul_kernel.cu
    All 4 argument modes print Test PASSED.

    Answers
    1. Each input element is loaded 16 times.
    2. One global load per floating-point operation.

    Time spent: about 3 hours
- id: one-sentence-for-both
  kernel: plain
  q1: right
  q2: right
  text: |
    In my kernel every entry of the two inputs ends up being read sixteen times, and each thread has a one-to-one ratio of global reads to floating point operations.
- id: shared-non-native-short
  kernel: shared
  q1: right
  q2: right
  text: |
    1) 1 time only, thanks to the shared memory.
    2) Every thread make 2 access in global and 32 operation, ratio is 0,0625.
- id: ran-out-of-time-on-second
  kernel: plain
  q1: right
  q2: missing
  text: |
    1. Once for every output element it contributes to, and there are 16 of those.
    2. Ran out of time for this one, sorry.
- id: separate-lines-for-m-and-n
  kernel: plain
  q1: right
  q2: right
  text: |
    Question 1
      M: 16 times per element
      N: 16 times per element
    Question 2
      reads = 32
      flops = 32
      reads/flops = 1.0
- id: shared-flops-per-load-labelled
  kernel: shared
  q1: right
  q2: right
  text: |
    1) a single time
    2) 16 floating point operations for each global memory access
- id: count-sixteen-for-m-once-for-n
  kernel: plain
  q1: unclear
  q2: right
  text: |
    1) Elements of M are loaded 16 times. Elements of N are loaded just once because those reads are coalesced.
    2) The loop body has 2 loads and 2 floating point operations, ratio 1.
- id: informal-lowercase-hedge-words
  kernel: plain
  q1: right
  q2: right
  text: |
    ok so for #1 i think its 16 bc a whole row of threads all want the same number from M (and a column for N)
    for #2 its 2 reads and 2 math ops each time around the loop so 1 to 1
- id: ratio-in-attached-photo
  kernel: plain
  q1: right
  q2: unclear
  text: |
    1. 16 times each.
    2. I worked this out by hand, see the photo q2_work.jpg in the archive.
- id: ratio-counts-right-division-wrong
  kernel: plain
  q1: right
  q2: unclear
  text: |
    1) 16 times
    2) Loads: 32. Operations: 16 multiplies + 16 adds = 32. So the ratio is 1/2.
- id: first-left-blank
  kernel: plain
  q1: missing
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?

    2. What is the memory-access to floating-point computation ratio in each thread?
    32 loads for 32 operations (1:1)
- id: words-twice-as-much-math
  kernel: plain
  q1: right
  q2: wrong
  text: |
    First question: each is loaded 16 times.
    Second question: the thread does twice as many floating point operations as memory accesses.
- id: partner-disagrees-on-both
  kernel: plain
  q1: unclear
  q2: unclear
  text: |
    1. I got 16 and my lab partner got 256 and we couldn't convince each other, so it's one of those.
    2. Same problem, either 1:1 or 2:1.
- id: total-loads-given-as-count
  kernel: plain
  q1: wrong
  q2: right
  text: |
    Q1. 16 * 16 * 32 = 8192 times
    Q2. Each thread: 32 accesses and 32 computations. The ratio is 1.
- id: plain-mentions-what-tiling-would-do
  kernel: plain
  q1: right
  q2: right
  text: |
    1) 16 times. If I had used shared memory this would drop to 1, but the handout says that's the next MP.
    2) 1:1 as written (tiling could get it to 1:16).
- id: shared-markdown-bytes
  kernel: shared
  q1: right
  q2: right
  text: |
    ### How often is an element loaded?
    **Once.** 512 loads cover the 512 input elements.

    ### Memory / compute
    8 bytes for 32 flops, or **1 byte per 4 flops**.
- id: doubles-assumed-eight-bytes
  kernel: plain
  q1: right
  q2: wrong
  text: |
    (1) 16
    (2) Each number is 8 bytes, so 256 bytes for 32 operations = 8 bytes per operation.
- id: count-sixteen-per-thread
  kernel: plain
  q1: unclear
  q2: right
  text: |
    1. Each thread loads each element 16 times.
    2. 32 accesses : 32 operations
- id: first-add-not-needed-32-31
  kernel: plain
  q1: right
  q2: right
  text: |
    1. Sixteen.
    2. Summing 16 products only takes 15 additions, so I have 32 loads for 16 + 15 = 31 operations. 32:31, a little over 1.
- id: shared-quoted-code
  kernel: shared
  q1: right
  q2: right
  text: |2
        Ms[ty][tx] = M.elements[ty * 16 + tx];
        Ns[ty][tx] = N.elements[ty * 16 + tx];
        __syncthreads();

    These are the only global reads in the kernel.
    1. Each element is loaded once, by the thread with the same coordinates.
    2. Two loads to thirty-two flops.
- id: dot-product-as-one-operation
  kernel: plain
  q1: right
  q2: wrong
  text: |
    How many times is each element of the input matrices loaded?
    Every element gets loaded by 16 threads.

    What is the memory-access to floating-point computation ratio in each thread?
    A thread makes 32 memory accesses to calculate 1 value, so it is 32:1.
- id: as-many-as-columns-in-words
  kernel: plain
  q1: right
  q2: right
  text: |
    1. As many times as the matrix is wide.
    2. A thread does exactly as many global loads as floating point operations.
- id: only-m-loads-counted
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1. 16 times, for both M and N.
    2. The thread walks along its row (16 loads) and does a multiply and an add for each, 32 operations. Ratio = 1:2.
- id: cgma-term
  kernel: plain
  q1: right
  q2: right
  text: |
    1. 16 times (no reuse between threads in this version)
    2. The CGMA ratio from chapter 5 is 1.0 here: one floating point op per global memory access.
- id: count-working-disagrees-with-result
  kernel: plain
  q1: unclear
  q2: right
  text: |
    #1 8192 total loads / 512 elements = 32 loads per element
    #2 per thread 32 loads / 32 flops = 1
- id: ratio-two-values-depending-on-mad
  kernel: plain
  q1: right
  q2: unclear
  text: |
    Q1: 16 times
    Q2: It's 1:1 on a card without a MAD unit and 2:1 on a card with one. I don't know which the lab machines have.
- id: non-native-french-spacing
  kernel: plain
  q1: right
  q2: right
  text: |
    Question 1 : Each coefficient of the matrices is charged 16 times from the global memory.
    Question 2 : We have 2 lectures of memory for 2 operations (one product, one sum), so the rapport is equal to 1.
- id: follows-one-element
  kernel: plain
  q1: right
  q2: right
  text: |
    Q1: Take M[3][7] as an example. It gets read by the threads for P[3][0], P[3][1], ... P[3][15], which is 16 reads. Nothing is special about that element.
    Q2: Every trip through the loop reads two floats and does a multiply and an add, so it's an even 1 : 1.
- id: word-bullets-and-dashes
  kernel: plain
  q1: right
  q2: right
  text: |
    •	Question 1 — Each element’s loaded 16 times (that’s the block’s width).
    •	Question 2 — 32 loads versus 32 FLOPs; the ratio’s unity.
- id: shared-prose-with-barrier
  kernel: shared
  q1: right
  q2: right
  text: |
    1. Each thread copies one element of M and one of N into __shared__ arrays before the __syncthreads(), so every element leaves global memory exactly once.
    2. After that it's all on chip: 2 global loads for 32 operations, which is 1:16.
- id: quoted-questions-with-angle-brackets
  kernel: plain
  q1: right
  q2: right
  text: |
    > 1. How many times is each element of the input matrices loaded during the execution of the kernel?

    It's loaded by 16 different threads, so 16.

    > 2. What is the memory-access to floating-point computation ratio in each thread?

    (16 + 16) / (16 + 16) = 1
- id: element-total-in-both-answers
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. 512
    2. 512 loads : 8192 operations = 1:16
- id: eight-bytes-two-flops
  kernel: plain
  q1: right
  q2: right
  text: |
    [1] 16 times
    [2] Per iteration 8 bytes come in and 2 flops get done, so 4 bytes/flop.
- id: shared-width-over-tile
  kernel: shared
  q1: right
  q2: right
  text: |
    (1) WIDTH / TILE_WIDTH = 16/16 = 1 load per element.
    (2) 2 : 2*TILE_WIDTH, that is 1 : 16.
- id: answers-inside-c-comment
  kernel: plain
  q1: right
  q2: right
  text: |
    /*
     * answers.txt
     *
     * 1) each input element -> 16 global loads
     * 2) 32 global loads / 32 fp ops -> 1
     */
- id: bare-two-lines
  kernel: plain
  q1: right
  q2: right
  text: |
    16
    1:1
- id: count-two-readings-of-loaded
  kernel: plain
  q1: unclear
  q2: right
  text: |
    Q1: If "loaded" means transferred to the device, 1. If it means read by a thread, 16. Take whichever you meant.
    Q2: 1:1
- id: typos-but-right
  kernel: plain
  q1: right
  q2: right
  text: |
    1. each elemnt is laoded 16 tims, onse for evry colum of the other matirx
    2. 32 memmory acesses and 32 opperations so the ration is 1
- id: once-per-warp-eight
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1) The block has 256 threads, which is 8 warps, and each warp loads the matrices for itself. Each element is loaded 8 times.
    2) two loads / two flops
