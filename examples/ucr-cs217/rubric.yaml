# UC Riverside's CS217: a tiled kernel behind BLAS's parameters. The course fixes alpha at 1 and beta at 0.
format: 1
name: cs217-sgemm
title: Tiled SGEMM
extends: launcher
task: Fill in `mysgemm` and `basicSgemm` in `kernel.cu`, so that C = A x B for any shape, through shared memory.
code:
  starter: starter
  solution: solution
  matrix_names: [A, B, C]
  files: [kernel.cu]
  units: [kernel.cu]
  kernel: mysgemm
  call:
    function: basicSgemm
    parameters: ["'N'", "'N'", rows, cols, inner, 1.0, m, lda, n, ldb, 0.0, p, ldc]
criteria:
  thread_ids: {points: 45}
  tiling: {points: 30, title: Reuse through tiling}
questions: null
