# Any program with a `main`, in files of any name. Its own launch shows how to call its kernel at other sizes.
format: 1
name: program
title: A matrix multiplication program
extends: parts/any-shape
task: >
  Write a CUDA program in which a kernel computes P = M x N for matrices of any shape. Its `main` puts two matrices on
  the device, launches the kernel, and copies the product back. The names, the parameters and the block are yours to
  choose.

code:
  entry: program
  starter: ../reference/program/starter
  solution: ../reference/program/solution
  files: [main.cu]
  units: [main.cu]
  kernel: ""

criteria:
  cuda_calls: null
  tiling: null
  thread_ids: {points: 40}
