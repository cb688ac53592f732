# Notes that cost no points, and the notes of the timing table.

uncoalesced:
  code: uncoalesced
  title: a warp's {{ access }}s here are spread over many sectors
  message: >
    Global memory moves in sectors of 32 bytes. Each time a warp runs this line it touches {{ actual | number }} of them
    on average, where {{ ideal | number }} would hold the same data.
  hint: A warp is 32 threads with consecutive threadIdx.x. How far apart are their addresses on this line?
bank-conflict:
  code: bank-conflict
  title: bank conflicts in shared memory
  message: >
    Shared memory has 32 banks, and each serves one word at a time. A warp's {{ access }} on this line takes
    {{ actual | number }} turns on average, where {{ ideal | number }} would do.
  hint: Words that are 32 apart share a bank. How far apart are the words of neighbouring threads here?
divergence:
  code: divergence
  title: the threads of a warp part ways here
  message: >
    In {{ (100 * share) | round | int }}% of the times that a warp reaches this branch, its threads go both ways. The warp
    then runs each side in turn, with the other threads idle.
low-occupancy:
  code: low-occupancy
  title: blocks like these leave an SM mostly empty
  message: >
    With {{ threads | counted("thread") }} a block, an SM of {{ limits.gpu }} is at most {{ (100 * occupancy) | round | int }}% full.
    It then has few warps to run while others wait for memory.

needs-a-gpu: Not run, since large shapes need a GPU.
not-timed: Not run. Only a kernel that is right, safe and shares its work at small sizes is given large ones.
wrong-when-large: The product is wrong at this size, so it was not timed.
right-but-not-timed: The product is right. It was not timed, since we cannot repeat the launch by itself.
