# Notes that cost no points.

uncoalesced:
  code: uncoalesced
  title: neighbouring threads' {{ access }}s here are far apart in memory
  message: >
    Threads run in groups of 32 called warps, and global memory moves in pieces of 32 bytes called sectors. Each time a
    warp runs this line it touches {{ actual | number }} sectors on average, where {{ ideal | number }} would hold the
    same data.
  hint: A warp's threads have consecutive threadIdx.x. How far apart are their addresses on this line?
bank-conflict:
  code: bank-conflict
  title: bank conflicts in shared memory
  message: >
    Shared memory is split into 32 banks, and each serves one 4-byte word at a time. Threads of a warp (a group of 32 that
    run together) take turns when they want different words from one bank. A warp's {{ access }} on this line takes
    {{ actual | number }} turns on average, where {{ ideal | number }} would do.
  hint: Words that are 32 apart share a bank. How far apart are the words of neighbouring threads here?
divergence:
  code: divergence
  title: the threads of a warp part ways here
  message: >
    A warp is a group of 32 threads that run together. In {{ (100 * share) | round | int }}% of the times that one reaches
    this branch, its threads go both ways. The warp then runs each side in turn, with the other threads idle.
low-occupancy:
  code: low-occupancy
  title: blocks like these leave the GPU's processors mostly empty
  message: >
    Each of a GPU's processors, called an SM, holds several blocks, and runs some threads while others wait for memory.
    With {{ threads | counted("thread") }} a block, an SM of {{ limits.gpu }} is at most
    {{ (100 * occupancy) | round | int }}% full, so it often has nothing to run.
