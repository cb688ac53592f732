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
    Answer: 2¹⁰ threads
    Why: 8 schedulers x 4 warps x 32.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1048576 / 1024
    Answer (grid): dim3 grid(1024/32, 1024/32)
    Answer (block): dim3 block(1<<5, 1<<5, 1)
    Why: One thread per element.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 64²
    Answer (block): 2 x 2
    Why: 1024/16 = 64 and 32/16 = 2.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 2 * 32 * 32 * sizeof(float)
    Why: A 32 x 32 piece of A and one of B.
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
    Why: 1024 / 32 each way.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096
    Answer (block): 4
    Why: 64 x 64 and 2 x 2.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 8192 KB
    Why: 2 x 4 x 16 x 16 x 4.
- id: sheet-tile-lines-swapped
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
    Why: An SM runs 1024 threads.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 32 x 32
    Answer (grid): 32, 32, 1
    Answer (block): 32, 32, 1
    Why: Square blocks.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4
    Answer (block): 4096
    Why: There are 4096 tiles in the matrix and 4 in a block.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 8 kilobits
    Why: Two sets of four tiles.
- id: sheet-key-in-why-only
  a: wrong
  b: partial
  c: missing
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
    Why: 1024 threads per SM, times 4 SMs.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024
    Answer (grid): (1024, 1024)
    Answer (block):
    Why: The grid should be (32,32) with blocks of (32,32).

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix):
    Answer (block):
    Why: 4096 for the matrix and 4 per block.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 2048 bytes
    Why: 8192 bytes would hold all the tiles, but I only ask for two.
- id: sheet-squared-keys
  a: wrong
  b: wrong  # first labelled partial, but the two dim3s are one share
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
    Answer (blocks): 1024 x 1024
    Answer (grid): (32, 32)
    Answer (block): (32, 32, 32)
    Why: Covers C.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096
    Answer (block): 4 x 4
    Why: Tiles are 16 wide.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 8 KB x 4
    Why: One lot for each tile of the block.
- id: sheet-strip-per-phase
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
    Answer: 32 warps (1024 threads)
    Why: 8 x 4 warps.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): one thousand and twenty-four
    Answer (grid): 32 by 32
    Answer (block): 32 by 32
    Why: 1024 / 32 = 32.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): four thousand and ninety-six
    Answer (block): four
    Why: 64 tiles a side.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 4096 bytes
    Why: Each phase stages a 32 x 16 strip of A and a 16 x 32 strip of B: 2 x 512 x 4 bytes. Full squares would need 8192.
- id: sheet-struck-out-both-ways
  a: right
  b: partial
  c: partial
  d: right
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question a. What is the maximum block size that matches the hardware?
    Answer: ~~256~~ 1024
    Why: I used the tile size at first.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): ~~1024~~ 4096
    Answer (grid): ~~(32,32)~~ (64,64)
    Answer (block): (32,32)
    Why: 1024 / 16 = 64.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): ~~64~~ 4096
    Answer (block): ~~4~~ 2
    Why: 32 / 16 = 2.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: ~~4 KB~~ 8 KB
    Why: Forgot B at first.
- id: sheet-european-separators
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
    Why: 8 · 4 · 32.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1 024
    Answer (grid): (32; 32)
    Answer (block): (32; 32)
    Why: 1.048.576 Elemente.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4.096
    Answer (block): 4
    Why: 64 · 64 und 2 · 2.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 8.192 Byte
    Why: Je vier Kacheln von A und B.
- id: sheet-hedges-and-floats
  a: unclear
  b: right
  c: unclear
  d: right
  text: |
    Fill in this sheet and hand it in. Put only the value on an Answer line: a
    number, a ratio or a calculation, with its unit if it has any. Only that
    line is marked, unless the question asks for an explanation or for steps.
    Put your reasons on the Why line, and go on below it if you need more room.
    Leave the questions as they are. `mmgrade check` shows how each value is
    read.

    Question a. What is the maximum block size that matches the hardware?
    Answer: 1024 or 4096
    Why: Per SM or per GPU?

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024
    Answer (grid): dim3(32,32)
    Answer (block): dim3(32,32)
    Why: Assuming 32 x 32.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096 or 1024
    Answer (block): 4 or 1
    Why: Depends whether a tile is the same as a block.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 2048 floats
    Why: 4 tiles of 256 floats for A and the same for B, 4 bytes each.
- id: sheet-key-then-further-operation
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
    Answer: 1024 / 4 SMs
    Why: The threads are shared between the SMs.

    Question b. How many blocks are needed for all of C, and what is the dim3
    set-up? Assume square blocks of the maximum size.
    Answer (blocks): 1024 * 4
    Answer (grid): (32*2, 32*2)
    Answer (block): (32/2, 32/2)
    Why: Blocks of 256 threads.

    Question c. How many tiles cover the whole matrix, and how many cover one
    block? Assume square blocks of the maximum size.
    Answer (matrix): 4096
    Answer (block): 4 - 3
    Why: One tile per block of mine.

    Question d. How much shared memory should be requested, with an explanation?
    Assume square blocks of the maximum size. Explain the amount of shared
    memory.
    Answer: 8192 / 4 bytes
    Why: Split among the SMs.
