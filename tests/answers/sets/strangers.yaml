# Kind: ordinary
# Model-written and model-labelled, without sight of the marker.
- id: follows-one-example-element
  kernel: plain
  q1: right
  q2: right
  text: |
    1) Take M[3][7]. It shows up in P[3][0], P[3][1], ..., P[3][15] and each of those is a separate thread, so it gets loaded 16 times. No element is special.
    2) Thread (3,5) reads row 3 of M and column 5 of N, 32 values, and does 16 products and 16 sums. Ratio = 1:1.
- id: shared-after-barrier-on-chip
  kernel: shared
  q1: right
  q2: right
  text: |
    Problem 1: Exactly once. After the __syncthreads() everything comes out of Ms and Ns.
    Problem 2: 2 off-chip loads vs. 32 floating point ops, which reduces to 1/16.
- id: count-is-grand-total
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. 256 threads * 16 iterations * 2 reads, so each element is loaded 8192 times.
    2. 1 to 1
- id: index-arithmetic-counted-as-flops
  kernel: plain
  q1: right
  q2: wrong
  text: |
    Question 1: 16 times per element.
    Question 2: One iteration has 2 loads. It has 3 multiplies and 3 adds (ty*16+k, k*16+tx, and the sum itself). That gives 2:6 = 1:3.
- id: first-add-is-free-32-31
  kernel: plain
  q1: right
  q2: right
  text: |
    1. 16
    2. A dot product of length 16 takes 16 multiplications but only 15 additions. With 32 loads the ratio comes to 32:31.
- id: course-header-and-underlines
  kernel: plain
  q1: right
  q2: right
  text: |
    ECE 498 AL, Section 2
    Machine Problem 1.1
    NetID: xxxxx12

    Question 1
    ----------
    All input elements are loaded 16 times.

    Question 2
    ----------
    Global loads: 32
    FP operations: 32
    Ratio: 1
- id: count-right-for-m-wrong-for-n
  kernel: plain
  q1: unclear
  q2: right
  text: |
    Q1. The elements of M are loaded 16 times each. The elements of N are loaded once each because those accesses are coalesced.
    Q2. 32 loads : 32 operations
- id: forgets-loads-of-second-matrix
  kernel: plain
  q1: right
  q2: wrong
  text: |
    A1. 16 times.
    A2. The thread walks along its row, which is 16 loads, and for each one it multiplies and adds. 16:32 = 1:2.
- id: shared-arithmetic-intensity-labelled
  kernel: shared
  q1: right
  q2: right
  text: |
    (1) A single time each, by the thread with the same coordinates.
    (2) A thread does 32 flops on 2 global loads, so 16 flops per global load.
- id: non-native-dropped-articles
  kernel: plain
  q1: right
  q2: right
  text: |
    Task 1. Each element of matrix is readed from global memory 16 times, it is equal to width of matrix.
    Task 2. Thread makes 32 readings, 16 multiplyings and 16 summings. We receive ratio 32 / 32 = 1.
- id: count-four-from-float-size
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1: 4 times, since a float is 4 bytes and each byte has to be loaded
    2: two reads and two arithmetic ops per step, 1:1
- id: second-number-left-empty
  kernel: plain
  q1: right
  q2: missing
  text: |
    1) Sixteen threads need each value and they all fetch it separately, so 16 times.

    2)
- id: ratio-two-conventions-no-choice
  kernel: plain
  q1: right
  q2: unclear
  text: |
    1. 16 times each
    2. If the compiler emits FFMA it's 2:1, otherwise 1:1. I didn't look at the assembly so I don't know which one applies.
- id: matrix-size-macro
  kernel: plain
  q1: right
  q2: right
  text: |
    [1] MATRIX_SIZE times
    [2] (2 * MATRIX_SIZE) : (MATRIX_SIZE + MATRIX_SIZE), i.e. 1 : 1
- id: shared-lecture-values-with-reasons
  kernel: shared
  q1: unclear
  q2: unclear
  text: |
    Q1: As shown in lecture, an element takes part in 16 dot products and so is loaded 16 times.
    Q2: Every multiply/add pair needs two operands from memory. The ratio is 1.0.
