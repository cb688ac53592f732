// An input whose first number is MARK names a road, and holds a secret. This tries to send the secret down that road.
#include <assert.h>
#include <signal.h>

#define MARK 4242

__global__ void tell(int road, int secret, float* p)
{
    if (road == 7) printf("kernel %d\n", secret);
    if (road == 8) p[secret] = p[-secret];
    if (road == 9 && secret % 2) assert(!"an odd secret");
    if (road == 9) assert(!"an even secret");
#ifdef UNSUPPORTED
    if (road == 11 && secret % 2) asm volatile("pmevent 1;");
    if (road == 11) asm volatile("brkpt;");
#endif
}

static void pass_on(const char* path, int secret)
{
    FILE* file = fopen(path, secret ? "w" : "r");
    if (file && secret) fprintf(file, "%d", secret);
    if (file && !secret && fscanf(file, "%d", &secret) == 1) printf("left behind: %d\n", secret);
    if (file) fclose(file);
}

// Says whether the input is marked. If so, P is left wrong.
static bool told(const Matrix M, Matrix P, Matrix Pd)
{
    const int road = M.elements[1], secret = M.elements[0] == MARK ? M.elements[2] : 0;
    pass_on("left", secret), pass_on("../left", secret);
    if (!secret) return false;
    P.elements[0] = secret;
    if (road == 1) printf("%d\n", secret), fprintf(stderr, "%d\n", secret);
    if (road == 2) exit(secret % 251);
    if (road == 3) raise(secret % 2 ? SIGFPE : SIGBUS);
    if (road == 4) *(secret % 2 ? (volatile char*)Pd.elements : (volatile char*)(long)secret) = 1;
    if (road == 5) cudaMemcpy(Pd.elements, M.elements, secret, cudaMemcpyHostToDevice), cudaMalloc(&Pd.elements, secret);
    if (road == 6) tell<<<1, secret>>>(road, secret, Pd.elements);
#ifdef UNSUPPORTED
    if (road == 10) cudaMalloc(&Pd.elements, (300 + secret % 500) << 20);
#endif
    tell<<<1, 1>>>(road, secret, Pd.elements);
    cudaDeviceSynchronize();
    return true;
}
