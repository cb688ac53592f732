# The kernels that the model is tested on. It was fixed before their times were measured.
direct-1x1: {file: direct.cu, defines: {TYPE: float, TALL: 1, WIDE: 1, THREADS: 128}, size: [1000, 1200, 900]}
direct-4x1: {file: direct.cu, defines: {TYPE: float, TALL: 4, WIDE: 1, THREADS: 256}, size: 2048}
direct-4x4: {file: direct.cu, defines: {TYPE: float, TALL: 4, WIDE: 4, THREADS: 256}, size: 2048}
direct-8x8: {file: direct.cu, defines: {TYPE: float, TALL: 8, WIDE: 8, THREADS: 64}, size: 4096}
direct-16-threads: {file: direct.cu, defines: {TYPE: float, TALL: 1, WIDE: 1, THREADS: 16}, size: 1024}
direct-doubles: {file: direct.cu, defines: {TYPE: double, TALL: 1, WIDE: 1, THREADS: 256}, size: 2048, type: double}
sum-in-memory: {file: sum_in_memory.cu, size: 1024}
thread-a-column: {file: thread_a_line.cu, defines: {BY_ROWS: 0}, size: 256}
thread-a-row: {file: thread_a_line.cu, defines: {BY_ROWS: 1}, size: 256}
warp-a-cell: {file: warp_a_cell.cu, size: 1024}
textbook-2: {file: textbook.cu, defines: {TYPE: float, TILE: 2, PADDING: 0, SWAPPED: 0}, size: 1024}
textbook-10: {file: textbook.cu, defines: {TYPE: float, TILE: 10, PADDING: 0, SWAPPED: 0}, size: [1000, 1200, 900]}
textbook-24: {file: textbook.cu, defines: {TYPE: float, TILE: 24, PADDING: 0, SWAPPED: 0}, size: 2048}
textbook-16-padded: {file: textbook.cu, defines: {TYPE: float, TILE: 16, PADDING: 1, SWAPPED: 0}, size: 2048}
textbook-16-swapped: {file: textbook.cu, defines: {TYPE: float, TILE: 16, PADDING: 0, SWAPPED: 1}, size: 2048}
textbook-32-swapped: {file: textbook.cu, defines: {TYPE: float, TILE: 32, PADDING: 0, SWAPPED: 1}, size: 2048}
textbook-32-swapped-padded: {file: textbook.cu, defines: {TYPE: float, TILE: 32, PADDING: 1, SWAPPED: 1}, size: 2048}
textbook-doubles: {file: textbook.cu, defines: {TYPE: double, TILE: 16, PADDING: 0, SWAPPED: 0}, size: 2048, type: double}
textbook-ints: {file: textbook.cu, defines: {TYPE: int, TILE: 32, PADDING: 0, SWAPPED: 0}, size: 1024, type: int}
textbook-short-inner: {file: textbook.cu, defines: {TYPE: float, TILE: 16, PADDING: 0, SWAPPED: 0}, size: [4096, 32, 4096]}
textbook-long-inner: {file: textbook.cu, defines: {TYPE: float, TILE: 16, PADDING: 0, SWAPPED: 0}, size: [128, 4096, 128]}
dynamic-tiles-8: {file: dynamic_tiles.cu, defines: {TILE: 8}, size: 1024}
dynamic-tiles-32: {file: dynamic_tiles.cu, defines: {TILE: 32}, size: 4096}
strips-16: {file: strips.cu, defines: {TALL: 16, THREADS: 64}, size: 2048}
strips-32: {file: strips.cu, defines: {TALL: 32, THREADS: 128}, size: 4096}
transposed-first: {file: transposed_first.cu, size: 2048}
split-inner: {file: split_inner.cu, defines: {SLICE: 16}, size: 1024}
quads-4x4: {file: quads.cu, defines: {EACH: 4, PREFETCH: 0, MIN_BLOCKS: 1}, size: 2048}
quads-8x8: {file: quads.cu, defines: {EACH: 8, PREFETCH: 0, MIN_BLOCKS: 2}, size: 4096}
quads-8x8-small: {file: quads.cu, defines: {EACH: 8, PREFETCH: 0, MIN_BLOCKS: 1}, size: 1024}
quads-8x8-prefetch: {file: quads.cu, defines: {EACH: 8, PREFETCH: 1, MIN_BLOCKS: 1}, size: 4096}
quads-8x8-spilling: {file: quads.cu, defines: {EACH: 8, PREFETCH: 0, MIN_BLOCKS: 4}, size: 2048}
pipelined-1: {file: pipelined.cu, defines: {STAGES: 1}, size: 2048}
pipelined-3: {file: pipelined.cu, defines: {STAGES: 3}, size: 4096}
tensor-halves: {file: tensor_tiles.cu, defines: {TF32: 0, PADDING: 0}, size: 4096, type: {m: half, n: half, p: float}}
tensor-halves-padded: {file: tensor_tiles.cu, defines: {TF32: 0, PADDING: 8}, size: 4096, type: {m: half, n: half, p: float}}
tensor-tf32: {file: tensor_tiles.cu, defines: {TF32: 1, PADDING: 4}, size: 2048}
