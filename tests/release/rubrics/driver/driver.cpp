extern "C" void mmgrade_multiply(float* m, float* n, float* p, int rows, int inner, int cols)
{
    product(p, m, n, rows, cols, inner);
}
