# UC San Diego's CSE260: a bare kernel, its grid in a second file, and block sizes that each student chooses with -D.
format: 1
name: cse260-mmpy
title: A fast square product in doubles
extends: kernel
task: Fill in `mmpy_kernel.cu`, and set its launch in `setGrid.cu`. Put your `-D` options in the Makefile or `OPTIONS.txt`.
code:
  starter: starter
  solution: solution
  matrix_names: [A, B, C]
  files: [mmpy_kernel.cu, setGrid.cu]
  units: [setGrid.cu, mmpy_kernel.cu]
  kernel: matMul
  type: double
  square: true
  large_sizes: [1024, 2048]
  defines: {_DOUBLE: 1, BLOCKDIM_X: 16, BLOCKDIM_Y: 16}
  student_defines: {names: ["*"], files: [Makefile, OPTIONS.txt]}
  launch:
    parameters: [rows, p, m, n]
    block: [BLOCKDIM_X, BLOCKDIM_Y]
    grid_function: {function: setGrid, parameters: [rows, block, grid]}
criteria:
  tiling: {points: 35, title: Reuse through tiling}
  speed:  # we chose these tiers for an H100. The solution here is only tiled, and reaches the first.
    points: 30
    title: Speed
    tiers:
      - {gflops: 2000, share: 0.4}
      - {size: 1024, gflops: 10000, share: 1}
      - {size: 2048, gflops: 12000, share: 1}
questions: null
