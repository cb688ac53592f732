# UW-Madison's ME759: one tiled product in three types, in one folder of a repository that has a folder a homework.
format: 1
name: me759-hw05
title: Tiled multiplication in three types
extends: launcher
task: Fill in `HW05/matmul.cu`. Each function computes C = A x B for n x n matrices, in tiles of `block_dim`.
code:
  folder: HW05
  starter: starter
  solution: solution
  matrix_names: [A, B, C]
  files: [matmul.cu]
  units: [matmul.cu]
  square: true
  call: {parameters: [m, n, p, rows, 16], pointers: managed}
criteria:
  demo: {points: 10}
  thread_ids: {points: 10}
  tiling: {points: 5, title: Reuse through tiling}
parts:
  int: {title: Integers, code: {type: int, call: {function: matmul_1}}}
  float: {title: Floats, code: {type: float, call: {function: matmul_2}}}
  double: {title: Doubles, code: {type: double, call: {function: matmul_3}}}
questions: null
