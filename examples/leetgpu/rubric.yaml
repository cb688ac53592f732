# LeetGPU's form of the task. Its sides are called M, N and K, and N is the inner one.
format: 1
name: leetgpu
title: Matrix multiplication
extends: launcher
task: Fill in the kernel in `matrix_multiplication.cu`, so that C = A x B. A is M x N, and B is N x K.
code:
  starter: starter
  solution: solution
  matrix_names: [A, B, C]
  files: [matrix_multiplication.cu]
  units: [matrix_multiplication.cu]
  kernel: matrix_multiplication_kernel
  call: {function: solve, parameters: [m, n, p, rows, inner, cols]}
criteria:
  demo: {points: 60}
questions: null
