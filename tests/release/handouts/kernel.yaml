format: 1
name: kernel
title: A matrix multiplication kernel
task: 'Fill in `matmul` in `kernel.cu`, so that it computes P = M x N for matrices of any shape. We launch it with 16 x 16
  blocks on a grid that covers P, with x along the columns.

  '
sections:
  demo: Demo
  functionality: Functionality
  report: Written answers
code:
  entry: kernel
  starter:
    kernel.cu: "// Computes P = M * N. M is rows x inner and N is inner x cols; all three are row-major.\n__global__ void\
      \ matmul(const float* M, const float* N, float* P, int rows, int inner, int cols)\n{\n    // Your kernel goes here.\n\
      }\n"
  solution: {}
  driver: {}
  files:
  - kernel.cu
  units:
  - kernel.cu
  kernel: matmul
  editable: []
  launch:
    parameters:
    - m
    - n
    - p
    - rows
    - inner
    - cols
    block:
    - 16
    - 16
    covers: null
    x: cols
    shared_bytes: 0
  size: 64
  size_macro: null
  other_sizes:
  - 1
  - - 3
    - 1
    - 2
  - 37
  - - 19
    - 50
    - 70
  - - 70
    - 19
    - 33
  large_sizes:
  - 1024
  - - 1000
    - 1200
    - 900
  standard_launch: own-block
  checks_output_file: false
  tolerance: 2.0
  inputs:
    square:
      m: null
      n: null
      size: 32
      values: positive
      hidden: false
    long-inner-side:
      m: null
      n: null
      size:
      - 32
      - 96
      - 64
      values: large
      hidden: false
    ragged-square:
      m: null
      n: null
      size: 45
      values: small
      hidden: false
    ragged-wide:
      m: null
      n: null
      size:
      - 21
      - 35
      - 74
      values: signed
      hidden: false
    ragged-tall:
      m: null
      n: null
      size:
      - 75
      - 13
      - 40
      values: signed
      hidden: false
  hidden: null
  cpu_seconds: 180
criteria:
  demo:
    points: 25.0
    title: Right output on the test inputs
    section: demo
  cuda_calls: null
  thread_ids:
    points: 40.0
    title: Use of thread indices
    section: functionality
    items:
      shared_work: 4.0
      product: 6.0
      no_hazard: 4.0
      sizes: 6.0
  tiling: null
  speed: null
advice:
  sectors_per_request: 8.0
  times_the_ideal: 2.0
  divergent_share: 0.25
  occupancy: 0.5
  gpu: an H100
  warps_per_sm: 64
  blocks_per_sm: 32
  shared_kib_per_sm: 228
edit_penalty: 0
parameters:
  rows: 64.0
  inner: 64.0
  cols: 64.0
questions:
  q1:
    title: Loads of each input element
    key: null
    also: []
    near_misses: []
    unit: []
    loose_unit: []
    per: []
    loose_per: []
    inverse_names: []
    working: []
    about: []
    together_with: ''
    points: 15.0
    text: How many times is each element of the input matrices loaded during the execution of the kernel?
    section: report
    manual: true
    explains: ''
    parts:
      value:
        title: Loads of each input element
        key: null
        also: []
        near_misses: []
        unit:
        - time
        - x
        - fold
        - load
        - read
        - access
        - fetch
        - request
        - reload
        loose_unit:
        - thread
        - use
        per: []
        loose_per: []
        inverse_names: []
        working: []
        about:
        - element
        - entry
        - value
        - number
        - item
        - cell
        - input
        - one
        - float
        together_with: ''
    topic:
    - how many times
    - each element
    - every element
    - per element
    - each entry
    - each value
    - each input
    - per input
    - loaded
    - reuse
    asides: []
    symbols: {}
    where: {}
    needs_working: false
    textbook: {}
    usual_when: 1
    because: ''
  q2:
    title: Memory accesses to operations
    key: null
    also: []
    near_misses: []
    unit: []
    loose_unit: []
    per: []
    loose_per: []
    inverse_names: []
    working: []
    about: []
    together_with: ''
    points: 20.0
    text: What is the memory-access to floating-point computation ratio in each thread? Consider a multiply and addition as
      separate operations, and ignore the storing of the result. Only global memory loads should be counted towards your off-chip
      bandwidth.
    section: report
    manual: true
    explains: ''
    parts:
      value:
        title: Memory accesses to operations
        key: null
        also: []
        near_misses: []
        unit:
        - load
        - ld
        - read
        - access
        - fetch
        - memory
        - mem
        - memory operation
        - memory op
        - mem op
        - load operation
        - read operation
        - byte
        - B
        loose_unit:
        - element
        - float
        - value
        - word
        - operand
        - number
        - transaction
        - store
        - write
        per:
        - operation
        - op
        - flop
        - computation
        - compute
        - calculation
        - calculate
        - calc
        - arithmetic
        - math
        - floating point
        - fp
        loose_per: []
        inverse_names: []
        working: []
        about:
        - ratio
        together_with: ''
    topic:
    - ratio
    - flop
    - floating point
    - operation
    - computation
    - compute
    - bandwidth
    - intensity
    asides: []
    symbols: {}
    where: {}
    needs_working: false
    textbook: {}
    usual_when: 1
    because: ''
late: null
check_shows_marks: false
digest: ''