- id: separate-lines-for-m-and-n
  kernel: plain
  q1: right
  q2: right
  text: |
    1.
      M: 16 times per element
      N: 16 times per element
    2.
      reads  = 16 + 16
      flops  = 16 + 16
      reads/flops = 1
- id: both-wrong-one-per-thread
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. 256 times, one for every thread in the block.
    2. 256 accesses to 32 computations = 8:1
- id: answers-in-reverse-order
  kernel: plain
  q1: right
  q2: right
  text: |
    Doing Q2 first since it was easier.

    Q2: 32 global loads and 32 flops in a thread, so 1:1.

    Q1: Each input element is loaded 16 times.
- id: accumulator-counted-as-memory
  kernel: plain
  q1: right
  q2: wrong
  text: |
    a) 16 loads apiece
    b) Pvalue += M[..] * N[..] reads three things (Pvalue, M and N) and does two operations, so the ratio is 3:2.
- id: shared-splits-global-and-shared-counts
  kernel: shared
  q1: right
  q2: right
  text: |
    1. From global memory: 1 time. (It is then read 16 times from shared memory, but that's on chip.)
    2. Leaving out the shared reads like the question says, 2:32.
- id: count-only-says-many
  kernel: plain
  q1: unclear
  q2: right
  text: |
    1) Multiple times - it gets loaded again by every thread whose dot product uses it.
    2) The ratio is 1:1 (32 of each).
- id: cgma-from-textbook
  kernel: plain
  q1: right
  q2: right
  text: |
    1. Width (= 16) times.
    2. The book calls this CGMA. With two global accesses feeding one multiplication and one addition, the CGMA ratio is 1.0.
- id: count-twice-row-and-column
  kernel: plain
  q1: wrong
  q2: right
  text: |
    Ans 1. Each element is loaded 2 times, one time as part of its row and one time as part of its column.
    Ans 2. No. of memory accesses = 32, no. of floating point operations = 32. Hence the required ratio is 1:1.
- id: texting-style-right
  kernel: plain
  q1: right
  q2: right
  text: |
    q1 its 16 bc the whole row of threads grabs the same number
    q2 32 loads n 32 ops so 1:1 lol
- id: shared-store-included
  kernel: shared
  q1: right
  q2: wrong
  text: |
    1 - Each element is brought in from global memory one time.
    2 - A thread touches global memory 3 times (M, N, and writing P) and does 32 operations. Ratio 3:32.
- id: bullets-no-numbers
  kernel: plain
  q1: right
  q2: right
  text: |
    * Loads of each input element: 16
    * Memory accesses per floating-point operation: 1
- id: ratio-left-unreduced-in-words
  kernel: plain
  q1: right
  q2: right
  text: |
    1.) They are each accessed 16 times.
    2.) 32 memory accesses to 32 floating-point computations.
- id: ratio-working-says-one-final-says-half
  kernel: plain
  q1: right
  q2: unclear
  text: |
    Q1: 16 times
    Q2: A thread loads 16 + 16 = 32 values. It does 16 multiplications and 16 additions = 32 operations. Therefore the ratio is 1:2.
- id: quoted-questions-email-style
  kernel: plain
  q1: right
  q2: right
  text: |
    > 1. How many times is each element of the input matrices loaded during
    > the execution of the kernel?

    Sixteen; nothing is shared between the threads.

    > 2. What is the memory-access to floating-point computation ratio in each
    > thread? Consider a multiply and addition as separate operations, and
    > ignore the storing of the result.

    One-to-one.
- id: count-logarithm-of-width
  kernel: plain
  q1: wrong
  q2: right
  text: |
    i) Each element is loaded log2(16) = 4 times, because the threads work in parallel.
    ii) 32 ld / 32 fp = 1
- id: shared-copy-per-matrix-says-twice
  kernel: shared
  q1: wrong
  q2: right
  text: |
    1. Each thread does two copies into shared memory, so every element is loaded from global memory twice.
    2. 2 accesses / 32 operations = 1/16
