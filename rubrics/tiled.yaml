# The follow-up to mp1.1: any shape, through shared memory.
format: 1
name: tiled
title: Tiled matrix multiplication
extends: parts/any-shape
task: >
  Fill in `MatrixMulOnDevice` in `matrixmul.cu` and `MatrixMulKernel` in `matrixmul_kernel.cu`, so that the device
  computes P = M x N for matrices of any shape. Stage tiles in shared memory to cut the loads from global memory.
  You may change `TILE`. Change nothing else.

code:
  entry: function
  starter: ../reference/tiled/starter
  solution: ../reference/tiled/solution
  driver: ../reference/driver.cpp
  files: [matrixmul.cu, matrixmul_kernel.cu]
  units: [matrixmul.cu, matrixmul_gold.cpp]
  kernel: MatrixMulKernel
  editable: [MatrixMulOnDevice, MatrixMulKernel, TILE]
