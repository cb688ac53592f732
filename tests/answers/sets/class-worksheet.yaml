# Model-written and model-labelled, without sight of the marker.
- id: sheet-tidy-by-the-book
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
    Answer: 1024 threads
    Why: 8 schedulers x 4 warps x 32 threads, which is a 32 x 32 square.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024
    Answer (grid): (32, 32)
    Answer (block): (32, 32)
    Why: 1024 / 32 = 32 blocks along each side.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096
    Answer (block): 4
    Why: (1024/16)^2 and (32/16)^2.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 8192 bytes
    Why: A block keeps 4 tiles of A and 4 of B. Each is 16 x 16 x 4 = 1024 bytes.
- id: sheet-calculations-and-dim3-code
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
    Answer: 8*4*32 = 1024
    Why: what one SM can hold

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 32*32 = 1024
    Answer (grid): dim3 dimGrid(32, 32, 1);
    Answer (block): dim3 dimBlock(32, 32, 1);
    Why:

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 64 x 64 = 4096 tiles
    Answer (block): 2 x 2 = 4 tiles
    Why:

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 2 * 32 * 32 * 4 B = 8 KB
    Why: each thread brings in one float from A and one from B
- id: sheet-one-tile-pair-only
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
    Answer: 32x32
    Why: 32 warps of 32 threads fit in an SM

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024 blocks
    Answer (grid): 32x32
    Answer (block): 32x32
    Why: 1048576 elements / 1024 threads

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096
    Answer (block): 4
    Why: 256 elements in a tile

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 2048 bytes
    Why: one 16x16 tile for A and one for B, 4 bytes per element
- id: sheet-all-sms-multiplied
  a: wrong
  b: wrong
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
    Answer: 4096
    Why: 4 SM * 8 * 4 * 32

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 256
    Answer (grid): (16,16)
    Answer (block): (64,64)
    Why: sqrt(4096) = 64, 1024/64 = 16

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096
    Answer (block): 16
    Why: 64/16 = 4 each way

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 32 KB
    Why: 16 tiles * 1 KB * 2 inputs
- id: sheet-values-on-next-lines
  a: right
  b: right
  c: right
  d: right
  text: |
    Question a. What is the maximum block size that matches the hardware?
    Answer:
    1024
    Why:
    32 warps at a time

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks):
    1024
    Answer (grid):
    dim3(32,32)
    Answer (block):
    dim3(32,32)
    Why:
    divide both sides by 32

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix):
    4096
    Answer (block):
    4
    Why:
    divide by 16 and square

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer:
    8 KiB
    Why:
    4 KiB for the piece of A plus 4 KiB for the piece of B
- id: sheet-spanish-strip-per-phase
  a: right
  b: right
  c: right
  d: unclear
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question a. What is the maximum block size that matches the hardware?
    Answer: 1024 hilos (32 x 32)
    Why: 8 planificadores por 4 warps por 32 hilos.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024 bloques
    Answer (grid): (32, 32, 1)
    Answer (block): (32, 32, 1)
    Why: Un hilo por cada elemento de C.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096
    Answer (block): 4
    Why: 64 por lado en la matriz, 2 por lado en el bloque.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 4096 bytes
    Why: En cada fase solo hace falta una franja de 32x16 de A y otra de 16x32 de B: 2 x 512 x 4 bytes.
- id: sheet-prose-on-answer-lines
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
    Answer: The biggest block is 1024 threads because an SM runs 32 warps of 32.
    Why:

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): we need 1024 of them
    Answer (grid): the grid is 32 by 32
    Answer (block): also 32 by 32
    Why:

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): it takes 4096 tiles to cover it
    Answer (block): four tiles
    Why:

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: I would ask for 8192 bytes, so 4 tiles from A and 4 tiles from B all fit.
    Why:
- id: sheet-grid-given-in-threads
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
    Answer: 1,024
    Why: 8 x 4 = 32 warps

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1,024
    Answer (grid): (1024, 1024)
    Answer (block): (32, 32)
    Why: the grid has to cover the entire matrix

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4,096
    Answer (block): 4
    Why: 1,048,576 / 256 and 1,024 / 256

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 12,288 bytes
    Why: A, B and C each need 32 x 32 x 4
- id: sheet-block-equals-tile
  a: wrong
  b: wrong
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
    Answer: 16 x 16 = 256 threads
    Why: block should be same like tile

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 4096
    Answer (grid): 64, 64
    Answer (block): 16, 16
    Why: 1024/16

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096
    Answer (block): 1
    Why: one block is one tile

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 2KB
    Why: two array of [16][16] float
