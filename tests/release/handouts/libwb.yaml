format: 1
name: libwb
title: Tiled matrix multiplication (libwb)
task: 'Fill in the kernel and `main` in `template.cu`, so that the device computes C = A x B for matrices of any shape. Stage
  tiles in shared memory to cut the loads from global memory.

  '
sections:
  demo: Demo
  functionality: Functionality
  report: Written answers
code:
  entry: main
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
  driver: {}
  files:
  - template.cu
  units:
  - template.cu
  kernel: matrixMultiply
  editable: []
  launch: null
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
  cuda_calls:
    points: 10.0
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
    points: 15.0
    title: Use of thread indices
    section: functionality
    items:
      shared_work: 4.0
      product: 6.0
      no_hazard: 4.0
      sizes: 6.0
  tiling:
    points: 15.0
    title: Reuse through tiling
    section: functionality
    max_share_of_loads: 0.25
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
