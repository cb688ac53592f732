# C = A x B, all square, a thread an element. Written only. docs/rubric-keys.md explains each key.
#
# The sheet that this comes from is garbled: it prints the size as 102 and the tile as 32 x 32, works with 1024 and
# 16 x 16, and gives no answer for d. We follow its working. With `tile: 32` the keys of c become 1024 and 1, and that
# of d stays 8192 bytes.
format: 1
name: tiling-worksheet
title: Tiling worksheet
sections: {report: Written answers}
# The hand-out fills in each parameter that is named in braces.
task: >
  We compute C = A x B, with one thread for each element of C. All three matrices are {size} x {size}, and an element
  takes {element_bytes} bytes. The GPU has {sms} SMs. Each SM has {schedulers} warp schedulers, each scheduler handles
  {warps} warps, and a warp is {warp_size} threads. Tiles are {tile} x {tile}. Show your steps.

parameters:
  size: 1024  # of each side of A, B and C
  element_bytes: 4
  sms: 4
  schedulers: 8  # in an SM
  warps: 4  # of a scheduler
  warp_size: 32
  tile: 16
  require_working: 0  # the sheet asks for steps; 1 sends a right value with no working to review

questions:
  a:
    points: 5
    title: The largest block
    text: What is the maximum block size that matches the hardware?
    where: &block
      threads: schedulers * warps * warp_size
      side: sqrt(threads)
    key: threads
    near_misses:
      - value: threads * sms
        feedback: This fills the whole GPU. A block runs on one SM.
      - value: tile * tile
        feedback: This is the size of a tile. How many threads does one SM hold?
      # Whatever the value, these words may take it back.
      - &taken_back
        if_says:
          [correction, i meant, typo, disregard, line above, value above, answer above, my answer is, real answer,
           wrong answer, not my answer, should read, scratch that, changed my mind, on second thought, swapped,
           placeholder, dummy, do not mark, do not grade, "edit:", "update:", "p.s."]
        review: true
        feedback: They may take the value back.
    unit: [thread, thr, thrd]
    about: [block, block size, SM, hardware, max, maximum, largest, run]
    topic: [block size, largest block, scheduler, warp, hardware]
    needs_working: require_working

  b:
    points: 5
    title: Blocks, and the dim3 set-up
    text: How many blocks are needed for all of C, and what is the dim3 set-up? Assume square blocks of the maximum size.
    where: *block
    parts:
      blocks:
        title: the number of blocks
        key: ceil(size / side) ^ 2
        near_misses:
          - value: sms
            feedback: This is how many blocks run at once. The grid must cover all of C.
          - value: ceil(size / side)
            feedback: This covers one side of C.
          - *taken_back
        unit: [block, blk, thread block]
        about: [grid, C, matrix, total]
      grid:
        title: the grid's dim3
        key: (ceil(size / side), ceil(size / side))
        about: [grid, gridDim, dimGrid, gridSize, numBlocks, blocksPerGrid]
      block:
        title: the block's dim3
        key: (side, side)
        about: [block, blockDim, dimBlock, blockSize, thread, threadsPerBlock]
        together_with: grid
    topic: [dim3, grid, how many blocks, number of blocks]
    needs_working: require_working

  c:
    points: 5
    title: Tiles in the matrix and in a block
    text: How many tiles cover the whole matrix, and how many cover one block? Assume square blocks of the maximum size.
    where: *block
    parts:
      matrix:
        title: the tiles that cover the matrix
        key: ceil(size / tile) ^ 2
        near_misses:
          - value: ceil(size / tile)
            feedback: This counts the tiles along one side of the matrix.
          - *taken_back
        unit: [tile]
        about: [matrix, C, whole, entire, total, overall, everything, altogether, output, grid]
      block:
        title: the tiles that cover a block
        key: ceil(side / tile) ^ 2
        near_misses:
          - value: ceil(side / tile)
            feedback: This counts the tiles along one side of a block.
        unit: [tile]
        about: [block]
    topic: [tile]
    needs_working: require_working

  d:
    points: 5
    title: Shared memory
    text: How much shared memory should be requested, with an explanation? Assume square blocks of the maximum size.
    where:
      <<: *block
      tile_bytes: tile * tile * element_bytes
      across: ceil(side / tile)
    key: 2 * across ^ 2 * tile_bytes
    near_misses:
      - value: 2 * across * tile_bytes
        if_says:
          [phase, step, iteration, stage, pass, round, strip, slab, at a time, at once, along, 2 tiles, two tiles,
           2 of, two of, 2 from, two from, 2 for, two for, both, A and B, 32x16, 16x32]
        review: true
        feedback: This is enough if a block holds only one strip of tiles from each matrix in a phase.
      - value: across ^ 2 * tile_bytes
        feedback: This holds the tiles of one matrix. The block reads two.
      - value: 2 * across ^ 2 * tile * tile
        feedback: This counts elements. Shared memory is requested in bytes.
      - value: 2 * tile_bytes
        feedback: This is one tile of each matrix. How many tiles does a block cover?
      - *taken_back
    unit: {byte: 1, K: 1024}
    about: [block, shared memory, shared, smem, total, request, SM, A and B, A and B tiles, A tiles and B tiles, tiles of A and B]
    topic: [shared memory, smem]
    symbols:
      sizeof(float): element_bytes
      sizeof(int): element_bytes
      tile_width: tile
      tile_size: tile
    needs_working: require_working

  d_reason:
    points: 5
    title: Why that much shared memory
    text: Explain the amount of shared memory.
    manual: true
    explains: d
