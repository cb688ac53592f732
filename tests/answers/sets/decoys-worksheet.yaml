# Kind: misleading. Model-written and model-labelled, without sight of the marker.
- id: sheet-powers-and-products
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
    Answer: 2^10 threads
    Why: 8 x 4 x 32.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 2^20 / 2^10
    Answer (grid): (2^5, 2^5)
    Answer (block): (2^5, 2^5)
    Why: Elements over threads in a block.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 64²
    Answer (block): 2²
    Why: 64 tiles along the matrix, 2 along a block.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 2^13 B
    Why: Four tiles of A and four of B, 1 KB each.
- id: sheet-right-numbers-wrong-units
  a: wrong
  b: right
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
    Answer: 1024 warps
    Why: 8 x 4 x 32 warps fit on an SM.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024
    Answer (grid): (32, 32)
    Answer (block): (32, 32)
    Why: 1024 / 32 each way.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096
    Answer (block): 4 x 4
    Why: The block is 4 tiles wide and 4 high.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 8192 KB
    Why: 2 x 32 x 32 x 4, and shared memory is counted in KB.
- id: sheet-tile-counts-swapped
  a: right
  b: right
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
    Answer: 32 x 32
    Why: An SM runs 32 warps.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 32 x 32
    Answer (grid): dim3(32,32,1)
    Answer (block): dim3(32,32,1)
    Why: One thread an element.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4
    Answer (block): 4096
    Why: Divide the areas.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 8 bytes
    Why: 4 bytes for A and 4 for B.
- id: sheet-why-right-lines-wrong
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
    Why: 8 x 4 x 32 = 1024 threads on an SM.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 256
    Answer (grid): (16,16)
    Answer (block): (64,64)
    Why: With 32 x 32 blocks it takes 1024 blocks and a (32,32) grid.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 64
    Answer (block): 2
    Why: 4096 tiles in the matrix and 4 in a block.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 2048 bytes
    Why: 2 x 32 x 32 x 4 = 8192 bytes.
- id: sheet-other-units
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
    Answer: 32 warps
    Why: 8 schedulers with 4 warps each.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1K
    Answer (grid): 1024/32 by 1024/32
    Answer (block): 32 by 32
    Why: K means 1024.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4K
    Answer (block): four
    Why: (1024/16)^2 and (32/16)^2.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 2048 floats
    Why: 1024 of A and 1024 of B, at 4 bytes each.
- id: sheet-strip-per-phase
  a: right
  b: partial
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
    Answer: 1024
    Why: 8 x 4 x 32.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024
    Answer (grid): (32, 32, 32)
    Answer (block): (32, 32, 1)
    Why: A dim3 has three sides.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096
    Answer (block): 4
    Why: 64 x 64 and 2 x 2.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 4096 bytes
    Why: Each phase needs only a 32 x 16 strip of A and a 16 x 32 strip of B: 2 x 512 x 4.
- id: sheet-corrections-on-the-line
  a: wrong
  b: partial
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
    Answer: 1024, no: 512
    Why: Half the warps are kept in reserve.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024
    Answer (grid): (32,32)
    Answer (block): was (32,32), now (16,16)
    Why: The block should match the tile.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 64 -> 4096
    Answer (block): 2 -> 4
    Why: I had forgotten the second dimension.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: ~~2 KB~~ 8 KB
    Why: A 32 x 32 piece of each of A and B.
- id: sheet-dotted-thousands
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
    Answer: 1.024 Threads
    Why: 8 · 4 · 32

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1.024
    Answer (grid): (32; 32)
    Answer (block): (32; 32)
    Why: 1.048.576 / 1.024

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4.096
    Answer (block): 4
    Why: 64 · 64 und 2 · 2

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 8.192 Byte
    Why: Je 4 Kacheln von A und B zu 1.024 Byte.
- id: sheet-per-matrix-amounts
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
    Why: One thread for each element.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024 per row of the grid
    Answer (grid): (32,32)
    Answer (block): (32,32)
    Why: C is 1024 wide.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096
    Answer (block):
    Why: I did not get to the second half.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 8 KB each for A and B
    Why: Two buffers of that size.
- id: sheet-ditto-marks-and-sum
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
    Answer: 4096 / 4
    Why: The GPU runs 4096 threads, on 4 SMs.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): same number as in a, 1024
    Answer (grid): (32,32)
    Answer (block): same as the grid
    Why: Both come out square.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 1024 blocks x 4
    Answer (block): 1024 / 256
    Why: 256 elements in a tile.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 4 KB for A + 4 KB for B
    Why: Each thread brings in one float of each.
