// Usage: matrixmul [M_FILE N_FILE] [P_FILE]
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "matrixmul_kernel.cu"

extern "C" void computeGold(float*, const float*, const float*, unsigned int, unsigned int, unsigned int);

static const float TOLERANCE = 0.0001f;

static size_t BytesOf(const Matrix& A) { return sizeof(float) * A.width * A.height; }

// A host matrix: random in [0, 1] if `init` is 1, else zeros.
Matrix AllocateMatrix(int height, int width, int init)
{
    Matrix A = {(unsigned)width, (unsigned)height, (unsigned)width, NULL};
    A.elements = (float*)calloc(1, BytesOf(A));
    for (int i = 0; init == 1 && i < height * width; ++i)
        A.elements[i] = (float)rand() / (float)RAND_MAX;
    return A;
}

// A device matrix shaped like `like`. Its contents are undefined.
Matrix AllocateDeviceMatrix(const Matrix like)
{
    Matrix A = like;
    cudaMalloc((void**)&A.elements, BytesOf(A));
    return A;
}

void CopyToDeviceMatrix(Matrix to, const Matrix from)
{
    cudaMemcpy(to.elements, from.elements, BytesOf(from), cudaMemcpyHostToDevice);
}

void CopyFromDeviceMatrix(Matrix to, const Matrix from)
{
    cudaMemcpy(to.elements, from.elements, BytesOf(from), cudaMemcpyDeviceToHost);
}

// Computes P = M * N on the device. All three are in host memory, and P holds zeros.
void MatrixMulOnDevice(const Matrix M, const Matrix N, Matrix P)
{
    // Your host code goes here.
}

// Returns how many numbers it read.
int ReadFile(Matrix* A, char* path)
{
    FILE* file = fopen(path, "r");
    unsigned int count = 0;
    while (file && count < A->width * A->height && fscanf(file, "%f", A->elements + count) == 1)
        ++count;
    if (file) fclose(file);
    return count;
}

// The first line gives the accuracy of the values.
void WriteFile(Matrix A, char* path)
{
    FILE* file = fopen(path, "w");
    if (!file) {
        perror(path);
        exit(1);
    }
    fprintf(file, "# %g\n", TOLERANCE);
    for (unsigned int i = 0; i < A.width * A.height; ++i)
        fprintf(file, "%.9g%c", A.elements[i], (i + 1) % A.width ? ' ' : '\n');
    fclose(file);
}

int main(int argc, char** argv)
{
    const bool from_files = argc >= 3;
    Matrix M = AllocateMatrix(HM, WM, !from_files);
    Matrix N = AllocateMatrix(HN, WN, !from_files);
    Matrix P = AllocateMatrix(HP, WP, 0);
    Matrix expected = AllocateMatrix(HP, WP, 0);
    if (from_files && (ReadFile(&M, argv[1]) != HM * WM || ReadFile(&N, argv[2]) != HN * WN)) {
        fprintf(stderr, "Each input file must hold %d numbers and nothing else.\n", HM * WM);
        return 1;
    }

    MatrixMulOnDevice(M, N, P);

    computeGold(expected.elements, M.elements, N.elements, HM, WM, WN);
    bool close = true;
    for (int i = 0; i < HP * WP; ++i)
        close = close && fabsf(P.elements[i] - expected.elements[i]) <= TOLERANCE;
    printf("Test %s\n", close ? "PASSED" : "FAILED");
    if (argc == 2 || argc == 4) WriteFile(P, argv[argc - 1]);

    free(M.elements);
    free(N.elements);
    free(P.elements);
    free(expected.elements);
    return 0;
}
