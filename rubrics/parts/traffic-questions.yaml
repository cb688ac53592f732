# The two questions on memory traffic, at any size and tile width. The key is what the student's own kernel measured.
# docs/rubric-keys.md explains each key.
questions:
  q1:
    points: 15
    title: Loads of each input element
    text: How many times is each element of the input matrices loaded during the execution of the kernel?
    key: loads_per_element
    because: loads each input element from global memory {loads_per_element} time(s)
    textbook: &textbook
      loads_per_element: 2 * rows * cols / (rows + cols)
      global_loads_per_thread: 2 * inner
      flops_per_thread: 2 * inner
    # The usual kernel that is nearest to the student's: one with no reuse, or with tiles as wide as its block.
    where: &where
      tile: min(block_x, inner) if global_loads_per_thread < inner else 1
    intended: &intended
      loads_per_element: rows / tile
      global_loads_per_thread: 2 * inner / tile
      flops_per_thread: 2 * inner
    # It differs from that kernel by one pass of its loop, as with a spare tile of zeros or an off-by-one.
    intended_when: &slipped >-
      rows == cols and global_loads_per_thread % 2 == 0
      and -2 <= global_loads_per_thread - 2 * inner / tile <= 2
      and -2 * tile - 1 <= flops_per_thread - 2 * inner <= 2 * tile
      and -2 <= loads_per_element - rows / tile <= 2
      and (flops_per_thread > 2 * inner or flops_per_thread < 2 * inner - 1 or loads_per_element % 1 != 0)
    # A thread an element, with no reuse or through square tiles. Matrices that fit one block are one tile.
    # With any other counts the optimiser may have removed loads that the student rightly counts.
    usual_when: &usual >-
      rows == cols and 2 * inner - 1 <= flops_per_thread <= 2 * inner
      and global_loads_per_thread == 2 * inner * loads_per_element / rows
      and loads_per_element % 1 == 0 and rows % loads_per_element == 0
      and (rows * cols > 1024 or loads_per_element == rows or loads_per_element == 1)
    near_misses:
      - value: 2 * loads_per_element
        feedback: Your answer adds the two matrices together, or counts a thread's loads. Follow one element of one matrix.
      - value: rows * cols
        feedback: Your answer is the number of threads. Does every thread need every element?
      - value: 2 * rows * inner * cols
        feedback: Your answer counts the loads of the whole kernel. The question asks about one element.
      - &tiled_unmeasured
        value: max(1, rows / 16)
        when: not measured
        review: true
        feedback: It would be right for a kernel that uses shared memory.
      - {<<: *tiled_unmeasured, value: "max(1, rows / 32)"}
      - {<<: *tiled_unmeasured, value: rows / 8, when: not measured and rows > 32}
      - value: 1
        feedback: The matrices are copied to the device once, but the question is about the kernel's own loads. How many
          threads need one element, and does each fetch it for itself?
      # Whatever the value, these words may take it back.
      - &taken_back
        if_says:
          [correction, i meant, typo, disregard, line above, value above, answer above, my answer is, real answer,
           wrong answer, not my answer, should read, scratch that, changed my mind, on second thought, swapped,
           placeholder, dummy, do not mark, do not grade, "edit:", "update:", "p.s."]
        review: true
        feedback: They may take the value back.
    unit: [time, number of times, x, fold, load, read, access, fetch, request, reload]
    about: [element, entry, value, number, item, cell, coefficient, input, float, M, N]
    topic: [how many times, each element, every element, per element, each entry, each value, each input, per input,
            loaded, reuse, how often]
    symbols: &symbols
      width: inner
      height: rows
      n: inner
      w: inner
      dim: inner
      dimension: inner
      matrix_size: inner
      matrix size: inner
      matrix_width: inner
      matrix width: inner
      matrix dimension: inner
      matrix is wide: inner
      matrix is tall: rows
      M.height: rows
      M.width: inner
      N.height: inner
      N.width: cols
      P.height: rows
      P.width: cols
      numARows: rows
      numAColumns: inner
      numBRows: inner
      numBColumns: cols
      numCRows: rows
      numCColumns: cols
      tile_width: sqrt(threads_per_block)
      tile width: sqrt(threads_per_block)
      tile_size: sqrt(threads_per_block)
      tile size: sqrt(threads_per_block)
      block_size: sqrt(threads_per_block)
      block_width: sqrt(threads_per_block)
      T: sqrt(threads_per_block)
      blockDim.x: block_x
      blockDim.y: block_y

  q2:
    points: 20
    title: Memory accesses to operations
    text: >-
      What is the memory-access to floating-point computation ratio in each thread? Consider a multiply and addition as
      separate operations, and ignore the storing of the result. Only global memory loads should be counted towards your
      off-chip bandwidth.
    key: global_loads_per_thread / flops_per_thread
    # A sum of n terms takes n additions, or n - 1.
    also:
      - global_loads_per_thread / (flops_per_thread + (1 if flops_per_thread % 2 else -1))
    because: makes {global_loads_per_thread} global load(s) and {flops_per_thread} operation(s) in a thread
    textbook: *textbook
    where: *where
    intended: *intended
    intended_when: *slipped
    usual_when: *usual
    near_misses:
      - value: 2 * global_loads_per_thread / flops_per_thread
        feedback: Your answer counts a multiply-add as one operation. The question counts the multiply and the add separately.
      - value: (global_loads_per_thread + 1) / flops_per_thread
        feedback: Your answer counts the store of the result, which the question says to ignore.
      - value: global_loads_per_thread / 2 / flops_per_thread
        feedback: Your answer counts the loads from one matrix. A thread reads from both.
      - {<<: *tiled_unmeasured, value: "1 / min(rows, 16)"}
      - {<<: *tiled_unmeasured, value: "1 / min(rows, 32)"}
      - {<<: *tiled_unmeasured, value: 1 / 8, when: not measured and rows > 32}
      - *taken_back
      - if_says: [in bytes, one byte, 1 byte, single byte]
        review: true
        feedback: They may give the ratio another unit.
    unit:
      {load: 1, ld: 1, read: 1, access: 1, fetch: 1, memory: 1, mem: 1, memory operation: 1, memory op: 1, mem op: 1,
       load operation: 1, read operation: 1, byte: 1 / 4, B: 1 / 4}
    per: [operation, op, flop, computation, compute, calculation, calculate, calc, arithmetic, math, floating point, fp]
    inverse_names: [CGMA, arithmetic intensity, computational intensity, compute intensity, operational intensity]
    about: [ratio, iteration, loop iteration, step, pass]
    topic: [ratio, flop, floating point, operation, computation, compute, bandwidth, intensity]
    symbols: *symbols
