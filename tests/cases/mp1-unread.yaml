# Answers that are easy to misread or to miss, and plain ones that must be final. Keys: README.md.
- id: plain-sentences
  text: "1. Each element is loaded 16 times.\n2. 32 loads to 32 operations, so 1:1.\n"
  status: graded
  q1: right
  q2: right

- id: bare-values
  text: "Q1: 16\nQ2: 1:1\n"
  status: graded
  q1: right
  q2: right

- id: names-a-side
  text: "1. M is 16.\n2. 1:1\n"
  status: review

- id: a-total-and-no-count-for-one
  text: "1. 16 loads in total for the kernel.\n2. 1:1\n"
  status: review

- id: wrong-field-and-the-key-in-its-reasons
  text: "Q1\nAnswer: 32\nWhy: Perdón, son 16.\n\nQ2\nAnswer: 1:1\nWhy:\n"
  status: review
  q2: right

- id: a-hedge-leaves-the-other-answer-alone
  text: "1. 16 times\n2. Either 1:1 or 2:1, I cannot decide.\n"
  expect: {q1: full}
  final: [q1]

- id: answers-in-a-block-comment
  edit: {"// Returns how many numbers it read.": "/*\n 1. 16 times\n 2. 1:1\n*/"}
  q1: right
  q2: right

- id: no-answers-at-all
  status: review
  q1: missing
  q2: missing

- id: a-readme-that-says-it-in-its-own-way
  files: {README.md: "# Lab\n\nEvery input gets fetched by a whole row of threads, and fetching costs as much as the arithmetic.\n"}
  status: review

- id: a-comment-above-the-magic
  text: "1. 16 times\n2. 1:1\n"
  files:
    matrixmul_kernel.cu: null
    lab.ipynb: |
      {"nbformat": 4, "nbformat_minor": 2, "metadata": {}, "cells": [{"cell_type": "code", "metadata": {}, "outputs": [], "source": "# the kernel\n%%writefile matrixmul_kernel.cu\n#include \"matrixmul.h\"\n__global__ void MatrixMulKernel(Matrix M, Matrix N, Matrix P) {\n  float sum = 0;\n  for (int k = 0; k < M.width; ++k) sum += M.elements[threadIdx.y * M.width + k] * N.elements[k * N.width + threadIdx.x];\n  P.elements[threadIdx.y * P.width + threadIdx.x] = sum;\n}\n"}]}
  status: graded
  expect: {demo: full, cuda_calls: full, thread_ids: full}
