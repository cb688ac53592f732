# What the rubrics for matrices of any shape share. A size is M's height, M's width and N's width.
format: 1
extends: [parts/code-criteria, parts/traffic-questions]
code:
  size: 64
  # In the last three, each side in turn is the longest and one past a multiple of any tile, unlike the other two.
  other_sizes: [1, [3, 1, 2], 37, [19, 50, 70], [70, 19, 33], [97, 32, 64], [64, 97, 32], [32, 64, 97]]
  large_sizes: [1024, [1000, 1200, 900]]
  standard_launch: own-block
  tolerance: 2
  inputs:
    square: {size: 32, values: positive}
    long-inner-side: {size: [32, 96, 64], values: large}
    ragged-square: {size: 45, values: small}
    ragged-wide: {size: [21, 35, 74], values: signed}
    ragged-tall: {size: [75, 13, 40], values: signed}
criteria:
  demo: {points: 25}
  cuda_calls: {points: 10}
  thread_ids: {points: 15}
  tiling: {points: 15, title: Reuse through tiling, max_share_of_loads: 0.25}
