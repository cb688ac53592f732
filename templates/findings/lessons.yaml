# Common questions, answered from the student's own launch.

uncoalesced-question: Is the matrix row-major or column-major, and what changes if x and y swap?
uncoalesced: >
  Row-major: the elements of a row are neighbours in memory. A warp is 32 threads with consecutive threadIdx.x, so when x
  picks the column they ask for neighbours, and when it picks the row they ask for addresses a whole row apart. The
  product is the same either way, but the traffic is not. On your most scattered line
  {%- if applies %} a warp touches {{ actual | number }} sectors of 32 bytes a request, where {{ ideal | number }} would do.
  {%- else %} a warp touches {{ actual | number }} sectors of 32 bytes a request, of a possible 32. That is fine.{% endif %}
bank-conflict-question: Is all shared memory equally quick to reach?
bank-conflict: >
  Only if a warp's threads use different banks, or the very same word. There are 32 banks, word after word. Your worst
  line takes {{ actual | number }} {{ "turn" if actual == 1 else "turns" }} a request
  {%- if applies %}, where {{ ideal | number }} would do.{% else %}, which is fine.{% endif %}
grid-question: Where does the grid come in? Can a warp or a block move between SMs, and how many blocks fit on one?
grid: >
  The grid is all the blocks of a launch. Yours has {{ blocks | counted("block") }} of {{ threads | counted("thread") }},
  or {{ warps | counted("warp") }}. A block is placed on one SM, and it and its warps stay there to the end, which is what
  lets them share memory and barriers. An SM of {{ limits.gpu }} holds up to {{ resident | counted("block") }} like yours
  at once, if registers allow.{% if blocks == 1 %} With one block, you use one SM and the others are idle.{% endif %}
divergence-question: Does a warp share one program counter? What happens at an if?
divergence: >
  A warp issues one instruction at a time for all its active threads. Since Volta each thread keeps its own program
  counter, but threads that take different sides of an if still take turns.
  {% if share %}Your warps split at {{ "line " ~ line if line else "one branch" }}, in
  {{ (100 * share) | round | int }}% of the times that they reach it.
  {% else %}In your launch no warp ever split.{% endif %}
low-occupancy-question: What runs while a warp waits for memory? Are more, smaller blocks better?
low-occupancy: >
  Other warps on the same SM, so it helps to have many there. An SM of {{ limits.gpu }} has room for
  {{ limits.warps_per_sm }} warps but only {{ limits.blocks_per_sm }} blocks. Blocks like yours could fill
  {{ (100 * occupancy) | round | int }}% of it. More blocks spread the work over more SMs, but very small ones leave each
  SM part empty, and a block of under 32 threads wastes part of its warp.
