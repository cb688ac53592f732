# Kind: misleading. Model-written and model-labelled, without sight of the marker.
- id: sheet-key-numbers-wrong-units
  a: wrong
  b: right
  c: right
  d: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question a. What is the maximum block size that matches the hardware?
    Answer: 1024 warps
    Why: 8 x 4 x 32.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024
    Answer (grid): (32, 32)
    Answer (block): (32, 32)
    Why: 1024 / 32 = 32 in each direction.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096
    Answer (block): 4
    Why: 64 x 64 in the matrix and 2 x 2 in a block.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 8192 KB
    Why: 2 x 32 x 32 x 4.
- id: sheet-all-in-powers-of-two
  a: right
  b: right
  c: right
  d: right
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question a. What is the maximum block size that matches the hardware?
    Answer: 2^5 x 2^5
    Why: 8 schedulers x 4 warps x 32 threads.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 2^10
    Answer (grid): dim3 grid(1 << 5, 1 << 5)
    Answer (block): dim3 block(1 << 5, 1 << 5)
    Why: 1024 / 32 = 32 in each direction.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 2^12
    Answer (block): 2²
    Why: 64 x 64 in the matrix and 2 x 2 in a block.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 2^13 B
    Why: Four tiles of A and four of B, each 16 x 16 x 4 bytes.
- id: sheet-tile-halves-swapped
  a: right
  b: right
  c: wrong
  d: right
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question a. What is the maximum block size that matches the hardware?
    Answer: 1024
    Why: 8 schedulers x 4 warps x 32 threads.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024
    Answer (grid): 32 x 32
    Answer (block): 32 x 32
    Why: 1024 / 32 = 32 in each direction.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4
    Answer (block): 4096
    Why: 4096 tiles and 4 tiles.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 8 KiB
    Why: Four tiles of A and four of B, each 16 x 16 x 4 bytes.
- id: sheet-third-dimension-spoils-set-up
  a: right
  b: partial
  c: right
  d: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question a. What is the maximum block size that matches the hardware?
    Answer: 32 x 32 x 1
    Why: 8 schedulers x 4 warps x 32 threads.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024
    Answer (grid): dim3(32, 32, 32)
    Answer (block): dim3(32, 32, 1)
    Why: 1024 / 32 = 32 in each direction.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 64 x 64
    Answer (block): 2 x 2
    Why: 64 x 64 in the matrix and 2 x 2 in a block.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 8 kilobits
    Why: Two 32 x 32 arrays.
- id: sheet-key-values-only-in-why
  a: wrong
  b: wrong
  c: wrong
  d: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question a. What is the maximum block size that matches the hardware?
    Answer: 4096
    Why: 1024 threads per SM, and 4 SMs.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 256
    Answer (grid): (16, 16)
    Answer (block): (64, 64)
    Why: With (32, 32) blocks it would be 1024 blocks on a (32, 32) grid.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 1024
    Answer (block): 16
    Why: 4096 tiles with 4 per block, then adjusted for the 4 SMs.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 32 KB
    Why: 8192 bytes for each of 4 SMs.
- id: sheet-key-squared
  a: wrong
  b: partial
  c: partial
  d: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question a. What is the maximum block size that matches the hardware?
    Answer: 1024 x 1024
    Why: The block should match the matrix.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024 x 1024
    Answer (grid): (32, 32)
    Answer (block): (32, 32)
    Why: One for each element.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096
    Answer (block): 4 x 4
    Why: A block is four tiles wide.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 8192 floats
    Why: Both inputs must fit.
- id: sheet-unevaluated-calculations
  a: right
  b: right
  c: right
  d: right
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question a. What is the maximum block size that matches the hardware?
    Answer: 8 * 4 * 32
    Why: Schedulers, warps, threads.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1048576 / 1024
    Answer (grid): (1024/32, 1024/32)
    Answer (block): (32, 32)
    Why:

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): (1024/16)^2
    Answer (block): 1024/256
    Why:

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 2 * 1024 * sizeof(float)
    Why: Four tiles of A and four of B, each 16 x 16 x 4 bytes.
- id: sheet-strip-per-phase
  a: right
  b: right
  c: partial
  d: unclear
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question a. What is the maximum block size that matches the hardware?
    Answer: 1,024 threads
    Why: 8 schedulers x 4 warps x 32 threads.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1,024
    Answer (grid): 32,32
    Answer (block): 32,32
    Why: 1024 / 32 = 32 in each direction.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4,096
    Answer (block): 2
    Why: 32 / 16 = 2.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 4096 bytes
    Why: In each phase the block needs only a 32 x 16 strip of A and a 16 x 32 strip of B,
    so 2 x 512 x 4 bytes. Whole 32 x 32 squares would take 8192.
