# Drops inherited inputs, and adds a generated one.
format: 1
name: dropped-inputs
extends: mp1.1
code:
  other_sizes: [5]
  inputs:
    positive: null
    small: null
    generated: {values: positive}
