format: 1
name: tiling-worksheet
title: Tiling worksheet
task: 'We compute C = A x B, with one thread for each element of C. All three matrices are {size} x {size}, and an element
  takes {element_bytes} bytes. The GPU has {sms} SMs. Each SM has {schedulers} warp schedulers, each scheduler handles {warps}
  warps, and a warp is {warp_size} threads. Tiles are {tile} x {tile}. Show your steps.

  '
sections:
  report: Written answers
code: null
criteria:
  demo: null
  cuda_calls: null
  thread_ids: null
  tiling: null
  speed: null
parts: {}
questions_about: ''
course_files: []
advice:
  sectors_per_request: 8
  times_the_ideal: 2
  divergent_share: 0.25
  occupancy: 0.5
  gpu: an H100
  warps_per_sm: 64
  blocks_per_sm: 32
  shared_kib_per_sm: 228
edit_penalty: 0
parameters:
  size: 1024.0
  element_bytes: 4.0
  sms: 4.0
  schedulers: 8.0
  warps: 4.0
  warp_size: 32.0
  tile: 16.0
  require_working: 0.0
questions:
  a:
    title: The largest block
    key: null
    also: []
    near_misses: []
    form: number
    unit:
      thread: 1.0
      thr: 1.0
      thrd: 1.0
    loose_unit: {}
    per: {}
    loose_per: {}
    inverse_names: []
    working: []
    about:
    - block
    - block size
    - SM
    - hardware
    - max
    - maximum
    - largest
    - run
    together_with: ''
    points: 5.0
    text: What is the maximum block size that matches the hardware?
    section: report
    manual: true
    explains: ''
    parts: {}
    topic:
    - block size
    - largest block
    - scheduler
    - warp
    - hardware
    asides: []
    symbols: {}
    where: {}
    needs_working: false
    textbook: {}
    intended: {}
    intended_when: 1
    usual_when: 1
    because: ''
  b:
    title: Blocks, and the dim3 set-up
    key: null
    also: []
    near_misses: []
    form: null
    unit: []
    loose_unit: []
    per: []
    loose_per: []
    inverse_names: []
    working: []
    about: []
    together_with: ''
    points: 5.0
    text: How many blocks are needed for all of C, and what is the dim3 set-up?
    section: report
    manual: true
    explains: ''
    parts:
      blocks:
        title: the number of blocks
        key: null
        also: []
        near_misses: []
        form: number
        unit:
          block: 1.0
          blk: 1.0
          thread block: 1.0
        loose_unit: {}
        per: {}
        loose_per: {}
        inverse_names: []
        working: []
        about:
        - grid
        - C
        - matrix
        - total
        together_with: ''
      grid:
        title: the grid's dim3
        key: null
        also: []
        near_misses: []
        form: dim3
        unit: {}
        loose_unit: {}
        per: {}
        loose_per: {}
        inverse_names: []
        working: []
        about:
        - grid
        - gridDim
        - dimGrid
        - gridSize
        - numBlocks
        - blocksPerGrid
        - dim3 blocks
        together_with: ''
      block:
        title: the block's dim3
        key: null
        also: []
        near_misses: []
        form: dim3
        unit: {}
        loose_unit: {}
        per: {}
        loose_per: {}
        inverse_names: []
        working: []
        about:
        - block
        - blockDim
        - dimBlock
        - blockSize
        - thread
        - threadsPerBlock
        - dim3 threads
        together_with: ''
    topic:
    - dim3
    - grid
    - how many blocks
    - number of blocks
    asides: []
    symbols: {}
    where: {}
    needs_working: false
    textbook: {}
    intended: {}
    intended_when: 1
    usual_when: 1
    because: ''
  c:
    title: Tiles in the matrix and in a block
    key: null
    also: []
    near_misses: []
    form: null
    unit: []
    loose_unit: []
    per: []
    loose_per: []
    inverse_names: []
    working: []
    about: []
    together_with: ''
    points: 5.0
    text: How many tiles cover the whole matrix, and how many cover one block?
    section: report
    manual: true
    explains: ''
    parts:
      matrix:
        title: the tiles that cover the matrix
        key: null
        also: []
        near_misses: []
        form: number
        unit:
          tile: 1.0
        loose_unit: {}
        per: {}
        loose_per: {}
        inverse_names: []
        working: []
        about:
        - matrix
        - C
        - whole
        - entire
        - total
        - overall
        - everything
        - altogether
        - output
        - grid
        together_with: ''
      block:
        title: the tiles that cover a block
        key: null
        also: []
        near_misses: []
        form: number
        unit:
          tile: 1.0
        loose_unit: {}
        per: {}
        loose_per: {}
        inverse_names: []
        working: []
        about:
        - block
        together_with: ''
    topic:
    - tile
    asides: []
    symbols: {}
    where: {}
    needs_working: false
    textbook: {}
    intended: {}
    intended_when: 1
    usual_when: 1
    because: ''
  d:
    title: Shared memory
    key: null
    also: []
    near_misses: []
    form: number
    unit:
      byte: 1.0
      K: 1024.0
    loose_unit:
      float: element_bytes
      element: element_bytes
    per: {}
    loose_per: {}
    inverse_names: []
    working: []
    about:
    - block
    - shared memory
    - shared
    - smem
    - total
    - request
    - SM
    - A and B
    - A and B tiles
    - A tiles and B tiles
    - tiles of A and B
    together_with: ''
    points: 5.0
    text: How much shared memory should be requested, with an explanation?
    section: report
    manual: true
    explains: ''
    parts: {}
    topic:
    - shared memory
    - smem
    asides: []
    symbols:
      sizeof(float): element_bytes
      sizeof(int): element_bytes
      tile_width: tile
      tile_size: tile
    where: {}
    needs_working: false
    textbook: {}
    intended: {}
    intended_when: 1
    usual_when: 1
    because: ''
  d_reason:
    title: Why that much shared memory
    key: null
    also: []
    near_misses: []
    form: null
    unit: {}
    loose_unit: {}
    per: {}
    loose_per: {}
    inverse_names: []
    working: []
    about: []
    together_with: ''
    points: 5.0
    text: Explain the amount of shared memory.
    section: report
    manual: true
    explains: d
    parts: {}
    topic: []
    asides: []
    symbols: {}
    where: {}
    needs_working: false
    textbook: {}
    intended: {}
    intended_when: 1
    usual_when: 1
    because: ''
late: null
check_shows_marks: false
check_finds_line: true
