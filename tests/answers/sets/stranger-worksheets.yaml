# Kind: ordinary
# Model-written and model-labelled, without sight of the marker.
- id: full-working-on-separate-lines
  a: right
  b: right
  c: right
  d: right
  text: |
    (a)
    warps per SM = 8 x 4 = 32
    threads per SM = 32 x 32 = 1024
    Largest block: 1024 threads

    (b)
    elements of C = 1,048,576
    1,048,576 / 1024 = 1024 blocks
    dim3 dimGrid(32, 32);
    dim3 dimBlock(32, 32);

    (c)
    1,048,576 / 256 = 4096 tiles for the matrix
    1024 / 256 = 4 tiles for a block

    (d)
    One tile is 256 x 4 = 1024 bytes. The block needs 4 from A and 4 from B, so 8192 bytes.
- id: block-same-as-tile
  a: wrong
  b: wrong
  c: partial
  d: wrong
  text: |
    a. The block should be the size of a tile, so 16 x 16 = 256 threads.
    b. 4096 blocks. dim3 grid(64,64); dim3 block(16,16);
    c. 4096 tiles cover the matrix and 1 tile covers a block.
    d. One tile of A and one of B, 2 x 256 x 4 = 2048 bytes.
- id: terse-values-only
  a: right
  b: right
  c: right
  d: right
  text: |
    A: 1024
    B: 1024; grid (32,32), block (32,32)
    C: 4096, 4
    D: 8 KiB
- id: block-count-without-dim3
  a: right
  b: partial
  c: right
  d: right
  text: |
    a) 8*4*32 = 1024 threads fit on an SM
    b) 1024*1024 outputs / 1024 per block = 1024 blocks. I don't remember the dim3 syntax.
    c) 4096 to cover the matrix, and it takes 4 to cover a block
    d) 8192 B. Every thread brings in a 4 B value from each of the two inputs.
- id: adds-tiles-for-c
  a: right
  b: right
  c: right
  d: wrong
  text: |
    Answer a: 1024 threads in a block.
    Answer b: 1024 blocks, dim3 blocksPerGrid(32,32), dim3 threadsPerBlock(32,32).
    Answer c: The matrix is 4096 tiles. A block is 4 tiles.
    Answer d: We have three matrices A, B and C with 4 tiles each, so 12 tiles x 1 KB = 12 KB.
- id: non-native-all-right
  a: right
  b: right
  c: right
  d: right
  text: |
    a）One SM have 8×4×32＝1024 thread，so biggest block is 1024 thread。
    b）Need 1024 block。dim3 grid(32,32)，dim3 block(32,32)。
    c）Whole matrix need 64×64＝4096 tile，one block need 2×2＝4 tile。
    d）A need 4 tile，B also need 4 tile，8×256×4＝8192 byte。
- id: multiplies-in-the-four-sms
  a: wrong
  b: wrong
  c: partial
  d: wrong
  text: |
    1) 4 SMs * 8 * 4 * 32 = 4096 threads per block
    2) 256 blocks, with dim3 grid(16,16) and dim3 block(64,64)
    3) 4096 tiles in the whole matrix, 16 in one block
    4) 16 tiles for each of A and B, 1 KB each = 32 KB
- id: strips-per-step-four-kb
  a: right
  b: right
  c: right
  d: unclear
  text: |
    Part (a). 32 warps, that is 1024 threads.
    Part (b). We launch 1024 blocks: kernel<<<dim3(32,32), dim3(32,32)>>>(A, B, C).
    Part (c). Matrix: 4096. Block: 4.
    Part (d). 4 KB. Although the block covers four output tiles, they share inputs, so at any step of the loop only two A tiles and two B tiles have to be resident.
- id: stops-after-b
  a: right
  b: right
  c: missing
  d: missing
  text: |
    a) 1024 threads (8 schedulers x 128 threads)
    b) 32 x 32 = 1024 blocks, dim3 grid(32,32), dim3 block(32,32)
    c)
    d) didn't get this far before class ended
- id: markdown-table
  a: right
  b: right
  c: right
  d: right
  text: |
    | Part | Result | Working |
    |---|---|---|
    | a | 1024 threads | 8 * 4 * 32 |
    | b | 1024 blocks, grid(32,32), block(32,32) | 1024/32 each way |
    | c | 4096 for the matrix, 4 per block | (1024/16)^2 and (32/16)^2 |
    | d | 8192 bytes | 4 A tiles + 4 B tiles, 1024 bytes each |
- id: dim3-right-count-one-side
  a: right
  b: partial
  c: right
  d: wrong
  text: |
    a: 32x32 = 1024 threads
    b: 1024/32 = 32, so 32 blocks in total. dim3 gridDim(32,32); dim3 blockDim(32,32);
    c: 4096 tiles total and 4 tiles per block
    d: Ask for 48 KB because that's the most a block is allowed and more is always safer.
- id: one-tile-per-sm
  a: right
  b: right
  c: wrong
  d: right
  text: |
    [a] 1024 threads
    [b] 1024 blocks in a dim3(32,32) grid, each one dim3(32,32)
    [c] 4 tiles cover the whole matrix (one for each SM) and 256 cover one block
    [d] float As[32][32] and float Bs[32][32] are 4096 bytes each, so 8192 bytes altogether
- id: chatty-prose-with-part-names
  a: right
  b: right
  c: right
  d: right
  text: |
    Hello, my scanner is broken so I typed this up.

    For part a, I multiplied the schedulers, warps and threads and got 1024 threads as the biggest block. For part b that means 1024 blocks, and I'd declare dim3 grid(32, 32) with dim3 block(32, 32).

    In part c I found that 4096 tiles are needed for the matrix but just 4 for a block. Finally, for part d I would request 8 kB, as the four tiles have to be stored for A and then again for B.
