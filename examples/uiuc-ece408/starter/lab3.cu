#include <wb.h>

// Computes C = A * B.
__global__ void matrixMultiply(float* A, float* B, float* C, int numARows, int numAColumns,
                               int numBRows, int numBColumns, int numCRows, int numCColumns)
{
    // Your kernel goes here.
}

int main(int argc, char** argv)
{
    wbArg_t args = wbArg_read(argc, argv);
    int numARows, numAColumns, numBRows, numBColumns;
    float* hostA = (float*)wbImport(wbArg_getInputFile(args, 0), &numARows, &numAColumns);
    float* hostB = (float*)wbImport(wbArg_getInputFile(args, 1), &numBRows, &numBColumns);
    int numCRows = numARows, numCColumns = numBColumns;
    float* hostC = (float*)calloc(numCRows * numCColumns, sizeof(float));

    // Your host code goes here: compute hostC on the device.

    wbSolution(args, hostC, numCRows, numCColumns);
    free(hostA);
    free(hostB);
    free(hostC);
    return 0;
}
