# UIUC's ECE408: the libwb lab, in a repository that has a folder a lab.
format: 1
name: ece408-lab3
title: Tiled matrix multiplication
extends: libwb
task: Fill in the kernel and `main` in `lab3/lab3.cu`, so that C = A x B for any shape, through shared memory.
code:
  folder: lab3
  starter: starter
  solution: solution
  files: [lab3.cu]
  units: [lab3.cu]
criteria:
  demo: {points: 40}
  cuda_calls: {points: 20}
  thread_ids: {points: 20}
  tiling: {points: 20}
questions: null
