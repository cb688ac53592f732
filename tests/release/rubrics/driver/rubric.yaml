# A course whose function takes plain pointers, called through a driver of its own.
format: 1
name: own-driver
extends: tiled
code:
  starter: starter
  solution: solution
  driver: driver.cpp
  files: [product.cu]
  units: [product.cu]
  kernel: product_kernel
  editable: [product, product_kernel]
  size: 16
  other_sizes: [[3, 5, 2]]
  large_sizes: []
  inputs: {square: null, long-inner-side: null, ragged-square: null, ragged-wide: null, ragged-tall: {size: [19, 5, 7]}}
criteria:
  tiling: null
