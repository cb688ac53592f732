// Usage: matrixmul [SIZES_FILE M_FILE N_FILE] [P_FILE]
// SIZES_FILE holds three numbers: M's height, M's width and N's width.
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

void FreeDeviceMatrix(Matrix* A)
{
    cudaFree(A->elements);
    A->elements = NULL;
}

void FreeMatrix(Matrix* A)
{
    free(A->elements);
    A->elements = NULL;
}

// Computes P = M * N on the device. All three are in host memory, and P holds zeros.
void MatrixMulOnDevice(const Matrix M, const Matrix N, Matrix P)
{
    Matrix Md = AllocateDeviceMatrix(M);
    Matrix Nd = AllocateDeviceMatrix(N);
    Matrix Pd = AllocateDeviceMatrix(P);
    CopyToDeviceMatrix(Md, M);
    CopyToDeviceMatrix(Nd, N);
    dim3 grid((P.width + TILE - 1) / TILE, (P.height + TILE - 1) / TILE);
    MatrixMulKernel<<<grid, dim3(TILE, TILE)>>>(Md, Nd, Pd);
    CopyFromDeviceMatrix(P, Pd);
    cudaFree(Md.elements);
    cudaFree(Nd.elements);
    cudaFree(Pd.elements);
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

bool ReadSizes(const char* path, int* rows, int* inner, int* cols)
{
    FILE* file = fopen(path, "r");
    const bool complete = file && fscanf(file, "%d %d %d", rows, inner, cols) == 3;
    if (file) fclose(file);
    return complete && *rows > 0 && *inner > 0 && *cols > 0;
}

int main(int argc, char** argv)
{
    const bool from_files = argc >= 4;
    int rows = 50, inner = 70, cols = 90;
    if (argc == 3 || argc > 5 || (from_files && !ReadSizes(argv[1], &rows, &inner, &cols))) {
        fprintf(stderr, "Usage: matrixmul [SIZES_FILE M_FILE N_FILE] [P_FILE]\n");
        return 1;
    }
    Matrix M = AllocateMatrix(rows, inner, !from_files);
    Matrix N = AllocateMatrix(inner, cols, !from_files);
    Matrix P = AllocateMatrix(rows, cols, 0);
    Matrix expected = AllocateMatrix(rows, cols, 0);
    if (from_files && (ReadFile(&M, argv[2]) != rows * inner || ReadFile(&N, argv[3]) != inner * cols)) {
        fprintf(stderr, "The input files must hold %d and %d numbers.\n", rows * inner, inner * cols);
        return 1;
    }

    MatrixMulOnDevice(M, N, P);

    computeGold(expected.elements, M.elements, N.elements, rows, inner, cols);
    bool close = true;
    float largest = 0;
    for (unsigned int i = 0; i < P.width * P.height; ++i)
        largest = fmaxf(largest, fabsf(expected.elements[i]));
    for (int i = 0; i < rows * cols; ++i)
        close = close && fabsf(P.elements[i] - expected.elements[i]) <= TOLERANCE * largest;
    printf("Test %s\n", close ? "PASSED" : "FAILED");
    if (argc == 2 || argc == 5) WriteFile(P, argv[argc - 1]);

    FreeMatrix(&M);
    FreeMatrix(&N);
    FreeMatrix(&P);
    FreeMatrix(&expected);
    return 0;
}