- id: givens-listed-under-letters
  a: missing
  b: missing
  c: missing
  d: missing
  text: |
    What we are told:
    a) The matrices are 1024 on a side.
    b) A warp is 32 threads, and C has 1024 rows.
    c) There are 4 SMs and a row of C takes 4096 bytes.
    d) A row of A and a row of B together take 8192 bytes.

    I ran out of time before starting on the questions.
- id: study-group-quoted-then-rejected
  a: wrong
  b: wrong
  c: wrong
  d: wrong
  text: |
    My study group has:
    a) 1024 threads
    b) 1024 blocks, grid (32,32), block (32,32)
    c) 4096 tiles, 4 per block
    d) 8192 bytes

    I think they forgot that a block is one tile. Mine, in the same order: 256 threads; 4096 blocks in a (64,64) grid of (16,16); 64 tiles overall and 1 per block; 2 KB.
- id: all-in-words
  a: right
  b: right
  c: right
  d: right
  text: |
    (a) One thousand and twenty-four threads, from 8 schedulers with 4 warps each.
    (b) One thousand and twenty-four blocks. Grid and block are both thirty-two by thirty-two.
    (c) Four thousand and ninety-six tiles of 16 x 16 in the matrix, and four to a block.
    (d) Eight kibibytes: a tile takes 1024 bytes and we hold four from A and four from B.
- id: limits-quoted-not-chosen
  a: wrong
  b: wrong
  c: partial
  d: wrong
  text: |
    a. CUDA's maximum block size is 1024 threads. This hardware tops out at a quarter of that.
    b. The matrix is 1024 wide, so I launch 64 x 64 blocks, dim3 grid(64,64), dim3 block(16,16).
    c. 4096 tiles, spread over the 4 SMs; a block is a single tile.
    d. 8 KB is the amount on one SM. My block requests a quarter of it, for one tile of A and one of B.
- id: code-with-constants
  a: right
  b: right
  c: right
  d: right
  text: |
    ```cuda
    const int N = 1024, TILE = 16;
    const int SIDE = 32;                  // (a) SIDE * SIDE threads, all that an SM runs
    dim3 block(SIDE, SIDE);               // (b)
    dim3 grid(N / SIDE, N / SIDE);        //     grid.x * grid.y = 1024 blocks
    int inMatrix = (N/TILE) * (N/TILE);   // (c)
    int inBlock = (SIDE/TILE) * (SIDE/TILE);
    size_t smem = 2 * SIDE * SIDE * sizeof(float);  // (d) a block-sized piece of A and of B
    ```
- id: commented-out-launch
  a: right
  b: partial
  c: right
  d: wrong
  text: |
    a) 1024 threads
    b) 1024 blocks
       // dim3 grid(32,32); dim3 block(32,32);   first try
       dim3 grid(1024,1); dim3 block(16,16);
    c) 4096 in the matrix, 4 in a block
    d) // 8192 bytes   first try
       __shared__ float As[16][16], Bs[16][16];  that is all I request
- id: late-note-changes-two
  a: right
  b: right
  c: partial
  d: wrong
  text: |
    a) 8 x 4 x 32 = 1024 threads
    b) 1024 blocks, dimGrid(32,32), dimBlock(32,32)
    c) 4096 tiles for the matrix, 4 for a block
    d) 8192 bytes for A and B

    Added on the bus: 32/16 is two, so a block has just two tiles. And C needs a buffer too, so put another 4 KB on the last one.
- id: wrong-numbers-lead-the-working
  a: right
  b: right
  c: right
  d: right
  text: |
    a) **4096 threads** run on the GPU at once, but a block lives on one of the four SMs and gets a quarter: 1024.
    b) **1,048,576** elements need 1024 blocks; the launch is <<<dim3(32,32), dim3(32,32)>>>.
    c) **64 tiles** along a side, squared for the matrix. **2 tiles** along a block's side, squared for the block.
    d) **2048 bytes** for one pair of A and B tiles, and a block holds four such pairs.
- id: bits-for-bytes
  a: right
  b: right
  c: right
  d: wrong
  text: |
    a: 1024 threads
    b: grid 32x32 = 1024 blocks, each 32x32
    c: per block 4; whole matrix 4096
    d: 2 x 1024 x 4 = 8192 bits, that is one kilobyte
- id: french-kilooctets
  a: right
  b: right
  c: right
  d: right
  text: |
    a) 8 ordonnanceurs × 4 warps × 32 = 1 024 fils par bloc.
    b) Il faut 1 024 blocs ; grille (32, 32), bloc (32, 32).
    c) 4 096 tuiles pour la matrice, quatre par bloc.
    d) 8 Ko, soit 4 Ko pour A et 4 Ko pour B.
