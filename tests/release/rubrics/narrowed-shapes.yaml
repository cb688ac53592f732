# A course that promises its students squares whose side is a multiple of 16.
format: 1
name: narrowed-shapes
extends: kernel
code:
  size: 32
  other_sizes: [16, 48]
  large_sizes: []
  inputs:
    long-inner-side: null
    ragged-square: null
    ragged-wide: null
    ragged-tall: null