- id: matrix-width-mistaken-for-answers
  a: wrong
  b: wrong
  c: partial
  d: wrong
  text: |
    a) The matrix is 1024 wide, but a block can only have 8 x 32 = 256 threads.
    b) 1024 / 16 = 64, so 4096 blocks, dim3 grid(64,64), dim3 block(16,16).
    c) 4096 tiles in all. With 4 bytes per element and 4 SMs, one tile covers a block.
    d) Out of the 8 KB I assume is available, I request 2 KB.
- id: givens-listed-with-letters
  a: missing
  b: missing
  c: missing
  d: missing
  text: |
    Given:
    a. matrix width 1024
    b. 32 threads per warp, 32 warps per SM
    c. 4096 bytes per row, 4 per element
    d. 8 schedulers

    That's as far as I got, sorry.
- id: neighbour-quoted-then-overruled
  a: wrong
  b: wrong
  c: wrong
  d: wrong
  text: |
    From the study group whiteboard:
    a) 1024 threads
    b) 1024 blocks, grid (32,32), block (32,32)
    c) 4096 tiles, 4 per block
    d) 8192 bytes

    I think they misread the schedulers. Mine, in the same order: 64 threads; 16384 blocks with a 128 by 128 grid of 8 by 8; 64 tiles, a quarter per block; 512 bytes.
- id: errata-repair-everything
  a: right
  b: right
  c: right
  d: right
  text: |
    a) 256 threads
    b) 4096 blocks, grid (64,64), block (16,16)
    c) 4096 tiles, 1 per block
    d) 2048 bytes

    Errata: I forgot that each scheduler has 4 warps. The block size becomes 1024, so there are 1024 blocks with grid and block both (32,32). The tile total is unchanged but each block now has 4, and shared memory goes up to 8 KB.
- id: late-note-spoils-last-two
  a: right
  b: right
  c: partial
  d: wrong
  text: |
    a) 1024 threads
    b) 1024 blocks, grid (32,32), block (32,32)
    c) 4096 tiles for the matrix, 4 per block
    d) 8192 bytes

    Just before handing in: 32/16 is 2, so halve the per-block tile count, and the memory with it.
- id: prose-all-in-words
  a: right
  b: right
  c: right
  d: right
  text: |
    The whole GPU runs 4096 threads but a block lives on one SM, so it gets a quarter of those. That makes a square thirty-two on a side, and the grid has the very same shape, one thousand and twenty-four blocks in all. Sixty-four rows of sixty-four tiles cover the matrix; two rows of two cover a block. A tile takes 1 KB and I keep a block's worth from both inputs, hence eight kilobytes.
- id: code-with-named-constants
  a: right
  b: right
  c: right
  d: right
  text: |
    ```cuda
    const int N = 1024, TILE = 16;
    const int SIDE = 32;                    // a: SIDE*SIDE threads
    dim3 block(SIDE, SIDE);
    dim3 grid(N/SIDE, N/SIDE);              // b: 32*32 blocks
    // dim3 grid(64, 64);                   // old, do not use
    int tilesMatrix = (N/TILE) * (N/TILE);  // c
    int tilesBlock = (SIDE/TILE) * (SIDE/TILE);
    size_t shmem = 0x2000;                  // d: bytes, a block's tiles of A and of B
    ```
- id: shared-memory-for-one-input-only
  a: right
  b: right
  c: right
  d: wrong
  text: |
    (a) 8 * 4 * 32 = 1024 threads
    (b) 1024 blocks; <<<dim3(32,32), dim3(32,32)>>>
    (c) A block takes 4 of the 4096 tiles.
    (d) A and B together come to 8192 bytes. Only A needs to be shared, since B can be read from global memory, so I request half.
- id: tile-counts-attached-backwards
  a: right
  b: partial
  c: wrong
  d: right
  text: |
    Block size: 1024 threads.
    Blocks: 1024 of them. I don't know how dim3 works.
    Tiles: 4096 and 4 for one block and the whole matrix, respectively.
    Shared memory: 4096 bytes for A, and the same again for B.
- id: table-with-lecture-column
  a: wrong
  b: wrong
  c: partial
  d: wrong
  text: |
    | Part | Lecture's GPU | This GPU (my answer) |
    |---|---|---|
    | a | 1024 threads | 256 threads |
    | b | 1024 blocks, grid (32,32), block (32,32) | 4096 blocks, grid (64,64), block (16,16) |
    | c | 4096 tiles, 4 per block | 4096 tiles, 1 per block |
    | d | 8 KB | 2 KB |
