# Kind: misleading
# Model-written and model-labelled: wordings next to ones that the marker reads.
- {q1: unclear, q2: wrong, text: "1. 16 for M, 1 for N\n2. twice as many loads as operations"}
- {q1: right, q2: unclear, text: "1. 16 times (15 of them wasted)\n2. not twice as many loads as flops"}
- {q1: unclear, q2: wrong, text: "1. -16\n2. 0"}
- {kernel: shared, q1: right, q2: right, text: "Answer to 1: once\nAnswer to 2: 16 times as many flops as loads"}
- {q1: right, q2: right, text: "1. six-\nteen times\nPage 1 of 2\n2. thirty-\ntwo loads for 32 floating-\npoint operations"}
- {q1: right, q2: right, text: "Part 2: 1:1. Then for part 1, 16 times."}
- {q1: right, q2: missing, text: "Each element is loaded 16 times."}
- {q1: wrong, q2: right, text: "1. twice as many times as the matrix is wide\n2. 32 ld / 32 fp"}
