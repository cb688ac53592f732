# Questions of a course's own, with every kind of word list.
format: 1
name: own-question
parameters: {tile: 16}
questions:
  bytes:
    points: 10
    title: Shared memory
    text: How much shared memory does a block use?
    key: 2 * tile * tile * 4
    also: [2 * tile * tile * 4 + 0]
    unit: {byte: 1, KB: 1024}
    loose_unit: [memory]
    about: [block]
    topic: [shared memory]
    working: [tile * tile, tile * tile * 4]
    symbols: {TILE: tile}
    asides: [naive]
    where: {one_tile: tile * tile * 4}
    near_misses:
      - {value: one_tile, points: 4, feedback: This is one of the two tiles., if_says: [tile]}
  ratio:
    points: 10
    text: What is the ratio of loads to operations?
    key: 1 / tile
    unit: [load, access]
    per: [operation, flop]
    loose_per: [multiply]
    inverse_names: [CGMA]
  launch:
    points: 10
    text: How many blocks, and how many threads in each, cover 64 x 64?
    parts:
      blocks: {title: Blocks, key: (64 / tile) ^ 2, unit: [block]}
      threads: {title: Threads, key: tile * tile, unit: [thread], about: [block]}
  why:
    points: 5
    text: Explain the ratio.
    manual: true
    explains: ratio
