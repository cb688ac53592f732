# The one-file lab before tiling is taught. Tiling's points go to the other two parts of functionality.
format: 1
name: libwb-basic
title: Basic matrix multiplication (libwb)
extends: libwb
task: >
  Fill in the kernel and `main` in `template.cu`, so that the device computes C = A x B for matrices of any shape.

criteria:
  tiling: null
  cuda_calls: {points: 20}
  thread_ids: {points: 20}
