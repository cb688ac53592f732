format: 1
name: libwb-basic
title: Basic matrix multiplication (libwb)
task: 'Fill in the kernel and `main` in `template.cu`, so that the device computes C = A x B for matrices of any shape.

  '
sections:
  demo: Demo
  functionality: Functionality
  report: Written answers
code:
  entry: main
  call: null
  driver: {}
  launch: null
  struct: null
  starter:
    template.cu: "#include <wb.h>\n\n// Computes C = A * B.\n__global__ void matrixMultiply(float* A, float* B, float* C,\
      \ int numARows, int numAColumns,\n                               int numBRows, int numBColumns, int numCRows, int numCColumns)\n\
      {\n    // Your kernel goes here.\n}\n\nint main(int argc, char** argv)\n{\n    wbArg_t args = wbArg_read(argc, argv);\n\
      \    int numARows, numAColumns, numBRows, numBColumns;\n    float* hostA = (float*)wbImport(wbArg_getInputFile(args,\
      \ 0), &numARows, &numAColumns);\n    float* hostB = (float*)wbImport(wbArg_getInputFile(args, 1), &numBRows, &numBColumns);\n\
      \    int numCRows = numARows, numCColumns = numBColumns;\n    float* hostC = (float*)calloc(numCRows * numCColumns,\
      \ sizeof(float));\n\n    // Your host code goes here: compute hostC on the device.\n\n    wbSolution(args, hostC, numCRows,\
      \ numCColumns);\n    free(hostA);\n    free(hostB);\n    free(hostC);\n    return 0;\n}\n"
  solution: {}
  folder: ''
  files:
  - template.cu
  units:
  - template.cu
  defines: {}
  student_defines: null
  include_paths: []
  kernel: matrixMultiply
  any_kernel_name: true
  editable: []
  matrix_names:
  - A
  - B
  - C
  type: float
  layout: row-major
  padding: 0
  alpha: null
  beta: null
  precision: null
  tolerance: 2.0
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
  - - 97
    - 32
    - 64
  - - 64
    - 97
    - 32
  - - 32
    - 64
    - 97
  large_sizes:
  - 1024
  - - 1000
    - 1200
    - 900
  estimate_for: {}
  square: false
  multiple_of: 1
  standard_launch: own-block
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
  checks_output_file: false
  cpu_seconds: 180
criteria:
  demo:
    points: 25.0
    title: Right output on the test inputs
    section: demo
  cuda_calls:
    points: 20.0
    title: CUDA calls
    section: functionality
    items:
      memory: 4.0
      inputs: 4.0
      launch: 4.0
      result: 4.0
      no_failure: 2.0
      freed: 2.0
  thread_ids:
    points: 20.0
    title: Use of thread indices
    section: functionality
    items:
      shared_work: 4.0
      product: 6.0
      no_hazard: 4.0
      sizes: 6.0
  tiling: null
  speed: null
parts: {}
questions_about: ''
course_files: []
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
    form: number
    unit:
      time: 1.0
      number of times: 1.0
      x: 1.0
      fold: 1.0
      load: 1.0
      read: 1.0
      access: 1.0
      fetch: 1.0
      request: 1.0
      reload: 1.0
    loose_unit:
      thread: 1.0
      use: 1.0
    per: {}
    loose_per: {}
    inverse_names: []
    working: []
    about:
    - element
    - entry
    - value
    - number
    - item
    - cell
    - coefficient
    - input
    - float
    - M
    - N
    together_with: ''
    points: 15.0
    text: How many times is each element of the input matrices loaded during the execution of the kernel?
    section: report
    manual: true
    explains: ''
    parts: {}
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
    - how often
    asides: []
    symbols:
      width: inner
      height: rows
      n: inner
      w: inner
      dim: inner
      dimension: inner
      matrix_size: inner
      matrix size: inner
      matrix_width: inner
      matrix width: inner
      matrix dimension: inner
      matrix is wide: inner
      as many times as the matrix is wide: inner
      matrix is tall: rows
      M.height: rows
      M.width: inner
      N.height: inner
      N.width: cols
      P.height: rows
      P.width: cols
      numARows: rows
      numAColumns: inner
      numBRows: inner
      numBColumns: cols
      numCRows: rows
      numCColumns: cols
      tile_width: sqrt(threads_per_block)
      tile width: sqrt(threads_per_block)
      tile_size: sqrt(threads_per_block)
      tile size: sqrt(threads_per_block)
      block_size: sqrt(threads_per_block)
      block_width: sqrt(threads_per_block)
      T: sqrt(threads_per_block)
      blockDim.x: block_x
      blockDim.y: block_y
    where: {}
    needs_working: false
    textbook: {}
    intended: {}
    intended_when: 1
    usual_when: 1
    because: ''
  q2:
    title: Memory accesses to operations
    key: null
    also: []
    near_misses: []
    form: ratio
    unit:
      load: 1.0
      ld: 1.0
      read: 1.0
      access: 1.0
      fetch: 1.0
      memory: 1.0
      mem: 1.0
      memory operation: 1.0
      memory op: 1.0
      mem op: 1.0
      load operation: 1.0
      read operation: 1.0
      byte: 1 / 4
      B: 1 / 4
    loose_unit:
      element: 1.0
      float: 1.0
      value: 1.0
      word: 1.0
      operand: 1.0
      number: 1.0
      transaction: 1.0
    per:
      operation: 1.0
      op: 1.0
      flop: 1.0
      computation: 1.0
      compute: 1.0
      calculation: 1.0
      calculate: 1.0
      calc: 1.0
      arithmetic: 1.0
      math: 1.0
      floating point: 1.0
      fp: 1.0
    loose_per:
      multiply: 1.0
      multiplication: 1.0
      mult: 1.0
      mul: 1.0
      add: 1.0
      addition: 1.0
      multiply add: 1.0
      multiply accumulate: 1.0
      fma: 1.0
      mad: 1.0
      mac: 1.0
      fmul: 1.0
      fadd: 1.0
      instruction: 1.0
    inverse_names:
    - CGMA
    - arithmetic intensity
    - computational intensity
    - compute intensity
    - operational intensity
    working: []
    about:
    - ratio
    - iteration
    - loop iteration
    - step
    - pass
    together_with: ''
    points: 20.0
    text: What is the memory-access to floating-point computation ratio in each thread? Consider a multiply and addition as
      separate operations, and ignore the storing of the result. Only global memory loads should be counted towards your off-chip
      bandwidth.
    section: report
    manual: true
    explains: ''
    parts: {}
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
    symbols:
      width: inner
      height: rows
      n: inner
      w: inner
      dim: inner
      dimension: inner
      matrix_size: inner
      matrix size: inner
      matrix_width: inner
      matrix width: inner
      matrix dimension: inner
      matrix is wide: inner
      as many times as the matrix is wide: inner
      matrix is tall: rows
      M.height: rows
      M.width: inner
      N.height: inner
      N.width: cols
      P.height: rows
      P.width: cols
      numARows: rows
      numAColumns: inner
      numBRows: inner
      numBColumns: cols
      numCRows: rows
      numCColumns: cols
      tile_width: sqrt(threads_per_block)
      tile width: sqrt(threads_per_block)
      tile_size: sqrt(threads_per_block)
      tile size: sqrt(threads_per_block)
      block_size: sqrt(threads_per_block)
      block_width: sqrt(threads_per_block)
      T: sqrt(threads_per_block)
      blockDim.x: block_x
      blockDim.y: block_y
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