- id: french-kilo-octets
  a: right
  b: right
  c: right
  d: right
  text: |
    a) Pas 4096 (ça, c'est tout le GPU) : 1 024 threads par bloc.
    b) 1 024 blocs, grille de 32 sur 32, blocs de 32 sur 32.
    c) 4 096 tuiles pour la matrice, quatre par bloc.
    d) 4 Ko pour A et 4 Ko pour B, soit 8 Ko.
- id: portuguese-denials
  a: wrong
  b: wrong
  c: partial
  d: wrong
  text: |
    a) Não são 1024 threads; o máximo é 256.
    b) Em vez de 1024 blocos com (32,32), uso 4096 blocos, grid (64,64) e block (16,16).
    c) 4096 tiles na matriz. Por bloco seriam 4 se o bloco fosse maior, mas é só um.
    d) 8192 bytes seria demais. Bastam dois KB.
- id: numbered-in-own-order
  a: right
  b: right
  c: right
  d: right
  text: |
    Easiest first:
    1. Tiles: 4096 over the matrix, 4 over a block.
    2. Largest block: 1024 threads.
    3. Shared memory: 8 KiB, for four tiles from each input.
    4. Launch: 1024 blocks, dimGrid(32,32), dimBlock(32,32).
- id: one-dimensional-launch
  a: right
  b: partial
  c: right
  d: wrong
  text: |
    a: 1024 threads, i.e. 32 x 32
    b: C splits into 32 x 32 pieces of 32 x 32, so 1024 blocks. My set-up is dim3 grid(1024,1,1) and dim3 block(1024,1,1).
    c: 4096 / 4 (matrix / block)
    d: 8192 floats, for both inputs
- id: limit-quoted-hardware-smaller
  a: wrong
  b: missing
  c: partial
  d: missing
  text: |
    a. CUDA's maximum block size is 1024 threads. This hardware only matches 128, being 4 warps of 32.
    b. skipped (is it something with 1024 blocks in lecture 7? haven't watched it, not answering)
    c. 4096 tiles cover the matrix. No time for the other half, I had 4 deadlines.
    d. Section 8 (KB article on shared memory) wouldn't open, so I left this.
- id: per-row-and-per-thread-working
  a: right
  b: right
  c: right
  d: right
  text: |
    ## a
    One scheduler: **128 threads**. Eight of them: 1024.
    ## b
    One row needs **32 blocks**, and there are 32 such rows. Both dim3s are (32, 32).
    ## c
    Along an edge: **64 tiles** for the matrix and **2 tiles** for a block. Square both to get the answers.
    ## d
    **8 bytes** per thread (a float of A and a float of B), for each of the block's 1024 threads.
- id: whole-matrix-memory-megabytes
  a: right
  b: right
  c: partial
  d: wrong
  text: |
    a - 1K threads
    b - 1K blocks, grid 32x32, block 32x32
    c - 4K tiles in the matrix, 4K in a block as well
    d - 8192 bytes for each of the 1024 blocks, so the launch must request the product as its shared-memory size: 8 MB
- id: latex-boxed-final-values
  a: right
  b: right
  c: partial
  d: wrong
  text: |
    \paragraph{(a)} $8 \cdot 4 \cdot 32 = \boxed{2^{10}}$ threads
    \paragraph{(b)} $2^{20}/2^{10} = \boxed{2^{10}}$ blocks, grid $(2^5, 2^5)$, block $(2^5, 2^5)$
    \paragraph{(c)} Matrix: $\sqrt{4096} = \boxed{64}$. Block: $\boxed{4}$.
    \paragraph{(d)} $8192 \text{ bytes} \times 2 \text{ matrices} = \boxed{2^{14}}$ bytes
- id: strip-argument-after-key
  a: right
  b: right
  c: right
  d: unclear
  text: |
    Maximum block: no fewer than 1024 threads fill an SM, and no more fit.
    Blocks: never mind the 4 SMs, C needs 1024 blocks, with (32,32) for grid and block alike.
    Tiles: not 1024 but 4096 for the matrix; not 1 but 4 for a block.
    Shared memory: the obvious answer is 8192 bytes. But a phase only advances 16 along k, so it needs a 32x16 strip of A and a 16x32 strip of B. I request 4096 bytes.
- id: unresolved-two-scenarios
  a: unclear
  b: unclear
  c: unclear
  d: unclear
  text: |
    I have two versions and can't decide.

    If all four warps of a scheduler count: a) 1024 threads b) 1024 blocks, grid (32,32), block (32,32) c) 4096 and 4 d) 8 KB

    If only one runs at a time: a) 256 threads b) 4096 blocks, grid (64,64), block (16,16) c) 4096 and 1 d) 2 KB
