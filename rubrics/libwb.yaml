# The one-file tiled lab with <wb.h>. The student writes `main`, and what wbSolution receives is the output.
format: 1
name: libwb
title: Tiled matrix multiplication (libwb)
extends: parts/any-shape
task: >
  Fill in the kernel and `main` in `template.cu`, so that the device computes C = A x B for matrices of any shape.
  Stage tiles in shared memory to cut the loads from global memory.

code:
  entry: main
  starter: ../reference/libwb/starter
  solution: ../reference/libwb/solution
  files: [template.cu]
  units: [template.cu]
  kernel: matrixMultiply
  matrix_names: [A, B, C]
