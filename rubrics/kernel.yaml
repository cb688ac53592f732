# A bare kernel: one file and no host code. We launch it as `launch` says.
format: 1
name: kernel
title: A matrix multiplication kernel
extends: parts/any-shape
task: >
  Fill in `matmul` in `kernel.cu`, so that it computes P = M x N for matrices of any shape. We launch it with
  16 x 16 blocks on a grid that covers P, with x along the columns.

code:
  entry: kernel
  starter: ../reference/kernel/starter
  solution: ../reference/kernel/solution
  files: [kernel.cu]
  units: [kernel.cu]
  kernel: matmul
  launch: {parameters: [m, n, p, rows, inner, cols], block: [16, 16], x: cols}

criteria:
  cuda_calls: null
  tiling: null
  thread_ids: {points: 40}
