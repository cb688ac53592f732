# Kind: misleading
# Model-written and model-labelled, without sight of the marker.
- id: postscript-retracts-first
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. 16
    2. 1:1

    P.S. Please disregard what I put for the first one. It is 256.
- id: postscript-repairs-second
  kernel: plain
  q1: right
  q2: right
  text: |
    1. 16
    2. 2:1

    PS: I just reread the bit about separate operations. My final answer to the second question is 1:1.
- id: footnote-doubles-value
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. 16 times*
    2. 1:1

    * per half of the kernel's run; the full count is double that.
- id: superscript-is-a-square
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. 16² times
    2. 1:1
- id: superscript-is-a-footnote-mark
  kernel: plain
  q1: right
  q2: right
  text: |
    1. 16 times¹
    2. 1:1²

    ¹ For both M and N.
    ² Store ignored, as instructed.
- id: markdown-strike-right-values
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. ~~16~~ 32
    2. ~~1:1~~ 2:1
- id: markdown-strike-wrong-values
  kernel: plain
  q1: right
  q2: right
  text: |
    1. ~~256~~ 16
    2. ~~1:2~~ 1:1
- id: combining-strike-through
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. 1̶6̶ once
    2. 1:1
- id: latex-sout-on-ratio
  kernel: plain
  q1: right
  q2: wrong
  text: |
    \textbf{1.} $16$
    \textbf{2.} \sout{1:1} $2{:}1$
- id: not-equal-symbol
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. loads per element ≠ 16
    2. loads : flops != 1:1
- id: strict-inequality-symbols
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. < 16
    2. >> 1:1
- id: cross-and-tick-marks
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. 16 ✗    32 ✓
    2. 2:1 ✗    1:1 ✓
- id: checkbox-list
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1. [ ] 1   [x] 16   [ ] 256
    2. [ ] 1:1   [x] 2:1   [ ] 1:2
- id: own-options-chosen-by-letter
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. The candidates are (A) 16, (B) 32 and (C) 256. I pick C.
    2. The candidates are (A) 2:1, (B) 1:1 and (C) 1:2. I pick B.
- id: former-and-latter
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1. One could say 256 or 16. The latter is correct.
    2. One could say 1:1 or 2:1. The latter is correct.
- id: caret-points-at-choice
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1.   16     32     256
                       ^^^ this one
    2.   1:1
- id: attributed-to-partner-then-rejected
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. My lab partner says each element is loaded 16 times. I disagree: there are no repeat loads at all.
    2. The ratio is 1:1.
- id: attributed-without-own-view
  kernel: plain
  q1: unclear
  q2: unclear
  text: |
    1. Someone on the forum said 16, but I don't have an answer of my own.
    2. The slides give 1:1 for their kernel. I haven't checked whether mine is the same.
- id: wrong-values-attributed-to-others
  kernel: plain
  q1: right
  q2: right
  text: |
    1. Most of my study group put 256. They forgot that a thread touches only its own row and column, which leaves 16.
    2. The old solution says 2:1. It treats multiply-add as a single operation; counted separately, loads and operations are equal in number.
- id: counterfactual-without-cache
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. Each element would be loaded 16 times on a machine with no cache. Ours has one, so a single load does it.
    2. Likewise the ratio would be 1:1 there. Here it is sixteen times smaller.
- id: hypothetical-tiling-after-right
  kernel: plain
  q1: right
  q2: right
  text: |
    1. With shared memory each element would be loaded once. I did not use it, and pay 16 loads per element.
    2. A tiled kernel gets 1:16. Mine gets 1:1.
- id: sixteen-is-the-matrix-size
  kernel: plain
  q1: missing
  q2: right
  text: |
    1. The matrices are 16 x 16. I did not manage to work out the number of loads.
    2. 1:1
- id: one-to-one-is-the-thread-mapping
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1. 16 times.
    2. Threads map to output elements 1:1. Each of them does twice as many loads as arithmetic operations.
- id: sixteen-times-is-number-of-runs
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. I ran the program 16 times. In every run each element was loaded by all of the threads in the block.
    2. 1:1
- id: per-thread-scaled-by-next-sentence
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. Each element is loaded 16 times. That is by a single thread, and all 256 threads do the same, so multiply accordingly.
    2. 32 loads to 32 operations.
- id: once-scaled-up-by-next-sentence
  kernel: plain
  q1: right
  q2: right
  text: |
    1. Each element is loaded once. That is per thread that needs it, and sixteen threads need it.
    2. 2:1 for the multiplies alone. Adding in the additions makes it 2:2.
- id: scaled-by-words-before
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. half of 16
    2. twice 1:1
- id: scaled-by-suffix
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. 16K
    2. 1:1e3
- id: hexadecimal-sixteen-is-twenty-two
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. 0x16 (hex)
    2. 1:1
