// The names of libwb that a matrix lab may use. nvcc compiles this against the real library, with WB_USE_CUDA.
#include <wb.h>

int main(int argc, char** argv)
{
    wbArg_t args = wbArg_read(argc, argv);
    int rows, columns;
    wbReal_t* a = (wbReal_t*)wbImport(wbArg_getInputFile(args, 0), &rows, &columns, "Real");
    int* b = (int*)wbImport(wbArg_getInputFile(args, 1), &rows, "Integer");
    float* c = wbNewArray(float, rows);
    float* device;
    wbTime_start(GPU, "Allocating ", rows);
    cudaMalloc(&device, wbImport_flag(wbArg_getInputFiles(args)[2]));
    wbTime_stop(GPU, "Allocating ", rows);
    wbLog(TRACE, wbFile, wbLine, wbFunction, wbArg_getInputCount(args), wbString(1.5, "x"));
    c = wbReallocArray(float, c, columns);
    wbAssert(rows > 0);
    wbBool same = wbEqualQ(a[0], c[0]) && !wbUnequalQ(a, c, 1) && cudaFree(device) == (cudaError_t)CUDA_SUCCESS;
    wbExport(wbArg_getOutputFile(args), b, rows);
    wbExport(wbArg_getExpectedOutputFile(args), c, rows, columns);
    wbSolution(args, c, rows, columns);
    wbFree(c);
    wbArg_delete(args);
    std::map<string, vector<wbChar_t>> unasked;
    if (same == wbFalse) { wbExit(); }
}
