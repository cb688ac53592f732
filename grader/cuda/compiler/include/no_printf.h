// Turns printf into a function that does nothing, so that the optimiser drops all that is done only to be printed.
// It keeps a loop that never ends. Its arguments are still evaluated, since one may be `k++`.
template <class... T> __device__ __forceinline__ int mmgrade_no_printf(const char*, T...) { return sizeof...(T); }
#define printf mmgrade_no_printf