- id: sheet-abandoned-halfway
  a: right
  b: partial
  c: missing
  d: missing
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question a. What is the maximum block size that matches the hardware?
    Answer: 1024 threads per block
    Why: 8*4*32

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024
    Answer (grid):
    Answer (block):
    Why: 2^20 / 2^10. forgot how dim3 works

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix):
    Answer (block):
    Why:

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer:
    Why:
- id: sheet-chinese-reasons-per-side-tiles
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
    Answer：1024
    Why：每个SM有8个调度器，8×4×32＝1024。

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks)：1024个
    Answer (grid)：（32，32）
    Answer (block)：（32，32）
    Why：每个方向需要32个block。

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix)：64
    Answer (block)：2
    Why：1024÷16，32÷16

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer：8192字节
    Why：A和B各存32×32个float。
- id: sheet-powers-of-two
  a: right
  b: right
  c: right
  d: right
  text: |
    Question a. What is the maximum block size that matches the hardware?
    Answer: 2^10 threads
    Why: 2^3 * 2^2 * 2^5

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 2^10
    Answer (grid): {32, 32}
    Answer (block): {32, 32}
    Why: 2^20 outputs

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 2^12 = 4096
    Answer (block): 2^2 = 4
    Why: a tile is 2^8

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 2^13 B (8 kB)
    Why: 2 inputs, 2^10 elements of each, 2^2 bytes per element
- id: sheet-forgot-element-size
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
    Answer: 32 × 32 (1024 threads)
    Why: Ein SM schafft 32 Warps.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 32
    Answer (grid): dim3 grid(32,32)
    Answer (block): dim3 block(32,32)
    Why: 1024 : 32 = 32

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096 Kacheln
    Answer (block): 4 Kacheln
    Why: 64² bzw. 2²

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 2048 Byte
    Why: 1024 Werte aus A und 1024 aus B
- id: sheet-hedged-memory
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
    Answer: 1024 i think
    Why: also its the cuda limit

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024
    Answer (grid): 32,32
    Answer (block): 32,32
    Why: -

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096
    Answer (block): ??
    Why: not sure how a tile is different from a block

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 2 KB or 8 KB
    Why: depends whether we load one tile at a time or all four
- id: sheet-one-scheduler-only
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
    Answer: 128
    Why: 4 warps x 32 threads

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 8192
    Answer (grid): (8192, 1, 1)
    Answer (block): (128, 1, 1)
    Why: 1024*1024/128, couldn't make it square

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 65536
    Answer (block): 8
    Why: divided by 16

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 512 B
    Why: 4 bytes for each thread
- id: sheet-all-of-b-on-first-line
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
    Answer: 32 warps = 1024 threads
    Why: a block can't span SMs so the 4 doesn't matter

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024 blocks, dim3 grid(32,32), dim3 block(32,32)
    Answer (grid):
    Answer (block):
    Why: 32 blocks of 32 threads reach across 1024

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096 (64 per side)
    Answer (block): 4 (2 per side)
    Why:

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 8192 bytes per block
    Why: __shared__ float As[32][32], Bs[32][32];
    that is 4096 bytes twice
- id: lettered-short-all-right
  a: right
  b: right
  c: right
  d: right
  text: |
    a) 1024 threads (32x32)
    b) 1024 blocks, grid(32,32), block(32,32)
    c) 4096 for the matrix, 4 per block
    d) 8 KB: 4 tiles x 1 KB x 2 matrices
- id: lettered-bare-numbers
  a: right
  b: partial
  c: right
  d: wrong
  text: |
    a. 1024
    b. 1024
    c. 4096, 4
    d. 1024 bytes
- id: numbered-instead-of-lettered
  a: right
  b: right
  c: partial
  d: right
  text: |
    1. 8 x 4 x 32 = 1024 threads
    2. dim3 threads(32,32); dim3 blocks(32,32); -> 1024 blocks in total
    3. 1024/16 = 64, 64*64 = 4096 tiles
    4. 8192 B, a 32x32 float chunk for both A and B
- id: lettered-formal-given-and-hence
  a: right
  b: right
  c: right
  d: right
  text: |
    Given: N = 1024, tile = 16 x 16, element = 4 bytes.

    Sol (a): Threads per SM = 8 x 4 x 32 = 1024.
    Hence maximum block size is 1024 threads i.e. 32 x 32.

    Sol (b): No. of blocks = (1024 x 1024)/1024 = 1024.
    dim3 dimGrid(32,32,1) and dim3 dimBlock(32,32,1).

    Sol (c): No. of tiles in whole matrix = (1024 x 1024)/(16 x 16) = 4096.
    No. of tiles in one block = (32 x 32)/(16 x 16) = 4.

    Sol (d): One tile = 256 x 4 = 1024 bytes. For 4 tiles = 4096 bytes.
    As both A and B are required, total = 2 x 4096 = 8192 bytes. (Ans.)
