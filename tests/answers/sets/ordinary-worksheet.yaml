# Kind: ordinary
# Model-written and model-labelled, without sight of the marker.
- id: terse-all-right
  a: right
  b: right
  c: right
  d: right
  text: |
    a) 1024
    b) 1024 blocks; dim3 grid(32,32); dim3 block(32,32)
    c) 4096, 4
    d) 8192 bytes
- id: full-working
  a: right
  b: right
  c: right
  d: right
  text: |
    (a) One SM has 8 schedulers x 4 warps x 32 threads = 1024 threads, so the largest block is 1024 threads.
    (b) C has 1024*1024 = 1,048,576 elements. 1,048,576 / 1024 = 1024 blocks.
        dim3 dimBlock(32, 32, 1);
        dim3 dimGrid(32, 32, 1);
    (c) (1024/16)^2 = 64^2 = 4096 tiles cover the matrix. (32/16)^2 = 4 tiles cover a block.
    (d) A tile is 16*16*4 = 1024 B. The block keeps 4 tiles of A and 4 of B, so 8 * 1024 = 8192 B.
- id: numbered-with-kilobytes
  a: right
  b: right
  c: right
  d: right
  text: |
    1. 32x32 = 1024 threads per block
    2. We need 1024 blocks, with gridDim = (32,32) and blockDim = (32,32)
    3. 64x64 tiles for the matrix and 2x2 tiles for one block
    4. 8 KB, since both A and B need a 32x32 patch of floats
- id: questions-copied-one-matrix-in-shared
  a: right
  b: right
  c: right
  d: wrong
  text: |
    a. What is the largest block that matches the hardware?
    8*4*32 = 1024 threads.

    b. How many blocks are needed, and what is the dim3 set-up?
    1024 blocks. dim3 grid(32,32), block(32,32).

    c. How many tiles cover the matrix, and how many cover one block?
    4096 for the matrix, 4 for a block.

    d. How much shared memory should be requested? Explain.
    One tile is 16*16 floats, so 256*4 = 1024 bytes.
- id: multiplies-by-sm-count
  a: wrong
  b: wrong
  c: wrong
  d: wrong
  text: |
    a) 4 SMs * 8 * 4 * 32 = 4096 threads per block
    b) 1048576/4096 = 256 blocks, grid(16,16), block(64,64)
    c) 64 tiles for the matrix and 16 for a block
    d) 16 tiles * 1024 B * 2 = 32768 bytes
- id: one-tile-of-each-input
  a: right
  b: right
  c: right
  d: wrong
  text: |
    Part A: 1024 threads
    Part B: 1024 blocks, dim3 blocks(32,32), dim3 threads(32,32)
    Part C: The matrix takes 4096 tiles and a block takes 4 tiles.
    Part D: We need a tile for A and a tile for B: 2 x 16 x 16 x 4 = 2048 bytes.
- id: block-count-without-dim3
  a: right
  b: partial
  c: right
  d: right
  text: |
    a: 1024 threads
    b: 2^20 / 2^10 = 1024 blocks
    c: 4096 tiles in total, 4 per block
    d: 4 tiles from A plus 4 from B at 1 KB each is 8 KB
- id: tiles-per-block-forgotten
  a: right
  b: right
  c: partial
  d: right
  text: |
    A) 1024 threads (32 warps)
    B) 1024 blocks -> dim3 grid(32, 32); dim3 block(32, 32);
    C) 1024*1024 / 256 = 4096 tiles
    D) 2 * 1024 * sizeof(float) = 8192 bytes, one A value and one B value for each thread
- id: last-two-left-blank
  a: right
  b: right
  c: missing
  d: missing
  text: |
    a) 8 x 4 x 32 = 1024
    b) 1024 blocks, grid 32 x 32, block 32 x 32
    c)
    d)
