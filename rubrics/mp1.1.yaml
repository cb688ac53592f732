# Matrix multiplication in one block. docs/rubric-keys.md explains each key.
format: 1
name: mp1.1
title: Matrix multiplication in one block
extends: [parts/code-criteria, parts/traffic-questions]
task: >
  Fill in `MatrixMulOnDevice` in `matrixmul.cu` and `MatrixMulKernel` in `matrixmul_kernel.cu`, so that the device
  computes P = M x N with its threads sharing the work. Change nothing else. One block is enough.
  We also build your code with other values of `MATRIX_SIZE`.

code:
  entry: function
  starter: ../reference/mp1.1/starter
  solution: ../reference/mp1.1/solution
  driver: ../reference/driver.cpp
  files: [matrixmul.cu, matrixmul_kernel.cu]
  units: [matrixmul.cu, matrixmul_gold.cpp]
  kernel: MatrixMulKernel
  editable: [MatrixMulOnDevice, MatrixMulKernel]
  size: 16
  size_macro: MATRIX_SIZE
  other_sizes: [5, 8, 23, 32]
  standard_launch: one-block
  checks_output_file: true
  tolerance: 2
  # None is large, since the starter's own test allows an absolute error of only 0.0001.
  inputs:
    positive: {m: ../test_inputs/positive-m.txt, n: ../test_inputs/positive-n.txt, values: positive}
    signed: {m: ../test_inputs/signed-m.txt, n: ../test_inputs/signed-n.txt, values: signed}
    small: {m: ../test_inputs/small-m.txt, n: ../test_inputs/small-n.txt, values: small}

criteria:
  demo: {points: 25}
  cuda_calls: {points: 20}
  thread_ids: {points: 20}
