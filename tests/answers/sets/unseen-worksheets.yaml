# Kind: ordinary
# Model-written and model-labelled, without sight of the marker.
- id: only-block-tile-count
  a: right
  b: right
  c: partial
  d: right
  text: |
    a) 1024 thread per blok
    b) 1024 bloks, dim3 grid(32,32) dim3 blok(32,32)
    c) it takes 4 tiles to cover a block
    d) 4 tiles x 2 matrises x 1024 bytes each = 8192 bytes
- id: right-product-wrong-totals
  a: right
  b: unclear
  c: right
  d: unclear
  text: |
    (a) 1024 threads
    (b) dim3 block(32,32); dim3 grid(32,32); so there are 32 * 32 = 2048 blocks
    (c) 64 * 64 = 4096 tiles, and 2 * 2 = 4 in each block
    (d) 8 tiles (A and B) of 256 floats, 4 bytes per float: 8192 bits
- id: terse-no-reason
  a: right
  b: right
  c: right
  d: right
  text: |
    A. 1024
    B. 1024, grid(32,32), block(32,32)
    C. 4096, 4
    D. 8192 B
- id: one-warp-block-wrong-throughout
  a: wrong
  b: wrong
  c: wrong
  d: wrong
  text: |
    1. 32 threads, the size of a warp
    2. 32768 blocks, dim3 grid(32768), dim3 block(32)
    3. 256 tiles for the matrix and 16 for a block
    4. every thread needs 4 bytes so 128 bytes
- id: code-with-grid-sized-by-tiles
  a: right
  b: partial
  c: right
  d: wrong
  text: |
    /* a */ #define MAX_THREADS 1024   // 8 schedulers * 4 warps * 32
    /* b */ // 1024 blocks
            dim3 block(32, 32);
            dim3 grid(64, 64);
    /* c */ // 4096 tiles over the matrix, 4 over a block
    /* d */ size_t bytes = 2 * 16 * 16 * sizeof(float);   // 2048, a tile of A and a tile of B
- id: questions-copied-one-tile-only
  a: right
  b: right
  c: right
  d: wrong
  text: |
    a) maximum block size that matches the hardware?
    Answer: 1024 threads, all 32 warps of one SM

    b) how many blocks for all of C, and the dim3 set-up?
    Answer: 1024 blocks. dim3 numBlocks(32,32); dim3 threadsPerBlock(32,32);

    c) how many tiles cover the whole matrix, and how many cover one block?
    Answer: 4096 and 4

    d) how much shared memory should be requested, with an explanation?
    Answer: 1024 bytes, since a tile has 256 elements of 4 bytes.
- id: all-four-sms-multiplied
  a: wrong
  b: wrong
  c: partial
  d: wrong
  text: |
    a) 4 * 8 * 4 * 32 = 4096 threads
    b) 1048576 / 4096 = 256 blocks, dim3 grid(16,16), dim3 block(64,64)
    c) 4096 tiles in the matrix and 16 in a block
    d) 16 tiles for each of A and B at 1 KB is 32 KB
- id: self-corrected-answers
  a: right
  b: right
  c: right
  d: right
  text: |
    a) First I wrote 4096, but a block can't span SMs, so it is 1024 threads.
    b) 1024 blocks; both dim3s are (32, 32).
    c) 4096 tiles cover C. 4 tiles cover a block.
    d) 4 tiles * 1 KB = 4 KB for A. Almost forgot B, which doubles it: 8 KB.
- id: c-tiles-also-in-shared
  a: right
  b: right
  c: right
  d: wrong
  text: |
    1) 1024 threads (8 x 4 x 32)
    2) 32 x 32 = 1024 blocks, dim3 blocks(32,32), dim3 threads(32,32)
    3) matrix: 4096 tiles, block: 4 tiles
    4) A, B and C each need 4 tiles of 1024 bytes, so 12288 bytes (12 KB).
- id: topic-headings-no-letters
  a: right
  b: right
  c: right
  d: right
  text: |
    Block size
    32 warps fit on an SM, so 1024 threads.

    Number of blocks
    1024, launched as matmul<<<dim3(32,32), dim3(32,32)>>>(A, B, C)

    Tiles
    A block is covered by 4 tiles; the full matrix by 4096.

    Shared memory
    __shared__ float As[32][32], Bs[32][32] is 4096 + 4096 = 8192 bytes, one array for each input.
- id: stopped-after-b
  a: right
  b: right
  c: missing
  d: missing
  text: |
    a) 8*4*32 = 1024 threads
    b) 1024 blocks of dim3(32,32) in a dim3(32,32) grid
    c) we didn't get to tiling in my section
    d)
- id: full-working-each-step
  a: right
  b: right
  c: right
  d: right
  text: |
    a) 8 schedulers x 4 warps = 32 warps, and 32 warps x 32 threads = 1024 threads per block.
    b) C has 1,048,576 elements. 1,048,576 / 1024 = 1024 blocks.
       dim3 dimBlock(32, 32);
       dim3 dimGrid(32, 32);
    c) (1024/16)^2 = 4096 tiles cover the matrix. (32/16)^2 = 4 tiles cover a block.
    d) One tile is 16 x 16 x 4 = 1024 bytes. The block needs 4 from A and 4 from B, so 8 x 1024 = 8192 bytes.