- id: lettered-single-matrix-memory
  a: right
  b: right
  c: right
  d: wrong
  text: |
    (a) 32 by 32 threads
    (b) A 32 by 32 grid of 32 by 32 blocks, which makes 1024 blocks
    (c) Whole matrix 4096 tiles / one block 4 tiles
    (d) 4096 bytes. There are 1024 threads in the block and each stores its 4-byte element of C.
- id: lettered-warp-size-as-block
  a: wrong
  b: partial
  c: wrong
  d: missing
  text: |
    A: 32 threads, since that's a warp
    B: 32768 blocks, dim3 grid(32,32)
    C: 64 tiles in the matrix and 2 in a block
    D:
- id: lettered-c-skipped
  a: right
  b: right
  c: missing
  d: right
  text: |
    a - 1024 thr
    b - <<<dim3(32,32), dim3(32,32)>>>, 1024 blks
    d - 8kb (2 input buffers * 1024 floats * 4 bytes)
- id: lettered-whole-matrices-in-shared
  a: right
  b: partial
  c: partial
  d: wrong
  text: |
    Part a: max 1024 threads in a block.
    Part b: 1024 blocks. dim3 gridDim(1024,1,1), dim3 blockDim(1024,1,1).
    Part c: 4096 tiles overall, and 2 tiles per block as 32/16 = 2.
    Part d: 8 MB. A and B are 1024*1024*4 = 4 MB each and the threads must be able to see both.
- id: paragraph-continuous-prose
  a: right
  b: right
  c: right
  d: right
  text: |
    An SM has 8 schedulers with 4 warps each, so the largest block it can hold is 1024 threads, or 32 x 32. Covering C then takes 1024 blocks, launched with a grid of (32, 32) and a block of (32, 32). Since tiles are 16 wide, the whole matrix is covered by 4096 tiles and a single block by 4. Finally I would request 8192 bytes of shared memory, because the block stages four 1024-byte tiles from each of the two inputs.
- id: paragraph-strip-per-phase
  a: right
  b: right
  c: right
  d: unclear
  text: |
    a) The hardware limit is 8 * 4 * 32 = 1024 threads, so 32x32.

    b) With that, C splits into 32 * 32 = 1024 blocks. Both dim3s are (32, 32).

    c) There are 64 * 64 = 4096 tiles in the matrix. A block is 2 * 2 = 4 of them.

    d) We move along k 16 at a time. In one phase the block only needs a 32x16 strip of A (2 tiles) and a 16x32 strip of B (2 tiles), and these get overwritten in the next phase. So 4 * 256 * 4 = 4096 bytes is enough.
- id: paragraph-corrects-itself
  a: right
  b: right
  c: right
  d: right
  text: |
    a) 4*8*4*32 = 4096... no wait, a block lives on one SM. So 1024 threads.
    b) was 256 with my old number, now it's 1024 blocks. grid = (32,32), block = (32,32)
    c) 4096 tiles for the matrix, that doesn't change. Per block 4.
    d) 32*32*4 = 4096 bytes for A. Almost forgot B, double it: 8192 bytes.
- id: paragraph-remembered-old-limit
  a: wrong
  b: wrong
  c: partial
  d: wrong
  text: |
    According to the textbook a block can have at most 512 threads, and the biggest square power of two below that is 16x16, so for (a) I take 256 threads. For (b) this gives 4096 blocks with dim3 grid(64,64) and dim3 block(16,16). For (c), the matrix has 4096 tiles and each block has exactly one. For (d) we need Ads and Bds, 1 KB each, so 2 KB.
- id: casual-chat-no-dim3
  a: right
  b: partial
  c: right
  d: wrong
  text: |
    ok so max block is 1024 threads
    that means 1024 blocks for C (didnt get to the dim3 thing)
    tiles: 4096 total and 4 in each block
    shared mem i'd just request 48 KB bc thats the max and then it definitely fits
- id: lettered-french
  a: right
  b: right
  c: right
  d: right
  text: |
    a) 8 × 4 × 32 = 1024 threads par bloc
    b) 1024 blocs ; dim3 grille(32, 32) ; dim3 bloc(32, 32)
    c) 4096 tuiles pour la matrice, 4 tuiles par bloc
    d) 8192 octets (8 Ko), car il faut 4 tuiles de A et 4 tuiles de B, de 1024 octets chacune.