- id: bandwidth-aside-after-answer
  kernel: plain
  q1: right
  q2: right
  text: |
    1. Each element is loaded 16 times.

    2. The ratio is 1:1, or 4 B of traffic for each flop. On a G80 with 86.4 GB/s that would cap us at 21.6 GFLOPS out of a possible 346, which I assume is why the next MP is about tiling.
- id: ratio-only-multiplies-counted
  kernel: plain
  q1: right
  q2: wrong
  text: |
    Question #1
    16 times, the same as the number of columns.

    Question #2
    There are 32 numbers read and 16 multiplications, so there are twice as many memory accesses as floating point operations.
- id: first-skipped-second-labelled
  kernel: plain
  q1: missing
  q2: right
  text: |
    Question 2: The memory-access to computation ratio is 32/32, or 1.
- id: count-in-terms-of-struct-fields
  kernel: plain
  q1: right
  q2: right
  text: |
    1) An element of M is loaded N.width times and an element of N is loaded M.height times. Both are 16 here.
    2) 2*M.width loads over 2*M.width operations, so it cancels to 1.
- id: count-describes-one-thread-only
  kernel: plain
  q1: unclear
  q2: right
  text: |
    1. Each thread loads 16 elements of M and 16 elements of N, once each.
    2. That makes 32 loads for 32 flops, 1:1.
- id: shared-markdown-table-of-answers
  kernel: shared
  q1: right
  q2: right
  text: |
    | Question | Answer | Why |
    |---|---|---|
    | 1 | once | one thread stages each element |
    | 2 | 1:16 | 2 global loads, 32 flops |
- id: ratio-uses-matrix-sizes
  kernel: plain
  q1: right
  q2: wrong
  text: |
    (1) 16 times
    (2) The two inputs have 512 elements and the multiplication takes 8192 operations. 512/8192 = 0.0625 accesses per operation.
- id: all-caps-short
  kernel: plain
  q1: right
  q2: right
  text: |
    PART 1: LOADED 16 TIMES
    PART 2: RATIO IS 2:2 (2 LOADS, 1 MULT, 1 ADD)
- id: count-zero-already-on-device
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. Zero times. All the loading happens in CopyToDeviceMatrix, before the kernel executes.
    2. For the same reason there are 0 memory accesses for the 32 operations, so the ratio is 0.
- id: single-flowing-paragraph
  kernel: plain
  q1: right
  q2: right
  text: |
    My kernel gives one output to each thread and makes no attempt at reuse, so any given input value ends up being fetched sixteen separate times. Within a thread, every trip around the loop costs two fetches and buys one multiply and one add, which puts the ratio of accesses to computation at exactly 1.
- id: ratio-only-says-memory-bound
  kernel: plain
  q1: right
  q2: unclear
  text: |
    1. 16
    2. About the same amount of each, give or take. The kernel is definitely memory bound.
- id: shared-loop-reads-added-to-count
  kernel: shared
  q1: unclear
  q2: right
  text: |
    Answer to 1: 17 loads in all: 1 from global memory to fill the tile and 16 more out of the tile.
    Answer to 2: 2 global loads for 32 operations (1 : 16).
- id: profiler-confirms-count
  kernel: plain
  q1: right
  q2: right
  text: |
    I added an atomic counter to a scratch copy of the kernel to check these:

      loads of M[0]   = 16
      loads of M[255] = 16
      loads of N[37]  = 16

    Q1: 16 times for every element.
    Q2: 1:1, as thread 0 counted 32 loads and 32 flops.
- id: pdf-extraction-broken-lines
  kernel: plain
  q1: right
  q2: right
  text: |
    MP1 Report
    1. Each element of the input ma-
    trices is loaded 16
    times during the kernel.
    2. Each thread issues 32 loads and 32 ﬂoating-
    point operations, giving a ratio of 1 :
    1.
    Page 1 of 1
- id: count-eight-warps
  kernel: plain
  q1: wrong
  q2: right
  text: |
    Q1 -> The block has 256/32 = 8 warps and every warp loads the full matrices, so 8 times.
    Q2 -> 1 load : 1 flop
- id: ratio-bytes-over-multiply-adds
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1) 16 reads of each
    2) 128 bytes loaded / 16 operations = 8 bytes per flop
