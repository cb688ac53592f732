# MIT's 6.S894: two launchers in one file, each in its own namespace. The course tries only large squares.
format: 1
name: 6s894-lab4
title: Reuse in shared memory, and in registers
extends: launcher
task: Fill in both kernels and their launchers in `lab4/matmul.cu`. The sides are multiples of 128.
code:
  folder: lab4
  starter: starter
  solution: solution
  matrix_names: [a, b, c]
  square: true
  multiple_of: 128
  large_sizes: [3072]
  call: {parameters: [rows, cols, inner, m, n, p]}
criteria:
  demo: {points: 20}
  thread_ids: {points: 15}
  tiling: {points: 15, title: Reuse through tiling}
  speed: {points: 20, title: Speed}  # each part has its own tiers, which we chose for an H100
parts:
  l1:
    title: Reuse in shared memory
    code: {kernel: matmul_l1, call: {function: "matmul_l1::launch_matmul_l1"}}
    criteria:
      speed: {tiers: [{milliseconds: 15, share: 1}]}
  l1_reg:
    title: Reuse in registers too
    code: {kernel: matmul_l1_reg, call: {function: "matmul_l1_reg::launch_matmul_l1_reg"}}
    criteria:
      speed: {tiers: [{milliseconds: 8, share: 0.5}, {milliseconds: 3.5, share: 1}]}
questions: null
