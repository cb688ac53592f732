# The programs on which we differ from nvcc 13 on purpose, by our verdict, each with the reason.

builds:
  removed-thread-synchronize: Course skeletons still use it, and earlier releases have it.
  removed-device-properties: Earlier releases have these fields.
  removed-shuffle: Earlier releases have it.
  macro-parameter-after-a-string: It was right before C++11, and course skeletons still have it.
  malloc-without-a-cast: Early releases compiled host code as C.
  narrowing-in-a-kernel: It was no error before C++11, and NVRTC only warns.
  wrong-inline-ptx: NVRTC does not check assembly. The device stops at the unknown instruction, and a person decides.

unsupported:
  cub-in-a-kernel: We do not give CUB's headers to NVRTC.
  kernel-that-launches: The devices have no dynamic parallelism.
  extended-lambda: A host function's lambda has no name by which NVRTC could be asked for the kernel.
  wrong-spelling-in-std: Kernels get only a part of namespace std, so an unknown name there may be our gap.
