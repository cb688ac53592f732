format: 1
name: mp1.1
title: Matrix multiplication in one block
task: 'Fill in `MatrixMulOnDevice` in `matrixmul.cu` and `MatrixMulKernel` in `matrixmul_kernel.cu`, so that the device computes
  P = M x N with its threads sharing the work. Change nothing else. One block is enough. We also build your code with other
  values of `MATRIX_SIZE`.

  '
sections:
  demo: Demo
  functionality: Functionality
  report: Written answers
code:
  entry: function
  call: null
  driver:
    driver.cpp: "// Appended to the student's host code, so that the grader can call their function with their own Matrix\
      \ struct.\n// Fields are set by name, since courses order them differently.\nnamespace mmgrade {\n\ntypedef decltype(Matrix::elements)\
      \ Elements;\n\ntemplate <class T> auto set_pitch(T& matrix, int) -> decltype(void(matrix.pitch)) { matrix.pitch = matrix.width;\
      \ }\ntemplate <class T> void set_pitch(T&, long) {}  // some courses' struct has none\n\ninline Matrix host_matrix(Elements\
      \ elements, int height, int width)\n{\n    Matrix matrix = {};\n    matrix.width = width;\n    matrix.height = height;\n\
      \    matrix.elements = elements;\n    set_pitch(matrix, 0);\n    return matrix;\n}\n\n}  // namespace mmgrade\n\nextern\
      \ \"C\" void mmgrade_multiply(mmgrade::Elements m, mmgrade::Elements n, mmgrade::Elements p,\n                     \
      \            int rows, int inner, int cols)\n{\n    Matrix mmgrade_m = mmgrade::host_matrix(m, rows, inner);\n    Matrix\
      \ mmgrade_n = mmgrade::host_matrix(n, inner, cols);\n    Matrix mmgrade_p = mmgrade::host_matrix(p, rows, cols);\n \
      \   MatrixMulOnDevice(mmgrade_m, mmgrade_n, mmgrade_p);\n}\n"
  launch: null
  struct: null
  starter:
    Makefile: "# `make` needs nvcc and a GPU. Without them, `mmgrade run .` does the same job.\nmatrixmul: matrixmul.cu matrixmul_kernel.cu\
      \ matrixmul.h matrixmul_gold.cpp\n\tnvcc -lineinfo -o $@ matrixmul.cu matrixmul_gold.cpp\n"
    matrixmul.cu: "// Usage: matrixmul [M_FILE N_FILE] [P_FILE]\n#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n\
      #include <string.h>\n\n#include \"matrixmul_kernel.cu\"\n\nextern \"C\" void computeGold(float*, const float*, const\
      \ float*, unsigned int, unsigned int, unsigned int);\n\nstatic const float TOLERANCE = 0.0001f;\n\nstatic size_t BytesOf(const\
      \ Matrix& A) { return sizeof(float) * A.width * A.height; }\n\n// A host matrix: random in [0, 1] if `init` is 1, else\
      \ zeros.\nMatrix AllocateMatrix(int height, int width, int init)\n{\n    Matrix A = {(unsigned)width, (unsigned)height,\
      \ (unsigned)width, NULL};\n    A.elements = (float*)calloc(1, BytesOf(A));\n    for (int i = 0; init == 1 && i < height\
      \ * width; ++i)\n        A.elements[i] = (float)rand() / (float)RAND_MAX;\n    return A;\n}\n\n// A device matrix shaped\
      \ like `like`. Its contents are undefined.\nMatrix AllocateDeviceMatrix(const Matrix like)\n{\n    Matrix A = like;\n\
      \    cudaMalloc((void**)&A.elements, BytesOf(A));\n    return A;\n}\n\nvoid CopyToDeviceMatrix(Matrix to, const Matrix\
      \ from)\n{\n    cudaMemcpy(to.elements, from.elements, BytesOf(from), cudaMemcpyHostToDevice);\n}\n\nvoid CopyFromDeviceMatrix(Matrix\
      \ to, const Matrix from)\n{\n    cudaMemcpy(to.elements, from.elements, BytesOf(from), cudaMemcpyDeviceToHost);\n}\n\
      \n// Computes P = M * N on the device. All three are in host memory, and P holds zeros.\nvoid MatrixMulOnDevice(const\
      \ Matrix M, const Matrix N, Matrix P)\n{\n    // Your host code goes here.\n}\n\n// Returns how many numbers it read.\n\
      int ReadFile(Matrix* A, char* path)\n{\n    FILE* file = fopen(path, \"r\");\n    unsigned int count = 0;\n    while\
      \ (file && count < A->width * A->height && fscanf(file, \"%f\", A->elements + count) == 1)\n        ++count;\n    if\
      \ (file) fclose(file);\n    return count;\n}\n\n// The first line gives the accuracy of the values.\nvoid WriteFile(Matrix\
      \ A, char* path)\n{\n    FILE* file = fopen(path, \"w\");\n    if (!file) {\n        perror(path);\n        exit(1);\n\
      \    }\n    fprintf(file, \"# %g\\n\", TOLERANCE);\n    for (unsigned int i = 0; i < A.width * A.height; ++i)\n    \
      \    fprintf(file, \"%.9g%c\", A.elements[i], (i + 1) % A.width ? ' ' : '\\n');\n    fclose(file);\n}\n\nint main(int\
      \ argc, char** argv)\n{\n    const bool from_files = argc >= 3;\n    Matrix M = AllocateMatrix(HM, WM, !from_files);\n\
      \    Matrix N = AllocateMatrix(HN, WN, !from_files);\n    Matrix P = AllocateMatrix(HP, WP, 0);\n    Matrix expected\
      \ = AllocateMatrix(HP, WP, 0);\n    if (from_files && (ReadFile(&M, argv[1]) != HM * WM || ReadFile(&N, argv[2]) !=\
      \ HN * WN)) {\n        fprintf(stderr, \"Each input file must hold %d numbers and nothing else.\\n\", HM * WM);\n  \
      \      return 1;\n    }\n\n    MatrixMulOnDevice(M, N, P);\n\n    computeGold(expected.elements, M.elements, N.elements,\
      \ HM, WM, WN);\n    bool close = true;\n    for (int i = 0; i < HP * WP; ++i)\n        close = close && fabsf(P.elements[i]\
      \ - expected.elements[i]) <= TOLERANCE;\n    printf(\"Test %s\\n\", close ? \"PASSED\" : \"FAILED\");\n    if (argc\
      \ == 2 || argc == 4) WriteFile(P, argv[argc - 1]);\n\n    free(M.elements);\n    free(N.elements);\n    free(P.elements);\n\
      \    free(expected.elements);\n    return 0;\n}\n"
    matrixmul.h: "#pragma once\n\n// Side of the square matrices. One thread block is enough for the whole product.\n#define\
      \ MATRIX_SIZE 16\n\n// Widths and heights in P = M * N.\n#define WM MATRIX_SIZE\n#define HM MATRIX_SIZE\n#define WN\
      \ MATRIX_SIZE\n#define HN WM\n#define WP WN\n#define HP HM\n\n// Row-major: element (row, col) is elements[row * pitch\
      \ + col].\nstruct Matrix {\n    unsigned int width;\n    unsigned int height;\n    unsigned int pitch;\n    float* elements;\n\
      };\n"
    matrixmul_gold.cpp: "// The product on the CPU, summed in double precision.\nextern \"C\" void computeGold(float* p, const\
      \ float* m, const float* n,\n                            unsigned int rows, unsigned int inner, unsigned int cols)\n\
      {\n    for (unsigned int cell = 0; cell < rows * cols; ++cell) {\n        double total = 0;\n        for (unsigned int\
      \ k = 0; k < inner; ++k)\n            total += (double)m[cell / cols * inner + k] * n[k * cols + cell % cols];\n   \
      \     p[cell] = (float)total;\n    }\n}\n"
    matrixmul_kernel.cu: "#pragma once\n\n#include <stdio.h>\n\n#include \"matrixmul.h\"\n\n// Computes P = M * N. All three\
      \ matrices are in device memory.\n__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P)\n{\n    // Your kernel\
      \ goes here.\n}\n"
  solution: {}
  folder: ''
  files:
  - matrixmul.cu
  - matrixmul_kernel.cu
  units:
  - matrixmul.cu
  - matrixmul_gold.cpp
  defines: {}
  student_defines: null
  include_paths: []
  kernel: MatrixMulKernel
  any_kernel_name: true
  editable:
  - MatrixMulOnDevice
  - MatrixMulKernel
  matrix_names: null
  type: float
  layout: row-major
  padding: 0
  alpha: null
  beta: null
  precision: null
  tolerance: 2.0
  size: 16
  size_macro: MATRIX_SIZE
  other_sizes:
  - 5
  - 8
  - 23
  - 32
  large_sizes: []
  estimate_for: {}
  square: false
  multiple_of: 1
  standard_launch: one-block
  inputs:
    positive:
      m: inputs/positive-m.txt
      n: inputs/positive-n.txt
      size: null
      values: positive
      hidden: false
    signed:
      m: inputs/signed-m.txt
      n: inputs/signed-n.txt
      size: null
      values: signed
      hidden: false
    small:
      m: inputs/small-m.txt
      n: inputs/small-n.txt
      size: null
      values: small
      hidden: false
  hidden: null
  checks_output_file: true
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
  rows: 16.0
  inner: 16.0
  cols: 16.0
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