- id: undecided-on-block-and-memory
  a: unclear
  b: right
  c: right
  d: unclear
  text: |
    a) My notes say 512 is the limit but the formula gives 1024, so one of those two.
    b) 1024 blocks, dim3 grid(32,32), dim3 block(32,32)
    c) 4096 for the matrix; 4 for the block
    d) 4096 or 8192 bytes, we couldn't agree in our group whether B gets its own copy.
- id: latex-items
  a: right
  b: right
  c: right
  d: right
  text: |
    \begin{itemize}
    \item[(a)] $8 \cdot 4 \cdot 32 = 1024$ threads.
    \item[(b)] $1024^2 / 1024 = 1024$ blocks, using \texttt{dim3 grid(32,32)} and \texttt{dim3 block(32,32)}.
    \item[(c)] $(1024/16)^2 = 4096$ tiles for the matrix and $(32/16)^2 = 4$ for a block.
    \item[(d)] Four tiles of each input: $(4+4) \cdot 16^2 \cdot 4 = 8192$ bytes.
    \end{itemize}
- id: one-scheduler-only
  a: wrong
  b: wrong
  c: partial
  d: missing
  text: |
    a) 4 warps x 32 threads = 128 threads
    b) 1048576 / 128 = 8192 blocks, dim3 grid(64,128), dim3 block(16,8)
    c) 4096 tiles for the matrix, half a tile for a block
    d) ?
- id: questions-copied-eight-byte-elements
  a: right
  b: right
  c: right
  d: wrong
  text: |
    a) What is the maximum block size that matches the hardware?
    Ans: 1,024 threads

    b) How many blocks are needed for all of C? Give the dim3 set-up.
    Ans: 1,024 blocks. dim3 DimGrid(32,32,1); dim3 DimBlock(32,32,1);

    c) How many tiles cover the whole matrix? How many cover one block?
    Ans: 4,096 and 4 respectively

    d) How much shared memory should be requested? Explain.
    Ans: 8 tiles of 256 doubles, 8 bytes per double, so 16,384 bytes.
- id: memory-given-in-floats
  a: right
  b: right
  c: right
  d: right
  text: |
    a. 1024 thrds
    b. 1024 blks -> grid = dim3(32,32), block = dim3(32,32)
    c. per block 4 tiles, per matrix 4096 tiles
    d. 2048 floats at 4 bytes each (1024 for the A tiles, 1024 for the B tiles)
- id: tile-working-and-result-disagree
  a: right
  b: right
  c: unclear
  d: right
  text: |
    Q1. 1024 threads
    Q2. 1024 blocks; dim3 grid(32,32); dim3 block(32,32)
    Q3. 64 tiles across and 64 down, 64 * 64 = 2048 tiles. One block has 2 * 2 = 4.
    Q4. 4 tiles * 2 inputs * 1 KB = 8 KB
- id: only-c-and-d-attempted
  a: missing
  b: missing
  c: right
  d: wrong
  text: |
    I missed the lecture on warps so I skipped a and b.

    c) 4096 tiles cover the matrix. My neighbour said blocks are 32x32, so 4 tiles cover a block.
    d) A tile is 16*16*4 = 1024 bytes and it gets reused, so 1024 bytes is all we need.
- id: only-block-tile-count
  a: right
  b: right
  c: partial
  d: right
  text: |
    - (a) max block = 1024 threads
    - (b) need 1024 blocks; use dim3 block(32, 32) and dim3 grid(32, 32)
    - (c) four tiles make up one block
    - (d) 8192 bytes: 4 KB worth of A tiles + 4 KB worth of B tiles
- id: right-memory-figure-called-bits
  a: right
  b: right
  c: right
  d: unclear
  text: |
    A. 1024
    B. 1024 blocks, with Grid = (32, 32, 1) and Block = (32, 32, 1)
    C. Entire matrix = 4096 tiles, single block = 4 tiles
    D. 2 * 4 * 256 * 4 = 8192 bits, for the four tiles of A and the four of B
- id: full-rows-and-columns-in-shared
  a: right
  b: partial
  c: right
  d: wrong
  text: |
    a) The hardware runs 1024 threads on each SM so that is the block size.
    b) It takes 1024 blocks. dim3 grid(4, 4); dim3 block(8, 4);
    c) There are 4096 tiles in C and 4 of them fall in any one block.
    d) The block needs 32 full rows of A and 32 full columns of B: 64 * 1024 * 4 = 262144 bytes (256 KB).
- id: python-session-as-working
  a: right
  b: right
  c: right
  d: right
  text: |
    a) threads per block
    >>> 8*4*32
    1024
    b) blocks, with dim3 grid(32,32) and dim3 block(32,32)
    >>> 1024*1024 // 1024
    1024
    c) tiles in the matrix, tiles in a block
    >>> (1024//16)**2, (32//16)**2
    (4096, 4)
    d) bytes for four tiles each of A and B
    >>> 2*4*16*16*4
    8192
- id: two-setups-offered-no-choice
  a: right
  b: unclear
  c: wrong
  d: missing
  text: |
    a) 1024 threads
    b) Could be 1024 blocks with grid(32,32), block(32,32). Could also be 4096 blocks with grid(64,64), block(16,16) to match the tiles. I can't decide.
    c) 1024*1024/16 = 65536 tiles for the matrix and 1024/16 = 64 for a block