- id: lettered-second-language-three-matrices
  a: right
  b: right
  c: partial
  d: wrong
  text: |
    a. Maximum is 1024 thread for one block.
    b. Need 1024 block. Setup is dim3 grid(32,32) and dim3 block(32,32).
    c. We have 3 matrix so 3 x 4096 = 12288 tile for whole. One block is cover by 4 tile.
    d. 12 KB. Because 3 matrix x 4 tile x 1KB.
- id: answers-as-launch-code
  a: right
  b: right
  c: right
  d: right
  text: |
    // (a) 8 schedulers * 4 warps * 32 lanes = 1024 threads max

    // (b) 1024 blocks
    dim3 block(32, 32);
    dim3 grid(1024 / 32, 1024 / 32);   // 32 x 32

    // (c) matrix: 4096 tiles, block: 4 tiles

    // (d) 8192 bytes, room for a block-sized piece of both inputs
    size_t smem = 2 * 32 * 32 * sizeof(float);
    matmul<<<grid, block, smem>>>(A, B, C);
- id: lettered-undecided
  a: unclear
  b: unclear
  c: partial
  d: missing
  text: |
    a) either 1024 (one SM) or 4096 (whole GPU), the question doesn't say which hardware
    b) so 1024 or 256 blocks, with (32,32),(32,32) or (16,16),(64,64) to match
    c) 4096 tiles in the matrix
    d) didn't have time
- id: report-headings-and-bold
  a: right
  b: right
  c: right
  d: right
  text: |
    # Tiling worksheet

    ## a. Block size
    8 schedulers × 4 warps × 32 threads = **1024 threads** (32 × 32).

    ## b. Launch configuration
    We need **1024 blocks**.

    ```c
    dim3 dimGrid(32, 32);
    dim3 dimBlock(32, 32);
    ```

    ## c. Tiles
    - Whole matrix: **4096**
    - One block: **4**

    ## d. Shared memory
    **8 KB.** Every thread loads one element of A and one of B, so 1024 × 2 × 4 bytes.
- id: report-summary-table
  a: right
  b: right
  c: right
  d: wrong
  text: |
    ### Worksheet answers

    | Part | Result | Steps |
    |------|--------|-------|
    | a | 1024 threads | 8·4·32 |
    | b | 1024 blocks; grid (32,32); block (32,32) | 1024/32 per side |
    | c | 4096 in matrix; 4 in block | 64², 2² |
    | d | 16 KB | 4 tiles · 1 KB for each of the 4 SMs |
- id: report-topic-headings-blocks-per-sm
  a: right
  b: partial
  c: right
  d: right
  text: |
    Tiling homework
    ===============

    **Largest block**
    An SM can keep 32 warps going, so 1024 threads.

    **Blocks and dim3**
    There are only 4 SMs, so we need 4 blocks: `dim3 grid(2,2)`, `dim3 block(32,32)`.

    **Tiles**
    The matrix takes 4096 tiles and a block takes 4.

    **Shared memory**
    8192 bytes. Each of the block's 4 tiles needs a partner from A and from B, at 1024 bytes apiece.
- id: report-schedulers-times-warp
  a: wrong
  b: wrong
  c: partial
  d: wrong
  text: |
    # Worksheet 3

    * **(a)** 8 schedulers x 32 threads = 256 threads
    * **(b)** 1024² / 256 = 4096 blocks
      * grid: `dim3(64, 64)`
      * block: `dim3(16, 16)`
    * **(c)** 4096 tiles for C, 1 tile for a block
    * **(d)** 16 x 16 x 4 = 1024 bytes, as the tile has to fit
- id: questions-retyped-unit-slip
  a: right
  b: right
  c: right
  d: wrong
  text: |
    What is the maximum block size that matches the hardware?
    1024 threads

    How many blocks are needed for all of C, and what is the dim3 set-up?
    1024 blocks. Grid 32 x 32 x 1, block 32 x 32 x 1.

    How many tiles cover the whole matrix, and how many cover one block?
    4096 and 4 respectively.

    How much shared memory should be requested?
    8192 KB, from 2 matrices x 1024 elements x 4.
- id: note-only-last-two
  a: missing
  b: missing
  c: right
  d: right
  text: |
    I handed in a and b on paper at the tutorial, here is the rest.

    c: one block is covered by 4 tiles, the full matrix by 4096
    d: 2048 floats, which is 8192 bytes. Half is for the A tiles and half for the B tiles.
- id: lettered-full-rows-in-shared
  a: right
  b: partial
  c: wrong
  d: wrong
  text: |
    a)1024
    b)dimBlock(32,32), the number of blocks is 1024/32=32
    c)1024/16=64 tiles for matrix,1024/256=4 so 4x4=16 for block
    d)the block uses 32 whole rows of A and 32 whole columns of B so 2*32*1024*4=262144 bytes=256KB
