# Tensor cores. The matrices are floats, and `precision` allows the rounding of TF32.
format: 1
name: tensor-cores
title: A product on tensor cores
extends: launcher
task: Fill in `matmul.cu`. The sides are multiples of 32. You may multiply in TF32.
code:
  starter: starter
  solution: solution
  precision: tf32
  multiple_of: 32
  other_sizes: [32, [32, 96, 64], [96, 32, 64]]
  large_sizes: [4096]
criteria:
  thread_ids: {points: 25}
  speed:
    points: 50
    title: Speed on an H100
    tiers:
      - {gflops: 4000, share: 0.5}
      - {gflops: 12000, share: 1}
questions: null
