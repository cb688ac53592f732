"""Works out what a run computed: the expected product, how an output differs from it, and what kernels touched."""
