# The kernels that were looked at while the model took its form. `type` is as in a rubric.
plain-16x16: {file: plain.cu, defines: {X: 16, Y: 16, ROWS_ALONG_X: 0}, size: 2048}
plain-32x32: {file: plain.cu, defines: {X: 32, Y: 32, ROWS_ALONG_X: 0}, size: 4096}
plain-8x4: {file: plain.cu, defines: {X: 8, Y: 4, ROWS_ALONG_X: 0}, size: 1024}
plain-down-32x8: {file: plain.cu, defines: {X: 32, Y: 8, ROWS_ALONG_X: 1}, size: 2048}
plain-down-16x16: {file: plain.cu, defines: {X: 16, Y: 16, ROWS_ALONG_X: 1}, size: [1000, 1200, 900]}
tiles-4: {file: tiles.cu, defines: {TILE: 4, EACH: 1}, size: 1024}
tiles-8: {file: tiles.cu, defines: {TILE: 8, EACH: 1}, size: 2048}
tiles-16: {file: tiles.cu, defines: {TILE: 16, EACH: 1}, size: 1024}
tiles-32: {file: tiles.cu, defines: {TILE: 32, EACH: 1}, size: 4096}
tiles-16-2x2: {file: tiles.cu, defines: {TILE: 16, EACH: 2}, size: [1000, 1200, 900]}
tiles-16-4x4: {file: tiles.cu, defines: {TILE: 16, EACH: 4}, size: 2048}
tiles-16-8x8: {file: tiles.cu, defines: {TILE: 16, EACH: 8}, size: 4096}
patches-64-4x4: {file: patches.cu, defines: {SIDE: 64, EACH: 4, DEPTH: 16}, size: 2048}
patches-64-8x8: {file: patches.cu, defines: {SIDE: 64, EACH: 8, DEPTH: 8}, size: 1024}
patches-128-8x8: {file: patches.cu, defines: {SIDE: 128, EACH: 8, DEPTH: 8}, size: 4096}
fragments-1x1: {file: fragments.cu, defines: {EACH: 1}, size: 2048, type: {m: half, n: half, p: float}}
fragments-4x4: {file: fragments.cu, defines: {EACH: 4}, size: 4096, type: {m: half, n: half, p: float}}
