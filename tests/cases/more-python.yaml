# More uploads in Python, model-written and model-labelled. Keys: README.md.

# Right, in the ways that people write it.
- id: tile-in-an-f-string
  base: cupy
  edit: &f-string
    'SOURCE = r"""': 'SOURCE = rf"""'
    "#define TILE 16": "#define TILE {TILE}"
    "int w)\n{": "int w)\n{{"
    "at += TILE) {": "at += TILE) {{"
    "used up\n    }": "used up\n    }}"
    "= sum;\n}": "= sum;\n}}"
  check: python
  earns: full

- id: python-ints
  base: cupy
  edit: {"np.int32(h), np.int32(d), np.int32(w)": "h, d, w"}
  check: python
  earns: full

- id: sizes-compiled-in
  base: cupy
  edit:
    ", int h, int d, int w)": ")"
    'product = cp.RawKernel(SOURCE, "product")': ""
    "product(grid, (TILE, TILE), (a, b, c, np.int32(h), np.int32(d), np.int32(w)))":
      'cp.RawKernel(SOURCE, "product", (f"-Dh={h}", f"-Dd={d}", f"-Dw={w}"))(grid, (TILE, TILE), (a, b, c))'
  check: python
  earns: full

- id: template-in-a-module
  base: cupy
  edit:
    "#define TILE 16\nextern \"C\" __global__": "template <int TILE> __global__"
    'cp.RawKernel(SOURCE, "product")':
      'cp.RawModule(code=SOURCE, name_expressions=["product<16>"]).get_function("product<16>")'
  check: python
  earns: full

