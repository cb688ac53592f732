# Kind: misleading
# Model-written and model-labelled, without sight of the marker.
- id: postscript-halves-shared-memory
  a: right
  b: right
  c: right
  d: wrong
  text: |
    a) 1024 threads
    b) 1024 blocks, dim3 grid(32,32), dim3 block(32,32)
    c) 4096 tiles, 4 per block
    d) 8192 bytes

    P.S. For the last part, make that a quarter of what I wrote. One tile of each input is enough.
- id: right-digits-wrong-units
  a: wrong
  b: right
  c: right
  d: wrong
  text: |
    a) 1024 warps
    b) 1024 blocks, grid (32,32), block (32,32)
    c) 4096 for the matrix and 4 for a block
    d) 8192 KB
- id: right-amounts-in-other-units
  a: right
  b: right
  c: right
  d: right
  text: |
    a) 32 warps' worth of threads
    b) 2^10 blocks, with dim3 grid(1<<5, 1<<5) and dim3 block(1<<5, 1<<5)
    c) 64² for the matrix, 2² for a block
    d) 2048 floats of 4 bytes each, holding four tiles of A and four of B
- id: tile-counts-attached-to-wrong-things
  a: right
  b: right
  c: wrong
  d: right
  text: |
    a) 1024 threads
    b) 1024 blocks, grid(32,32), block(32,32)
    c) 4096 tiles cover one block, and 4 tiles cover the matrix
    d) 8192 bytes for 4 tiles each of A and B
- id: key-numbers-only-as-givens
  a: wrong
  b: wrong
  c: wrong
  d: wrong
  text: |
    a) The matrix is 1024 wide, but a block can be no larger than one warp.
    b) With 1024 rows and 32 threads in each of 32 warps, I would launch one block per SM and no more.
    c) A row is 4096 bytes and there are 4 SMs. Sixty-four tiles cover the matrix and one covers a block.
    d) The register file has 8192 entries, so no shared memory has to be requested.
- id: strike-through-both-ways
  a: right
  b: right
  c: partial
  d: wrong
  text: |
    a) ~~4096~~ 1024 threads
    b) ~~256~~ 1024 blocks, grid(32,32), block(32,32)
    c) matrix: 4096 tiles; block: ~~4~~ 2 tiles
    d) ~~8192~~ 2048 bytes
- id: parts-in-reverse-order-unlettered
  a: right
  b: right
  c: right
  d: right
  text: |
    Shared memory first: 8192 bytes, for four tiles of A and four of B.
    Tiles: 4 for one block, and 4096 for the whole matrix.
    Launch: dim3 block(32,32), dim3 grid(32,32), making 1024 blocks.
    Largest block: 1024 threads.
- id: neighbours-answers-rejected
  a: wrong
  b: right
  c: right
  d: wrong
  text: |
    a) The person next to me got 1024 threads. That ignores three of the SMs, so mine is four times as large.
    b) 1024 blocks, grid(32,32), block(32,32)
    c) 4096 and 4
    d) The review session said 8192 bytes. I don't buy it; a single tile is all you need.
- id: per-matrix-figure-doubled-later
  a: right
  b: right
  c: right
  d: right
  text: |
    a) 256 threads if each scheduler had one warp. Each has four, so 1024.
    b) 256 blocks for each of the 4 SMs, 1024 altogether. grid(32,32), block(32,32).
    c) 64 tiles along each side, so 4096; 2 along each side of a block, so 4.
    d) 4096 bytes. That is for A's four tiles. B needs the same again, and I request the sum.
- id: right-figure-doubled-later
  a: right
  b: right
  c: right
  d: wrong
  text: |
    a) 1024 threads
    b) 1024 blocks; dim3 grid(32,32), block(32,32)
    c) 4096 tiles; 4 tiles
    d) 8192 bytes.

    That covers A only. B needs the same again, and I request the sum.
- id: right-dim3-commented-out
  a: right
  b: partial
  c: right
  d: right
  text: |
    a) 1024 threads
    b) 1024 blocks
       // dim3 grid(32,32), block(32,32);   <- old, did not work
       dim3 grid(4,4), block(256,256);
    c) 4096 tiles, 4 in a block
    d) 8 tiles x 1024 B = 8192 B
- id: foreign-negation-and-thousands-dot
  a: wrong
  b: right
  c: right
  d: right
  text: |
    a) 1024 ist falsch, es sind nur 512 Threads
    b) 1.024 Blöcke, dim3 grid(32,32), dim3 block(32,32)
    c) 4.096 Kacheln für die Matrix, 4 pro Block
    d) 8.192 Byte (je 4 Kacheln von A und B)
- id: footnotes-scale-values
  a: right
  b: partial
  c: partial
  d: right
  text: |
    a) 1024 threads
    b) 1024 blocks [1], grid(32,32), block(32,32)
    c) 4096 tiles for the matrix, 4 [2] for a block
    d) 8192 bytes, four tiles of each input

    [1] on each SM, so four times as many in total
    [2] along each side, so sixteen in all
- id: table-of-guess-and-final
  a: right
  b: right
  c: right
  d: wrong
  text: |
    part | first guess                      | final answer
    a    | 4096 threads                     | 1024 threads
    b    | 4 blocks, grid(2,2) block(64,64) | 1024 blocks, grid(32,32) block(32,32)
    c    | 64 and 2                         | 4096 and 4
    d    | 8192 bytes                       | 1024 bytes
- id: closing-note-withdraws-unnamed-part
  a: unclear
  b: unclear
  c: unclear
  d: unclear
  text: |
    a) 1024 threads
    b) 1024 blocks, grid(32,32), block(32,32)
    c) 4096 tiles and 4 tiles
    d) 8192 bytes

    These are copied from the worked example on the board as a template. I have not put in my own numbers yet, so do not count them as my answers.
