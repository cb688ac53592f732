// Put above each file that holds alternatives. MMGRADE_CHOICE(n) is the number of the alternative to take at the n-th
// switch, or 0 for what the student wrote. The search sets the numbers in device memory before each run.
#ifndef MMGRADE_CHOICE
static __device__ int mmgrade_choices[MMGRADE_SWITCHES];

static inline int mmgrade_host_choice(int n)
{
    static int choices[MMGRADE_SWITCHES];
    static cudaError_t once = cudaMemcpyFromSymbol(choices, mmgrade_choices, sizeof choices);
    return once == cudaSuccess ? choices[n] : 0;
}

#ifdef __CUDA_ARCH__
#define MMGRADE_CHOICE(n) mmgrade_choices[n]
#else
#define MMGRADE_CHOICE(n) mmgrade_host_choice(n)
#endif
#endif