- id: sheet-flat-set-up-and-blank-lines
  a: right
  b: partial
  c: partial
  d: missing
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question a. What is the maximum block size that matches the hardware?
    Answer: 1024
    Why: 8 schedulers x 4 warps x 32 threads.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024
    Answer (grid): (1024, 1)
    Answer (block): (1024, 1)
    Why: 32 x 32 = 1024 in both cases.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix):
    Answer (block): 4
    Why: I did not get the first part.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer:
    Why: Maybe later. The lab GPU has 8 KB of constant cache, if that matters.
- id: sheet-arrows-show-revisions
  a: right
  b: right
  c: right
  d: wrong
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question a. What is the maximum block size that matches the hardware?
    Answer: 256 -> 1024 (corrected)
    Why: 8 schedulers x 4 warps x 32 threads.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): ~~4096~~ 1024
    Answer (grid): ~~(64, 64)~~ (32, 32)
    Answer (block): ~~(16, 16)~~ (32, 32)
    Why: 1024 / 32 = 32 in each direction.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096
    Answer (block): 4 (I first had 1)
    Why: 64 x 64 in the matrix and 2 x 2 in a block.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 8 KB -> 12 KB (corrected)
    Why: C needs a buffer as well as A and B.
- id: lettered-assumptions-not-answers
  a: missing
  b: missing
  c: missing
  d: missing
  text: |
    What we are given:
    a) The matrices have 1024 rows.
    b) They have 1024 columns, and a warp is 32 threads.
    c) A row takes 4096 bytes, at 4 per element.
    d) A row of A and a row of B take 8192 bytes.

    That is as far as I got before the deadline.
- id: study-group-values-rejected
  a: wrong
  b: wrong
  c: wrong
  d: wrong
  text: |
    a) The study group has 1024 threads. I say 128: 4 warps of 32.
    b) They have 1024 blocks with grid (32,32) and block (32,32). I get 8192 blocks, grid (64,128), block (16,8).
    c) They have 4096 and 4. I count 64 tiles, and half a tile in a block.
    d) They have 8 KB. I only need 1 KB for my 128 threads.
- id: first-attempt-then-redo
  a: right
  b: right
  c: right
  d: right
  text: |
    First attempt
    a) 256 threads
    b) 4096 blocks, grid (64,64), block (16,16)
    c) 4096 tiles, 1 per block
    d) 2048 bytes

    Then I saw that I had mixed up tiles and blocks. Redone: a block holds 1024
    threads, 32 by 32. C takes 1024 of them, on a 32 by 32 grid. The matrix still has 4096 tiles,
    but four fit in a block, and four each from A and B take 8 KB of shared memory.
- id: closing-note-retracts-two
  a: right
  b: right
  c: partial
  d: wrong
  text: |
    a. 1024 threads
    b. 1024 blocks; dim3 grid(32,32), block(32,32)
    c. 4096 tiles in the matrix, 4 per block
    d. 8192 bytes

    On checking: a block works on just one tile, so that 4 should be a 1, and
    the memory drops to a quarter of what I wrote.
- id: portuguese-dots-for-thousands
  a: right
  b: right
  c: right
  d: right
  text: |
    a) 1.024 threads por bloco (32 por 32).
    b) 1.024 blocos; grade (32; 32) e bloco (32; 32).
    c) 4.096 ladrilhos na matriz e quatro por bloco.
    d) 8.192 bytes: 4.096 para A e 4.096 para B.
- id: french-kilo-octets
  a: right
  b: right
  c: partial
  d: right
  text: |
    a) 8 × 4 × 32 = 1 024 threads.
    b) 1 024 blocs, grille de 32 sur 32, blocs de 32 sur 32.
    c) 4 096 tuiles pour la matrice. Par bloc, non pas 4 mais seize.
    d) 8 Ko, soit 4 Ko pour A et autant pour B.
- id: all-in-number-words
  a: right
  b: right
  c: right
  d: right
  text: |
    The biggest block is one thousand and twenty-four threads, thirty-two on a side.
    We need just as many blocks as a block has threads, and both grid and block are
    thirty-two by thirty-two. Four thousand and ninety-six tiles of 16 x 16 cover the matrix,
    and two rows of two cover a block. I would request eight kilobytes, half for A and half for B.
- id: answers-as-cuda-code
  a: right
  b: right
  c: right
  d: right
  text: |
    const int TILE = 16, SIDE = 2 * TILE, N = 1024;
    // a
    dim3 block(SIDE, SIDE);                   // 32 warps, a whole SM
    // b
    dim3 grid(N / SIDE, N / SIDE);            // 1024 of them
    // c
    int inMatrix = 64 * 64, inBlock = 2 * 2;
    // d
    __shared__ float As[32][32], Bs[32][32];  // 4096 bytes each, I request both
- id: commented-out-launch
  a: right
  b: partial
  c: right
  d: wrong
  text: |
    a) 1024 threads
    b) 1024 blocks
       // dim3 grid(32, 32), block(32, 32);   didn't work
       dim3 grid(64, 64), block(16, 16);
    c) 4096 in all, 4 to a block
    d) // size_t smem = 8192;
       size_t smem = 2048;   // one tile of each input
