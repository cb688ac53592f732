# Each built-in rubric with a right and a faulty upload, and then two large uploads.
#
#   folders      are copied over one another to make the right upload
#   fault        replaces text in it to make the faulty one
#   marks        puts a statement, with a number of the copy's own, before a text of the kernel and one of the host code
#   helpers      adds this many device functions, of six lines each
#   repeats      is how many right uploads are timed, 3 by default
#   nvcc         is the peer's build of the right upload, or of `nvcc_folder`. With no code, the peer is `--version`.
#   prints       is what `run` of the right upload prints, given `arguments`

- name: "`mp1.1`"
  rubric: mp1.1
  folders: [reference/mp1.1/starter, reference/mp1.1/solution]
  fault: {"k * N.width + col": "k * N.width + row"}
  marks:
    "float sum = 0.0f;": "if (P.width == {}) return;"
    "Matrix Md = AllocateDeviceMatrix(M);": "if (P.width == {}) return;"
  nvcc: -I. matrixmul.cu matrixmul_gold.cpp
  prints: PASSED

- name: "`tiled`"
  rubric: tiled
  folders: [reference/tiled/starter, reference/tiled/solution]
  fault: {"Ns[k][tx];\n        __syncthreads();": "Ns[k][tx];"}
  marks:
    "float sum = 0;": "if (P.width == {}) return;"
    "Matrix Md = AllocateDeviceMatrix(M);": "if (P.width == {}) return;"
  nvcc: -I. matrixmul.cu matrixmul_gold.cpp
  prints: PASSED

- &libwb
  name: "`libwb`"
  rubric: libwb
  folders: [reference/libwb/solution]
  fault: {"row < numCRows && col < numCColumns": "col < numCColumns"}
  marks:
    "float sum = 0;": "if (numARows == {}) return;"
    "float *deviceA,": "if (numARows == {}) return 1;"
  nvcc: -c -I{root}/benchmarks/real_sizes template.cu
  arguments: [-i, "{root}/benchmarks/speed/factor.raw,{root}/benchmarks/speed/factor.raw", -e, "{root}/benchmarks/speed/square.raw", -t, matrix]
  prints: is correct

- <<: *libwb
  name: "`libwb-basic`"
  rubric: libwb-basic
  fault: {"numCColumns + col] = sum": "numCColumns + col + 1] = sum"}

- name: "`kernel`"
  rubric: kernel
  folders: [reference/kernel/solution]
  fault: {"int k = 0": "int k = 1"}
  marks: {"float sum = 0;": "if (rows == {}) return;"}
  nvcc: -c kernel.cu
  prints: is right

- &launcher
  name: "`launcher`"
  rubric: launcher
  folders: [reference/launcher/solution]
  fault: {"k < inner": "k <= inner"}
  marks:
    "float sum = 0;": "if (rows == {}) return;"
    "dim3 block(16, 16);": "if (rows == {}) return;"
  nvcc: -c matmul.cu
  prints: is right

- name: "`program`"
  rubric: program
  folders: [reference/program/solution]
  fault: {"(cols + block.x - 1) / block.x": "cols / block.x"}
  marks:
    "float sum = 0;": "if (rows == {}) return;"
    "dim3 block(16, 16)": "if (p.size() == {}) return 1;"
  nvcc: main.cu
  prints: is 180,

- name: "`python`"
  rubric: python
  folders: [reference/python/solution]
  fault: {"N[k * cols + col]": "N[col * inner + k]"}
  marks:
    "float sum = 0;": "if (rows == {}) return;"
    "p = cp.empty": "assert rows != {}"
  nvcc: -c matmul.cu
  nvcc_folder: reference/launcher/solution
  prints: is right

- name: "`tiling-worksheet`"
  rubric: tiling-worksheet
  folders: [benchmarks/speed/worksheet]
  fault: {"4096 tiles": "64 tiles"}

- <<: *launcher
  name: "`launcher`, 1,200 lines"
  helpers: 200
  repeats: 1

- name: Two tiled kernels for sides of 128 and up
  rubric: examples/mit-6s894/rubric.yaml
  folders: [examples/mit-6s894/solution]
  fault: {"b_tile[k][16 * j + x]": "b_tile[k][16 * i + x]"}
  marks:
    "float sum = 0;": "if (size_i == {}) return;"
    "float sums[4][4]": "if (size_i == {}) return;"
    "matmul_l1<<<": "if (size_i == {}) return;"
  repeats: 1
  nvcc: -c matmul.cu
  prints: is right