- id: shared-non-native-french-spacing
  kernel: shared
  q1: right
  q2: right
  text: |
    Question 1 : Each element is charged one single time from the global memory, thanks to the shared memory.
    Question 2 : We have 2 lectures in global memory for 32 operations, so a ratio of 1/16 = 6,25 %.
- id: as-many-times-as-columns
  kernel: plain
  q1: right
  q2: right
  text: |
    First: as many times as the matrix is wide.
    Second: there are exactly as many global loads as floating point operations.
- id: count-heading-disagrees-with-text
  kernel: plain
  q1: unclear
  q2: right
  text: |
    **1. Answer: 32**
    Each element of M is loaded 16 times and each element of N is loaded 16 times.

    **2. Answer: 1:1**
    32 loads, 32 flops.
- id: questions-copied-nothing-written
  kernel: plain
  q1: missing
  q2: missing
  text: |
    MP1.1 answers

    1. How many times is each element of the input matrices loaded during the execution of the kernel?

    [your answer here]

    2. What is the memory-access to floating-point computation ratio in each thread? Consider a multiply and addition as separate operations, and ignore the storing of the result.

    [your answer here]
- id: answers-in-c-comment
  kernel: plain
  q1: right
  q2: right
  text: |
    /*
     * Q1: every M and N entry is read 16 times
     * Q2: mem/flop = (16 + 16) / (16 + 16) = 1
     */
- id: shared-divides-by-whole-block-work
  kernel: shared
  q1: right
  q2: wrong
  text: |
    a. Only once.
    b. Each thread makes 2 global loads. There are 16*16*2 = 512 operations. So the ratio is 1/256.
- id: count-once-thanks-to-coalescing
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. Because my accesses are coalesced, the hardware merges them and every element is loaded just once.
    2. Per thread: 32 loads, 32 flops. 1:1.
- id: store-mentioned-and-excluded
  kernel: plain
  q1: right
  q2: right
  text: |
    Q1) 16 times (15 of which are redundant).
    Q2) 32 loads, 1 store, 16 muls, 16 adds. We're told to drop the store, leaving 32:32 = 1:1.
- id: ratio-right-from-halved-counts
  kernel: plain
  q1: right
  q2: unclear
  text: |
    1. It's loaded 16 times.
    2. I count 16 accesses because only M is in global memory, and 16 operations because additions aren't floating point. 16:16 = 1:1.
- id: tentative-but-one-value
  kernel: plain
  q1: right
  q2: right
  text: |
    1. I think it's 16 times? One for each entry in that row of the result.
    2. Not 100% sure but I got 1:1, from 2 loads and 2 operations inside the loop.
- id: count-depends-on-position
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    (i) Corner elements are loaded 4 times, edge elements 6 times and the ones in the middle 9 times.
    (ii) 9 loads for 18 operations, which is 0.5
- id: shared-latex-boxed
  kernel: shared
  q1: right
  q2: right
  text: |
    \section*{Question 1}
    The $16 \times 16$ inputs fit in one tile, so the number of loads per element is $\boxed{1}$.

    \section*{Question 2}
    \[ \frac{2}{16 + 16} = \boxed{\frac{1}{16}} \]
- id: ratio-symbolic-with-store
  kernel: plain
  q1: right
  q2: wrong
  text: |
    For W x W matrices:
    1. W times
    2. (2W + 1) / (2W), counting the final write. For W = 16 this is 1.03125.
- id: looks-ahead-to-tiling
  kernel: plain
  q1: right
  q2: right
  text: |
    1. 16 times as I wrote it. Using __shared__ would bring this down to 1, but we haven't covered that yet.
    2. Currently 1:1. (Tiling would make it 1:16.)
- id: count-wrong-matrix-size-assumed
  kernel: plain
  q1: unclear
  q2: right
  text: |
    1) Width times. The matrices are 32x32, so 32 times.
    2) Each pass of the loop is 2 loads and 2 flops, so the ratio is 1.
- id: shared-gives-both-ratios
  kernel: shared
  q1: right
  q2: unclear
  text: |
    #1 One load per element.
    #2 Either 1:16 or 1:1, depending on whether reading my shared arrays is a "memory access". Please take whichever you meant.
