// Added after a rubric's own driver, which defines mmgrade_multiply, to give it the entry point that the loader calls.
namespace mmgrade {

// The buffers are M, N and P, in whatever element types the driver takes. The integers are rows, inner and cols.
template <class M, class N, class P, class Side>
void call_multiply(void (*multiply)(M*, N*, P*, Side, Side, Side), void** buffers, const long* integers)
{
    multiply((M*)buffers[0], (N*)buffers[1], (P*)buffers[2], integers[0], integers[1], integers[2]);
}

}  // namespace mmgrade

extern "C" void mmgrade_call(void** buffers, const long* integers)
{
    mmgrade::call_multiply(mmgrade_multiply, buffers, integers);
}
