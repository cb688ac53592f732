# Columbia's and NYU's HPML: a bare kernel on structs with a stride. Each thread computes four cells.
format: 1
name: hpml-matmult
title: Four cells for each thread
extends: kernel
task: Fill in `matmultKernel01.cu`. A block of 16 x 16 threads computes a square of C whose side is `FOOTPRINT_SIZE`.
code:
  starter: starter
  solution: solution
  matrix_names: [A, B, C]
  files: [matmultKernel01.cu]
  units: [matmultKernel01.cu]
  kernel: MatMulKernel
  defines: {FOOTPRINT_SIZE: 32}
  multiple_of: 32
  struct: {name: Matrix, fields: [width, height, stride, elements]}
  launch: {parameters: [m, n, p], block: [16, 16], covers: [FOOTPRINT_SIZE, FOOTPRINT_SIZE]}
criteria:
  tiling: {points: 35, title: Reuse through tiling}
questions: null