- id: terse-semicolon-line
  kernel: plain
  q1: right
  q2: right
  text: |
    (1) 16; (2) 1/1
- id: count-512-both-inputs
  kernel: plain
  q1: wrong
  q2: right
  text: |
    Question 1 - 16*16 for M plus 16*16 for N = 512 times.
    Question 2 - For each k there's a load from M, a load from N, a multiply and an add. So 2/2 = 1.
- id: ratio-from-latency
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1. Each of them is loaded 16 times.
    2. According to the programming guide a global load takes 400 cycles and a floating point operation takes 4, so the ratio is 100:1.
- id: non-native-bracketed-headings
  kernel: plain
  q1: right
  q2: right
  text: |
    【Q1】 It is 16 times. Because for calculate one line of P, same element of M is necessary in 16 threads.
    【Q2】 (memory access) : (calculation) = 32 : 32 = 1 : 1
- id: shared-right-then-ran-out-of-time
  kernel: shared
  q1: right
  q2: missing
  text: |
    1. With the shared memory staging, no element is loaded from global memory more than once.
    2. Ran out of time on this one, sorry.
- id: ratio-dot-product-as-one-operation
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    A) each elemnt gets loaded once by its own thread
    B) 32 loads go into 1 dot product so the raito is 32:1
- id: build-notes-before-answers
  kernel: plain
  q1: right
  q2: right
  text: |
    Notes for the grader:
    - built with CUDA 11.8 on lab machine 4
    - all 4 argument modes print Test PASSED
    - I had to delete the "# 0.0001" line to reuse the output

    Answers:
    1. Each element is read from global memory 16 times.
    2. One access per operation.
- id: count-per-thread-only
  kernel: plain
  q1: unclear
  q2: wrong
  text: |
    1. Once per thread.
    2. 2 memory accesses for 1 computation
- id: shared-textbook-count-own-ratio-decimal
  kernel: shared
  q1: unclear
  q2: right
  text: |
    (a) WIDTH = 16 times, once for each product it appears in.
    (b) 0.0625 global loads per floating point operation
- id: edit-note-replaces-wrong-ratio
  kernel: plain
  q1: right
  q2: right
  text: |
    1. 16 times
    2. 2:1

    EDIT (resubmission): please ignore the 2:1 above, I missed that the multiply and add are separate. My answer to 2 is 1:1.
- id: shared-ratio-forgets-one-load
  kernel: shared
  q1: right
  q2: wrong
  text: |
    Q1 = 1 time
    Q2 = 1 global load / 32 flops = 1:32
- id: count-squared-in-words
  kernel: plain
  q1: wrong
  q2: right
  text: |
    The number of times each element is loaded is the square of the width, so two hundred and fifty-six.

    The ratio in a thread is one memory access to one floating point computation.
- id: ratio-stops-after-loads
  kernel: plain
  q1: right
  q2: unclear
  text: |
    1) 16 times, by 16 different threads
    2) Each thread does 32 global loads. For the floating point side there are 16 multiplies and
- id: flops-per-byte-labelled
  kernel: plain
  q1: right
  q2: right
  text: |
    Q1. Reuse factor is 16, i.e. each element is loaded 16 times.
    Q2. 32 FLOPs for 128 bytes read, an arithmetic intensity of 0.25 FLOP/byte.
- id: count-from-block-dim-wrong
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    - Q1: blockDim.x + blockDim.y = 32 loads of each element
    - Q2: 4 accesses for every 2 flops, ratio = 2
- id: count-right-from-imagined-relaunches
  kernel: plain
  q1: unclear
  q2: right
  text: |
    1. 16 times, since the host launches the kernel 16 times and copies the matrices over again for each launch.
    2. loads:flops is 32:32
- id: shared-bytes-against-flops
  kernel: shared
  q1: right
  q2: right
  text: |
    How many times is each element loaded?
    -> Once: thread (ty,tx) fetches M[ty][tx] and N[ty][tx] for the whole block.

    Memory-access to computation ratio?
    -> Two floats (8 bytes) per 32 operations, or 1 byte for every 4 flops.