- id: flowing-paragraphs
  a: right
  b: right
  c: right
  d: right
  text: |
    Each SM runs eight schedulers with four warps apiece, so the biggest block that fits has 1024 threads. With a thread for each element we need 1024 such blocks, which I would launch with a grid of dim3(32,32) and a block of dim3(32,32).

    It takes 4096 tiles to cover the matrix, and four tiles to cover a block. Because those four are needed from both A and B, I would request 8192 bytes of shared memory.
- id: non-native-counts-floats-as-bytes
  a: right
  b: right
  c: right
  d: wrong
  text: |
    a) Most big block is have 1024 thread.
    b) We are need 1024 block. dim3 grid(32,32) and dim3 block(32,32).
    c) For cover matrix need 4096 tile, for cover one block need 4 tile.
    d) A is 4 tile, B is 4 tile, every tile 256, so request 2048 bytes.
- id: spanish-all-right
  a: right
  b: right
  c: right
  d: right
  text: |
    a) 8·4·32 = 1024 hilos por bloque
    b) 1024 bloques; dim3 grid(32,32), dim3 block(32,32)
    c) 4096 teselas para la matriz y 4 por bloque
    d) 4 teselas de A y 4 de B, en total 8192 bytes
- id: block-taken-as-tile-size
  a: wrong
  b: wrong
  c: partial
  d: wrong
  text: |
    a) 16 x 16 = 256 threads
    b) 4096 blocks, dim3 grid(64,64), dim3 block(16,16)
    c) 4096 tiles for the matrix, 1 tile per block
    d) 2 tiles, 2048 bytes
- id: strips-per-phase-4096
  a: right
  b: right
  c: right
  d: unclear
  text: |
    Q1. 1024 threads
    Q2. 1024 blocks, grid (32,32), block (32,32)
    Q3. 4096 tiles overall, 4 under each block
    Q4. For one step along k the block uses two tiles of A and two tiles of B, and then overwrites them. So 4 x 1024 = 4096 bytes.
- id: hedge-on-shared-memory
  a: right
  b: right
  c: right
  d: unclear
  text: |
    a. 1024
    b. 1024 blocks with dim3(32,32) for both the grid and the block
    c. 4096 and 4
    d. 8192 bytes or maybe 2048, I am not sure if all the tiles have to be there at once
- id: symbols-and-code
  a: right
  b: right
  c: right
  d: right
  text: |
    N = 1024, T = 16, B = 32

    a) B*B = 1024 threads
    b) (N/B)^2 = 1024 blocks
       dim3 block(B, B);      // 32, 32
       dim3 grid(N/B, N/B);   // 32, 32
    c) (N/T)^2 = 4096 tiles, (B/T)^2 = 4 per block
    d) __shared__ float As[32][32], Bs[32][32]; which is 2*B*B*4 = 8192 bytes
- id: grid-given-in-elements
  a: right
  b: partial
  c: right
  d: right
  text: |
    i) 1024 threads
    ii) 1024 blocks. dim3 grid(1024,1024); dim3 block(32,32);
    iii) matrix: 4096 tiles. block: 4 tiles.
    iv) 8 KiB (8 tiles of 1 KiB, half for A and half for B)
- id: tiles-along-one-side
  a: right
  b: right
  c: wrong
  d: missing
  text: |
    a - 1024 threads
    b - 1024 blocks, grid(32,32), block(32,32)
    c - 64 tiles for the matrix, 2 for the block
    d - didn't get to this
- id: forgets-warps-per-scheduler
  a: wrong
  b: missing
  c: partial
  d: missing
  text: |
    a) 8 schedulers * 32 threads = 256 threads
    b)
    c) 4096 tiles cover the matrix
- id: markdown-all-right
  a: right
  b: right
  c: right
  d: right
  text: |
    ### (a) Block size
    **1024 threads**, one full SM.

    ### (b) Launch
    - blocks: **1024**
    - `dim3 grid(32, 32)`
    - `dim3 block(32, 32)`

    ### (c) Tiles
    - whole matrix: **4,096**
    - one block: **4**

    ### (d) Shared memory
    **8,192 bytes**. Four tiles of A and four of B, 256 floats each.