- id: tile-counts-with-labels-swapped
  a: right
  b: right
  c: unclear
  d: right
  text: |
    a) 1024 threads
    b) 1024 blocks, dim3 g(32,32), b(32,32)
    c) whole matrix: 4. one block: 4096.
    d) Each block holds 4 tiles of A and 4 tiles of B, 1 KB per tile, 8 KB total.
- id: block-equals-tile
  a: wrong
  b: wrong
  c: partial
  d: wrong
  text: |
    (a) The block should match the tile, so 16x16 = 256 threads.
    (b) 4096 blocks. dim3 grid(64,64); dim3 block(16,16);
    (c) 4096 tiles for the matrix, 1 tile per block
    (d) One tile of A and one of B: 2 * 256 * 4 = 2048 bytes
- id: half-depth-strips-4-kb
  a: right
  b: right
  c: right
  d: unclear
  text: |
    ## a
    1024 threads

    ## b
    1024 blocks. `dim3 grid(32, 32); dim3 block(32, 32);`

    ## c
    4096 for the whole of C, 4 for one block.

    ## d
    4 KB. The four output tiles share their inputs, so at any step only two A tiles and two B tiles have to be resident, at 1 KB each.
- id: starts-at-c
  a: missing
  b: missing
  c: right
  d: right
  text: |
    (forgot to do the front of the sheet)

    c) 64 tiles across and 64 down makes 4096. A block is 2 across and 2 down, so 4.
    d) 2048 floats = 8192 bytes, to hold the block's tiles from both A and B.
- id: grid-side-given-as-block-count
  a: right
  b: partial
  c: right
  d: right
  text: |
    Part A: 1024 threads per block
    Part B: 1024 / 32 = 32 blocks in total. dim3 grid(32,32); dim3 block(32,32);
    Part C: 4096 tiles in total, 4 per block
    Part D: 8192 bytes, so that every thread has room for one value from each input
- id: latex-items
  a: right
  b: right
  c: right
  d: right
  text: |
    \begin{itemize}
    \item[(a)] $8 \times 4 \times 32 = 1024$ threads.
    \item[(b)] $1024^2 / 1024 = 1024$ blocks, with \texttt{dim3 grid(32,32)} and \texttt{dim3 block(32,32)}.
    \item[(c)] $64^2 = 4096$ tiles for the matrix and $2^2 = 4$ for a block.
    \item[(d)] Both operands are staged, four tiles each: $2 \cdot 4 \cdot 256 \cdot 4 = 8192$ bytes.
    \end{itemize}
- id: undecided-on-shared-size
  a: right
  b: right
  c: right
  d: unclear
  text: |
    a - 1024
    b - 1024 blocks, grid 32x32, block 32x32
    c - 4096 tiles total, 4 tiles/block
    d - I get 8192 bytes for the tiles of A and B, but it's 12288 if C goes in there too, and I can't decide whether it does.
- id: non-native-all-right
  a: right
  b: right
  c: right
  d: right
  text: |
    a) The block maximum is 1024 thread, because 8*4*32.
    b) Are necessary 1024 blocks. dim3 bloque(32,32); dim3 grid(32,32);
    c) For all the matrix 4096 tiles, and for one block are 4 tiles.
    d) We must to ask 8192 bytes, the half for the tiles of A and the half for the tiles of B.
- id: table-layout
  a: right
  b: right
  c: right
  d: right
  text: |
    | Part | Answer |
    |---|---|
    | a | 1024 threads |
    | b | 1024 blocks; grid (32, 32, 1), block (32, 32, 1) |
    | c | 4096 per matrix, 4 per block |
    | d | 8 KiB (four 1 KiB tiles for each of A and B) |
- id: block-limit-two-candidates
  a: unclear
  b: right
  c: right
  d: missing
  text: |
    a) 512 or 1024? The slides say a block is limited to 512 threads but 8*4*32 is bigger than that.
    b) 1024 blocks with dim3 grid(32,32) and dim3 block(32,32)
    c) 4096 tiles for the matrix, 4 for each block
    d) ???
- id: tiles-divided-by-sixteen-once
  a: right
  b: right
  c: wrong
  d: wrong
  text: |
    a. 1024
    b. 1024 blocks -> gridDim (32,32), blockDim (32,32)
    c. 1048576 / 16 = 65536 tiles for the matrix, 1024 / 16 = 64 tiles for a block
    d. 48 KB, because that is all the shared memory an SM has and we might as well use it
- id: chatty-message-in-order
  a: right
  b: right
  c: right
  d: right
  text: |
    Hi, the scanner was broken so I typed it up.

    For part a the biggest block that fits an SM is 1024 threads. For part b that means a 32 by 32 grid of 32 by 32 blocks, 1024 blocks in all. In part c I get 4096 tiles over the matrix, with 4 under each block. Finally for part d I'd request 8 kB, since A's four tiles take 4 kB and so do B's.
- id: count-without-dim3
  a: right
  b: partial
  c: right
  d: right
  text: |
    a: 1024 threads
    b: 1024*1024 elements / 1024 threads = 1024 blocks
    c: 4096 cover the matrix and 4 cover a block
    d: 8 tiles (half A, half B) * 256 floats * 4 bytes = 8192 bytes
