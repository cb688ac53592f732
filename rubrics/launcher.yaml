# A kernel and the function that launches it. We put the matrices on the device, and pass pointers to them.
format: 1
name: launcher
title: A matrix multiplication kernel and its launch
extends: parts/any-shape
task: >
  Fill in `matmul_kernel` and `matmul` in `matmul.cu`, so that the device computes P = M x N for matrices of any shape.
  The three matrices are already in device memory.

code:
  entry: function
  starter: ../reference/launcher/starter
  solution: ../reference/launcher/solution
  files: [matmul.cu]
  units: [matmul.cu]
  kernel: matmul_kernel
  call: {function: matmul, parameters: [m, n, p, rows, inner, cols], pointers: device}

criteria:
  cuda_calls: null
  tiling: null
  thread_ids: {points: 40}