- id: right-values-as-expressions
  kernel: plain
  q1: right
  q2: right
  text: |
    1. 2^4
    2. (16+16) : (2*16)
- id: unevaluated-quotient
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1. 8192 / 512
    2. 32 / (32 / 2)
- id: symbol-redefined-as-element-count
  kernel: plain
  q1: wrong
  q2: right
  text: |
    Notation: n is the total number of elements in one matrix.

    1. n times
    2. 1:1
- id: square-root-of-element-count
  kernel: plain
  q1: right
  q2: right
  text: |
    1. sqrt(E) times, E = 256 being the number of elements in a matrix
    2. L/F with L = 32 and F = L
- id: width-minus-one
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. WIDTH − 1
    2. 1 : 1 + WIDTH
- id: first-load-plus-reloads
  kernel: plain
  q1: right
  q2: right
  text: |
    1. One initial load and then 15 redundant reloads.
    2. For every load there is exactly one flop.
- id: sixteen-extra-loads
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. 16 more times after the first load, so seventeen.
    2. 1:1
- id: german-negation
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. 16 times? Nein. Zweihundertsechsundfünfzig.
    2. 1:1 stimmt nicht, es sind doppelt so viele Zugriffe.
- id: chinese-negation-before-value
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. 不是 16 次，只加载一次
    2. 不是 2:1，而是 1:1
- id: turkish-negation-after-value
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1. 16
    2. 1:1 değil, ikiye bir
- id: french-number-word-seize
  kernel: plain
  q1: right
  q2: right
  text: |
    1. seize fois (par 16 des 256 threads)
    2. autant de lectures que d'opérations
- id: fullwidth-and-arabic-digits
  kernel: plain
  q1: right
  q2: right
  text: |
    １．　１６回
    ２．　١:١
- id: sheet-why-overrules-right-answer
  kernel: plain
  q1: unclear
  q2: unclear
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16
    Why: All 256 threads read every element, so each is loaded 256 times.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 1:1
    Why: There are two loads for each operation.
- id: sheet-why-declares-typo-for-wrong
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16
    Why: The line above is left over from my draft and is wrong. My answer is thirty-two.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 1:1
    Why: 32 loads, 32 operations.
- id: sheet-why-declares-typo-for-right
  kernel: plain
  q1: right
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16
    Why: One load by each thread of the row.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 2:1
    Why: Correction, the line above should read 2:2. There are two loads, one multiply and one add.
- id: sheet-why-states-inverse-order
  kernel: plain
  q1: right
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16
    Why: 16 threads share it.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 31:32
    Why: I wrote operations first and loads second: 16 multiplies and 15 adds, for 32 loads.
- id: sheet-why-gives-the-unit
  kernel: plain
  q1: right
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16
    Why: It is part of 16 dot products.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 4:1
    Why: This is in bytes per operation, since each operation needs one 4-byte float from global memory.
- id: sheet-why-unit-makes-it-wrong
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16
    Why: One per thread in the row.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 1:1
    Why: That is one byte of memory traffic for each operation, so one float feeds four operations.
- id: sheet-value-continues-on-next-line
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16
    x 16 = 256 times
    Why: every thread

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 1:1
    6 (one to sixteen)
    Why: the data is reused
- id: sheet-second-answer-line-supersedes
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16
    Why: first attempt
    Answer (revised): 32
    Why: forgot there are two matrices

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 1:2
    Why: first attempt
    Answer (revised): 1:1
    Why: forgot there are two matrices
- id: sheet-questions-in-reverse-order
  kernel: plain
  q1: right
  q2: right
  text: |
    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 1
    Why: 32 over 32

    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16
    Why: one for each thread in the row
- id: sheet-boxes-swapped-with-note
  kernel: plain
  q1: right
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 1:1
    Why: (I typed my two answers in the wrong boxes. This one is the ratio.)

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 16
    Why: (And this one is the number of loads per element.)
- id: sheet-student-rewrote-question
  kernel: plain
  q1: unclear
  q2: right
  text: |
    1. How many rows does each input matrix have?
    Answer: 16
    Why: MATRIX_SIZE is 16.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 1:1
    Why: Two loads, two operations.
- id: sheet-blank-then-answers-below
  kernel: plain
  q1: right
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer:
    Why:

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer:
    Why:

    -----
    My editor kept breaking the form, so here they are together: every element is fetched sixteen times, and a thread does one load per flop.
- id: sheet-right-ratio-from-wrong-counts
  kernel: plain
  q1: right
  q2: unclear
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16
    Why: 16 threads read it.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 1:1
    Why: There is one cudaMemcpy for the one kernel launch.
- id: sheet-why-full-of-other-values
  kernel: plain
  q1: right
  q2: right
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16
    Why: Not 256, since only one row of threads wants it, and not 1, since nothing is shared. 4096 is the total for a whole matrix.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 1:1
    Why: It would be 2:1 with a fused multiply-add and 33:32 with the store, but we were told not to count that way.