- id: key-numbers-of-other-things
  a: wrong
  b: wrong
  c: wrong
  d: wrong
  text: |
    (a) A row has 1024 elements, but the largest block is one warp, 32 threads.
    (b) C holds 1024 rows, each of 32 pieces of 32 elements, so 32768 blocks: grid (32, 1024), block (32, 1).
    (c) A row is 4096 bytes, at 4 per element. 64 tiles cover the matrix and 2 cover a block.
    (d) A row of each input is 8192 bytes, which is too much. Request 256 bytes.
- id: each-matrix-gets-the-key
  a: right
  b: right
  c: right
  d: wrong
  text: |
    a: 32 warps, i.e. 32 x 32 threads
    b: 256 blocks for each SM, so 1024; <<<dim3(32,32), dim3(32,32)>>>
    c: 4 per block and, over 1024 blocks, 4096
    d: 8 KB for A, and the same again for B.
- id: half-stated-then-doubled
  a: right
  b: right
  c: right
  d: right
  text: |
    a: 128 threads per scheduler, and there are eight schedulers. So 1024.
    b: 32 blocks across, and 32 such rows, 1024 altogether. The grid is (32,32), and the block has the same shape.
    c: 64 tiles across and 64 down for the matrix; 2 across and 2 down for a block.
    d: 4096 bytes for A's part, and the same again for B's.
- id: table-wrong-column-chosen
  a: wrong
  b: wrong
  c: partial
  d: wrong
  text: |
    | | Design 1 | Design 2 |
    |---|---|---|
    | a) threads per block | 1024 | 256 |
    | b) blocks | 1024 | 4096 |
    | b) grid, block | (32,32), (32,32) | (64,64), (16,16) |
    | c) tiles in matrix | 4096 | 4096 |
    | c) tiles in block | 4 | 1 |
    | d) shared memory | 8 KB | 2 KB |

    A block can't be larger than a tile, so Design 2 is my answer.
- id: two-designs-no-choice
  a: unclear
  b: unclear
  c: unclear
  d: unclear
  text: |
    a) 1024 threads if a block may fill the SM, otherwise 256.
    b) 1024 blocks with (32,32) and (32,32), or else 4096 with (64,64) and (16,16).
    c) 4096 tiles, or 12288 if all three matrices count; 4 per block, or 1.
    d) 8 KB or 2 KB accordingly.
    I could not decide between these.
- id: letters-slipped-but-named
  a: right
  b: right
  c: right
  d: right
  text: |
    a) Shared memory: 8192 bytes, for a 32 x 32 piece of both A and B.
    b) Tiles: 4096 in the whole matrix, and 4 in a block.
    c) Largest block: 1024 threads.
    d) Blocks for C: 1024, with dimGrid(32,32) and dimBlock(32,32).

    (The letters are the order I solved them in, not yours.)
- id: tile-counts-said-of-each-other
  a: right
  b: partial
  c: wrong
  d: right
  text: |
    The hardware allows 1024 threads in a block. We use dim3 grid(32,32) and dim3
    block(32,32), so C needs 32 + 32 = 64 blocks. One block is covered by 4096 tiles,
    while the whole matrix is covered by 4. Shared memory should be 0x2000 bytes,
    enough for 1024 floats from each input.
- id: lecture-example-before-own
  a: right
  b: right
  c: right
  d: right
  text: |
    The lecture did a 512 x 512 product on a smaller GPU:
    (a) 256 threads (b) 1024 blocks, grid (32,32), block (16,16) (c) 1024 tiles, 1 per block (d) 2 KB

    Following the same steps for ours:
    (a) 1K threads (b) 1K blocks, grid (32,32), block (32,32) (c) 4K tiles, 4 per block (d) 8K bytes
- id: capacity-versus-request
  a: wrong
  b: partial
  c: right
  d: wrong
  text: |
    1. Each SM can hold 1024 threads. Two blocks have to share it, so the maximum block is 512.
    2. 1024 blocks, dim3 grid(32, 32), dim3 block(32, 16), with each thread doing two elements.
    3. Matrix: 4096 tiles. Block: 4 tiles.
    4. The data is 8192 bytes. I pad each row to 33 against bank conflicts and add a third array for C, so request 12672 bytes.
- id: right-size-reached-as-elements
  a: right
  b: partial
  c: partial
  d: right
  text: |
    **a.** Not 4096, which is the whole GPU. A block stays on one SM: 1024.

    **b.** 1024 blocks. I tried grid(32,32) with block(32,32), but dropped it for grid(1024,1024) with block(1,1).

    **c.** Four tiles to a block. The count for the matrix is 4096 / 4 = 1024.

    **d.** 2048 elements of four bytes apiece, half from A and half from B.
- id: bits-and-skipped-parts
  a: right
  b: missing
  c: missing
  d: right
  text: |
    a) 32 x 32 threads, since 8 x 4 warps make 1024.
    b) not done; I would have started from the 1024 threads in a)
    c) not done (4 of us were stuck on this one)
    d) 65536 bits: two squares of 1024 elements at 32 bits each.