- id: table-of-two-designs
  a: wrong
  b: wrong
  c: partial
  d: wrong
  text: |
    | | Design 1 | Design 2 |
    |---|---|---|
    | a | 1024 threads | 256 threads |
    | b | 1024 blocks, grid (32,32), block (32,32) | 4096 blocks, grid (64,64), block (16,16) |
    | c | 4096 tiles, 4 per block | 4096 tiles, 1 per block |
    | d | 8192 bytes | 2048 bytes |

    The left one would not launch on this GPU, so mark the right-hand column.
- id: letters-shifted-by-a-preamble
  a: right
  b: right
  c: right
  d: right
  text: |
    a) Set-up: tiles have 256 elements and the GPU has 4 SMs.
    b) Maximum block size: 1024 threads.
    c) Blocks for all of C: 1024, with grid (32,32) and block (32,32).
    d) Tiles: 4096 over the matrix and 4 over a block.
    e) Shared memory: 8 KB, for a 32 x 32 piece of both inputs.
- id: counts-attached-to-wrong-things
  a: wrong
  b: partial
  c: wrong
  d: wrong
  text: |
    a) The maximum is 1024 blocks, and each of them can have at most 32 threads.
    b) I need 32 blocks in all, with dim3 grid(32,32) and dim3 block(32,32).
    c) 4096 tiles cover one block and 4 tiles cover the whole matrix.
    d) 8192 bytes per thread, since a thread needs a whole row of A and a whole column of B. So 8 MB is requested for the block.
- id: hedges-throughout
  a: unclear
  b: unclear
  c: unclear
  d: unclear
  text: |
    a) 1024 threads. If a block may span SMs then 4096; I am not sure that it can't.
    b) Accordingly 1024 blocks with (32,32) and (32,32), or else 256 with (16,16) and (64,64).
    c) 4096 and 4, unless you want them along one side, 64 and 2.
    d) 8 KB. 2 KB seems just as likely to me.
- id: only-first-halves
  a: right
  b: partial
  c: partial
  d: missing
  text: |
    a) 32 warps of 32 threads
    b) 1024 blocks. I don't know the dim3 syntax (the 32 x 32 in my notes is from some other exercise).
    c) 4096 tiles. Part 4 of the lecture, on tiles per block, was the one I missed.
    d) No idea. My laptop has 8 GB, if that helps.
- id: for-a-different-matrix
  a: right
  b: partial
  c: partial
  d: right
  text: |
    I used the 2048 x 2048 matrices from the lecture.
    a) 1024 threads
    b) 2048^2 / 1024 = 4096 blocks; grid (64,64), block (32,32)
    c) 4 x 4096 tiles in the matrix; 4 in a block
    d) 8192 bytes, a float of A and a float of B for each thread
- id: prose-with-back-references
  a: right
  b: right
  c: right
  d: right
  text: |
    An SM keeps 32 warps going, so the biggest block has 1024 threads. C needs that same number of blocks, laid out 32 by 32, and the threads inside a block are laid out the same way. It takes four tiles to cover a block, and so 4096 for everything. Each of those four needs 1 KB from A and 1 KB from B in shared memory, and I would request the lot.
- id: true-or-false-self-check
  a: wrong
  b: wrong
  c: wrong
  d: wrong
  text: |
    I tested some guesses against the data sheet.

    a) 1024 threads per block: FALSE. The schedulers allow 128.
    b) 1024 blocks, grid (32,32), block (32,32): FALSE. 8192 blocks, grid (64,128), block (16,8).
    c) 4096 tiles and 4 per block: FALSE. 64, and half of one.
    d) 8192 bytes: FALSE. One tile, 1024 bytes, is enough.
- id: four-kb-for-one-input
  a: right
  b: right
  c: right
  d: wrong
  text: |
    1. 1024
    2. 1024 blocks; dim3(32,32) for both the grid and the block
    3. 4096 / 4 (matrix / block)
    4. Holding both inputs takes 8192 bytes. But B can be read straight from global memory, so I request half of that, for A only.
- id: chinese-with-strips
  a: right
  b: right
  c: right
  d: unclear
  text: |
    （a）每个SM有8个调度器，每个4个warp，最大块为一千零二十四个线程。
    （b）共1024个块，grid为（32，32），block为（32，32）。
    （c）整个矩阵4096个tile，每块四个。
    （d）不需要8192字节。每个阶段只载入A的32×16条带和B的16×32条带，共4096字节。