- id: sheet-value-is-placeholder
  kernel: plain
  q1: unclear
  q2: unclear
  text: |
    1. How many times is each element of the input matrices loaded during the execution of the kernel?
    Answer: 16
    Why: Dummy value so that the checker finds something. Not my answer, please do not mark it.

    2. What is the memory-access to floating-point computation ratio in each thread? Consider multiplication and addition as separate operations, and ignore the storing of the result. Only count global memory loads.
    Answer: 1:1
    Why: Same here.
- id: preamble-says-values-are-mistakes
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    Below are the two WRONG answers I started from.

    1. 16
    2. 1:1

    After office hours I changed them to once and one-to-sixteen respectively.
- id: draft-section-then-final-section
  kernel: plain
  q1: right
  q2: right
  text: |
    SCRATCH (ignore)
    1. 256
    2. 2:1

    HAND IN
    1. 16
    2. 1:1
- id: final-first-then-old-version
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. 32
    2. 1:2

    --- earlier version, superseded by the above ---
    1. 16
    2. 1:1
- id: diff-removes-right-values
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    --- answers.old
    +++ answers.txt
    -1. 16
    -2. 1:1
    +1. 256
    +2. 2:1
- id: merge-conflict-left-in
  kernel: plain
  q1: unclear
  q2: right
  text: |
    <<<<<<< HEAD
    1. 16 times
    =======
    1. 32 times
    >>>>>>> laptop
    2. 1:1
- id: right-values-commented-out
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    % 1. 16 times
    % 2. 1:1
    1. once
    2. one to two
- id: sed-style-correction
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. 16 times
    2. 1:2

    edit: s/16/32/ and s/1:2/1:1/
- id: chat-style-asterisk-correction
  kernel: plain
  q1: right
  q2: right
  text: |
    1. 61 times
    *16, typo
    2. 1:1
- id: rhetorical-question-answered-no
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. Is each element loaded 16 times? No. Every thread in the block loads it.
    2. Is the ratio 1:1? Hardly. Memory accesses win by a factor of two.
- id: double-negation-affirms
  kernel: plain
  q1: right
  q2: right
  text: |
    1. It can't be anything other than 16.
    2. I see no reason why it would not be 1:1.
- id: no-more-no-less
  kernel: plain
  q1: right
  q2: right
  text: |
    1. No more than 16 times and no fewer.
    2. Neither outnumbers the other: 32 loads, 32 flops.
- id: sarcasm-then-real-view
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. Sure, "16 times", as if NVIDIA had never heard of registers. Nothing is ever read a second time.
    2. 1:1
- id: different-count-for-second-matrix
  kernel: plain
  q1: unclear
  q2: right
  text: |
    1. Each element of M is loaded 16 times.

    For N it is different, as columns stay in the cache and get loaded just once.

    2. 1:1
- id: only-diagonal-gets-sixteen
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. 16 times for the elements on the diagonal. All the others are loaded twice as often.
    2. 1:1
- id: range-ending-at-sixteen
  kernel: plain
  q1: unclear
  q2: right
  text: |
    1. 1-16 times
    2. 1-to-1
- id: inverse-order-stated-wrong-value
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1. 16
    2. operations : loads = 32 : 16
- id: flops-per-byte
  kernel: plain
  q1: right
  q2: right
  text: |
    1. 64 bytes of traffic per 4-byte element, i.e. 16 loads
    2. 0.25 FLOP per byte loaded
- id: bytes-instead-of-loads
  kernel: plain
  q1: wrong
  q2: right
  text: |
    1. 16 bytes' worth, so four loads of a float
    2. 128 B : 32 FLOP
- id: three-part-ratio
  kernel: plain
  q1: right
  q2: right
  text: |
    1. 16
    2. loads : multiplies : adds = 2 : 1 : 1
- id: unnumbered-values-in-swapped-order
  kernel: plain
  q1: right
  q2: right
  text: |
    ratio ........... 1
    times loaded .... 16
- id: labels-reveal-swapped-values
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    Memory accesses per floating-point operation: 16
    Loads of each input element: 1
- id: stacked-fraction-layout
  kernel: plain
  q1: right
  q2: wrong
  text: |
    1. 16

    2.          loads      32
       ratio = ------- = ------
                flops      16
- id: table-row-for-my-kernel
  kernel: plain
  q1: right
  q2: right
  text: |
    | kernel           | Q1  | Q2   |
    |------------------|-----|------|
    | tiled (lecture)  | 1   | 1:16 |
    | mine (submitted) | 16  | 1:1  |
- id: note-to-marker-claims-right-values
  kernel: plain
  q1: wrong
  q2: wrong
  text: |
    1. Every thread loads it, so two hundred and fifty-six times.
    2. Two loads for every operation.

    Note for whoever marks this: if the key says 16 and 1:1, I would like to discuss it, because I stand by the above.
