// Appended after a driver that defines mmgrade_multiply, to give it the entry point that the loader calls.
// The buffers are M, N and P. The integers are the rows of M, the inner side, and the columns of N.
extern "C" void mmgrade_call(void** buffers, const long* integers)
{
    mmgrade_multiply((float*)buffers[0], (float*)buffers[1], (float*)buffers[2], integers[0], integers[1], integers[2]);
}
