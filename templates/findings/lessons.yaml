# Common questions, answered from the student's own launch. A student may open any one alone, so each answer explains
# the terms that it uses.

uncoalesced-question: Is the matrix row-major or column-major, and what changes if x and y swap?
uncoalesced: >
  In C a matrix is usually row-major: the elements of a row are neighbours in memory. In a column-major one, those of a
  column are. Threads run in groups of 32 called warps, counted along threadIdx.x first. When x moves along neighbours
  in memory, a warp's threads ask for neighbouring addresses, and the GPU fetches them together, which is called
  coalescing. When x and y swap, they ask for addresses far apart. The product is the same either way, but it takes more
  trips to memory, which is fetched in pieces of 32 bytes called sectors. Each time a warp runs your most scattered line,
  {%- if applies %} it touches {{ worst.actual | number }} {{ "sector" if worst.actual == 1 else "sectors" }}, where {{ worst.ideal | number }} would do.
  {%- else %} it touches {{ worst.actual | number }} {{ "sector" if worst.actual == 1 else "sectors" }}, of a possible 32. That is fine.{% endif %}
bank-conflict-question: Is all shared memory equally quick to reach?
bank-conflict: >
  Not always. Shared memory is split into 32 banks, which take its 4-byte words in turn, so words that are 32 apart lie
  in the same bank. A bank serves one word at a time. When threads of a warp (a group of 32 that run together) want
  different words from one bank, they take turns, which is called a bank conflict. Each time a warp runs your worst
  line, it takes {{ worst.actual | number }} {{ "turn" if worst.actual == 1 else "turns" }}
  {%- if applies %}, where {{ worst.ideal | number }} would do.{% else %}, which is fine.{% endif %}
grid-question: Where does the grid come in? Can a warp or a block move between SMs, and how many blocks fit on one?
grid: >
  The grid is all the blocks of a launch. Yours has {{ blocks | counted("block") }} of {{ threads | counted("thread") }}.
  Threads run in groups of 32 called warps, so each block has {{ warps | counted("warp") }}. A GPU is made of many
  processors called streaming multiprocessors, or SMs. A block is placed on one SM, and it and its warps stay there to the
  end. That is what lets its threads share memory, and wait for each other at a barrier (__syncthreads). An SM of
  {{ limits.gpu }} holds up to {{ resident | counted("block") }} like yours at once, if it has enough registers, the
  storage for their threads' local variables.{% if blocks == 1 %} With one block, you use one SM and the others are idle.{% endif %}
divergence-question: Does a warp share one program counter? What happens at an if?
divergence: >
  A warp is a group of 32 threads that run together, one instruction at a time. A program counter records which
  instruction comes next. Older GPUs kept one for the whole warp, and those since 2017 keep one for each thread. Either
  way, when a warp's threads take different sides of an if, the warp runs one side and then the other, while the rest of
  its threads wait. This is called divergence.
  {% if share %}Your warps split at {{ "line " ~ line if line else "one branch" }}, in
  {{ (100 * share) | round | int }}% of the times that they reach it.
  {% else %}In your launch no warp ever split.{% endif %}
low-occupancy-question: What runs while a warp waits for memory? Are more, smaller blocks better?
low-occupancy: >
  Threads run in groups of 32 called warps, on one of the GPU's many processors, called streaming multiprocessors or SMs.
  While one warp waits, its SM runs others, so it helps to have many there. An SM of {{ limits.gpu }} has room for
  {{ limits.warps_per_sm }} warps but only {{ limits.blocks_per_sm }} blocks. The share of that room in use is called
  occupancy, and blocks like yours could reach {{ (100 * occupancy) | round | int }}%. More blocks spread the work over
  more SMs, but very small ones leave each SM part empty, and a block of under 32 threads wastes part of its warp.