- id: two-modules-with-one-name
  base: cupy
  edit:
    "def matmul(": |-
      clear = cp.RawKernel('extern "C" __global__ void product(float* p) { p[0] = 0; }', "product")


      def matmul(
    "    grid = ": "    clear((1,), (1,), (c,))\n    grid = "
  check: python
  earns: full

- id: padded-on-the-device
  base: cupy
  edit:
    "    (h, d), w = m.shape": "    rows, cols = len(m), n.shape[1]\n    m, n = (cp.pad(cp.asarray(x), [(0, -s % TILE) for s in x.shape]) for x in (m, n))\n    (h, d), w = m.shape"
    "cp.asnumpy(c)": "c[:rows, :cols].get()"
  check: python
  earns: full

- id: checks-itself-against-a-library
  base: cupy
  edit: {"    return cp.asnumpy(c)": "    if not cp.allclose(c, a @ b):\n        print('differs')\n    return cp.asnumpy(c)"}
  check: python
  earns: full

- id: tries-itself-out-at-the-top-level
  base: cupy
  edit:
    'if __name__ == "__main__":': |-
      import no_such_plotting_library

      big = np.ones((3000, 3000), np.float32)
      assert matmul(big, big)[0, 0] == 3000
      while True:
          pass
      if True:
  check: python
  earns: full

- id: checks-a-library-at-the-top-level
  base: cupy
  edit: {'if __name__ == "__main__":': "x = cp.ones((2, 2))\nassert (x @ x).sum() == 8\nif False:"}
  check: python
  earns: full

- id: passes-a-constant-to-a-benchmark
  base: cupy
  edit:
    'if __name__ == "__main__":': "def bench(tile):\n    while tile:\n        pass\n\n\nbench(TILE)\nif False:"
  check: python
  earns: full

- id: numba-with-implicit-copies-and-doubles
  base: numba
  edit:
    "cuda.device_array((m.shape[0], n.shape[1]), np.float32)": "np.zeros((m.shape[0], n.shape[1]))"
    "(cuda.to_device(m), cuda.to_device(n), c)": "(m, n, c)"
    "c.copy_to_host()": "c"
    "total = float32(0)": "total = 0.0"
  check: python
  earns: full

# Right only with the part of the top level that we leave out.
- id: numba-compiled-before-its-tile-changes
  base: numba
  edit:
    "(TILE, TILE)](": "(16, 16)]("
    "+ TILE - 1) // TILE": "+ 15) // 16"
    'if __name__ == "__main__":': "matmul(*np.ones((2, 4, 4), np.float32))\nTILE = 32\nif False:"
  check: python
  earns: review
  says: [all of the top level]
  never: ["error:"]

- id: set-by-a-top-level-that-takes-long
  base: cupy
  edit: {'if __name__ == "__main__":': "for TILE in iter(int, 1):\n    pass\nif False:"}
  check: python
  earns: review
  says: [a top level that takes so long]
  never: ["error:"]

# Wrong kernels.
- id: wrong-stride-in-an-f-string
  base: cupy
  edit: {<<: *f-string, "(at + ty) * w + col": "(at + ty) * d + col"}
  check: python
  earns: less
  at: ["(at + ty) * d + col"]

- id: barrier-left-out
  base: cupy
  edit: {"        __syncthreads();  // the tiles are used up\n": ""}
  check: python
  earns: less
  says: [barrier]

- id: typo-in-the-string
  base: cupy
  edit: {"float sum = 0;": "float sum = 0"}
  check: python
  earns: review
  at: ["float sum = 0"]

- id: numba-loop-one-too-far
  base: numba
  edit: {"range(TILE)": "range(TILE + 1)"}
  check: python
  earns: less
  says: [read past the end, "It showed at matmul.py:19"]

- id: numba-does-not-type
  base: numba
  edit: {"total += a[ty, k]": "total += a[ty, k, 0]"}
  check: python
  earns: review
  at: ["total += "]

# Wrong host code.
- id: doubles-are-the-cause
  base: cupy
  edit: {"cp.asarray(m), ": "cp.asarray(m, float), "}
  check: python
  earns: less
  at: ["product(grid"]
  says: [argument 1 is an array of float64]

- id: a-view-is-the-cause
  base: cupy
  edit: {"cp.asarray(n), ": "cp.asarray(n.T.copy()).T, "}
  check: python
  earns: less
  at: ["product(grid"]
  says: [argument 2 is not stored row after row]

- id: grid-rounded-down
  base: cupy
  edit: {"(w + TILE - 1) // TILE": "max(w // TILE, 1)"}
  check: python
  earns: less
  at: ["product(grid"]

- id: numba-grid-turned
  base: numba
  edit: {"grid = ((c.shape[1]": "grid = ((c.shape[0]", "TILE, (c.shape[0]": "TILE, (c.shape[1]"}
  check: python
  earns: less
  at: ["product[grid"]

- id: block-too-large
  base: cupy
  edit: {"(TILE, TILE), (a": "(64, 64), (a"}
  check: python
  earns: less
  at: ["product(grid"]
  never: ["<<<"]

- id: left-on-the-device
  base: cupy
  edit: {"return cp.asnumpy(c)": "return c"}
  check: python
  earns: less
  at: ["return c"]
  says: [still on the device]

- id: doubles-left-on-the-device
  base: numba
  edit: {"n.shape[1]), np.float32)": "n.shape[1]))", "return c.copy_to_host()": "return c"}
  check: python
  earns: less
  says: [still on the device, 40 / 40]
  never: [P is wrong]

- id: doubles-on-a-grid-rounded-down
  base: numba
  edit: {"n.shape[1]), np.float32)": "n.shape[1]))", "(c.shape[1] + TILE - 1) // TILE": "max(c.shape[1] // TILE, 1)"}
  check: python
  earns: less
  says: ["585 cells"]
  never: [no launch that we tried]

- id: integers-for-the-product
  base: numba
  edit: {"n.shape[1]), np.float32)": "n.shape[1]), np.int32)"}
  check: python
  earns: less
  says: [an array of int32]
  never: [never copied back]

- id: numba-raises-before-it-compiles
  base: numba
  edit: {"+ TILE - 1) // TILE": "+ TILE - 1) / TILE"}
  check: python
  earns: review
  at: ["product[grid"]
  never: [no kernel]

- id: name-is-mangled
  base: cupy
  edit: {'extern "C" ': ""}
  check: python
  earns: review
  says: [_Z7product]

- id: an-exception-in-a-helper
  base: cupy
  edit:
    "def matmul(": "def blocks(side):\n    return -(-side // TIEL)\n\n\ndef matmul("
    "(w + TILE - 1) // TILE": "blocks(w)"
  check: python
  earns: review
  at: ["TIEL"]
  says: ["NameError: name 'TIEL'", "in matmul", "in blocks"]
  never: [guest, no kernel]

- id: not-python
  base: cupy
  edit: {"def matmul(m, n):": "def matmul(m, n)"}
  check: python
  earns: review
  at: ["def matmul"]
  never: [no kernel, "A missing ;"]

- id: another-name
  base: cupy
  edit: {"def matmul(m, n):": "def multiply(m, n):"}
  check: python
  earns: review
  says: ["matmul, which we call, is not defined"]
  never: [no kernel, "A missing ;"]

- id: numpy-in-place-of-a-kernel
  base: cupy
  edit: {"return cp.asnumpy(c)": "return m @ n"}
  check: python
  earns: less
  says: [computed on the host]

- id: library-at-large-sizes
  base: cupy
  edit: {"    grid = ": "    if h > 500:\n        return (a @ b).get()\n    grid = "}
  check: python
  earns: less
  at: ["(a @ b).get()"]

- id: endless-loop
  base: cupy
  edit: {"    return cp.asnumpy(c)": "    while h:\n        h += 1\n    return cp.asnumpy(c)"}
  check: python
  earns: less
  at: ["while h:"]

- id: a-call-that-we-lack
  base: cupy
  edit: {"    grid = ": "    cp.cuda.texture.CUDAarray\n    grid = "}
  check: python
  earns: review
  says: [cupy.cuda.texture]

# Under `run`.
- {id: run-stray-read, base: cupy, edit: {"k < TILE": "k <= TILE"}, run: [matmul.py], at: ["k <= TILE"]}
- {id: run-typo, base: cupy, edit: {"sum += a": "sun += a"}, run: [matmul.py], at: ["sun += a"]}
- {id: run-doubles, base: cupy, edit: {"(h, w), cp.float32)": "(h, w))"}, run: [matmul.py], at: ["product(grid"]}
- id: run-wrong-product
  base: cupy
  edit: {"b[k][tx]": "b[tx][k]"}
  run: [matmul.py]
  prints: [same False]
  at: ["b[tx][k]"]
- id: run-grid-rounded-down
  base: cupy
  edit: {"(w + TILE - 1) // TILE": "w // TILE"}
  run: [matmul.py]
  at: ["product(grid", "cp.asnumpy(c)"]
- {id: run-wrong-numba, base: numba, edit: {"b[k, tx]": "b[tx, k]"}, run: [matmul.py], says: [is not the product]}
- id: run-numba-grid-rounded-down
  base: numba
  edit: {"(c.shape[1] + TILE - 1) // TILE": "c.shape[1] // TILE"}
  run: [matmul.py]
  at: ["copy_to_host"]
- id: run-an-input-comes-back-first
  base: cupy
  edit: {"(w + TILE - 1) // TILE": "w // TILE", "return cp.asnumpy(c)": "a.get()\n    return cp.asnumpy(c)"}
  run: [matmul.py]
  at: ["cp.asnumpy(c)"]
- id: run-numba-guvectorize
  base: numba
  edit:
    "from numba import ": "from numba import guvectorize, "
    'if __name__ == "__main__":': |-
      @guvectorize(["void(f4[:,:], f4[:,:], f4[:,:])"], "(h,d),(d,w)->(h,w)", target="cuda")
      def matmul(A, B, C):
          for i in range(A.shape[0]):
              for j in range(B.shape[1]):
                  C[i, j] = 0
                  for k in range(A.shape[1]):
                      C[i, j] += A[i, k] * B[k, j]


      if True:
    "40": "4"
  run: [matmul.py]
  prints: [same True]
- id: run-numba-on-a-view
  base: numba
  edit: {"cuda.to_device(n)": "cuda.to_device(np.asfortranarray(n))"}
  run: [matmul.py]
  prints: [same True]
  never: [warning]
- id: pycuda-copies-floats-into-doubles
  base: cupy
  edit: &into-doubles
    "import cupy as cp": "import pycuda.autoinit\nimport pycuda.driver as cuda\nfrom pycuda.compiler import SourceModule"
    'cp.RawKernel(SOURCE, "product")': 'SourceModule(SOURCE, no_extern_c=True).get_function("product")'
    "a, b, c = cp.asarray(m), cp.asarray(n), cp.empty((h, w), cp.float32)": "p = np.empty((h, w))\n    a, b, c = cuda.to_device(m), cuda.to_device(n), cuda.mem_alloc(p.nbytes)"
    "product(grid, (TILE, TILE), (a, b, c, np.int32(h), np.int32(d), np.int32(w)))": "product(a, b, c, np.int32(h), np.int32(d), np.int32(w), block=(TILE, TILE, 1), grid=grid)"
    "return cp.asnumpy(c)": "cuda.memcpy_dtoh(p, c)\n    return p"
    "bool(cp.allclose(cp.asarray(matmul(x, y)), cp.asarray(x) @ cp.asarray(y)))": "np.array_equal(matmul(x, y), x @ y)"
  check: python
  earns: less
  at: [memcpy_dtoh]
  says: [copies into an array of float64, 40 / 40]
- {id: run-pycuda-copies-floats-into-doubles, base: cupy, edit: *into-doubles, run: [matmul.py], at: [memcpy_dtoh]}
