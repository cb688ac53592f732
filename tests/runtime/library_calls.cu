// Calls of cuBLAS, cuRAND and Thrust, right and wrong. With no argument, lists them; with a name, makes that one.
// library_calls.txt is what NVIDIA's libraries did on a real GPU:
//
//     nvcc -arch=native --extended-lambda library_calls.cu -lcublas -lcurand -o calls
//     for name in $(./calls); do out=$(./calls $name 2>/dev/null); echo "$name:$out => $?"; done
#include <cublas_v2.h>
#include <curand.h>
#include <curand_kernel.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/fill.h>
#include <thrust/generate.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

#include <iostream>
#include <vector>

const int COUNT = 512;
const cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
const cudaDataType F32 = CUDA_R_32F, F16 = CUDA_R_16F, B16 = CUDA_R_16BF, F64 = CUDA_R_64F, I8 = CUDA_R_8I, I32 = CUDA_R_32I;
cublasHandle_t h;

void say(double value) { printf(" %.9g", value); fflush(stdout); }
void wait_for_device() { printf(" %s", cudaGetErrorName(cudaDeviceSynchronize())); }

// Small whole numbers, so that every order of summation gives the same result.
template <class E> E* filled(int period)
{
    std::vector<E> values(COUNT);
    for (int i = 0; i < COUNT; ++i) values[i] = E(float(i % period - period / 2));
    E* device;
    cudaMalloc(&device, sizeof(E) * COUNT);
    cudaMemcpy(device, values.data(), sizeof(E) * COUNT, cudaMemcpyHostToDevice);
    return device;
}

template <class E> void sum(const E* device)
{
    std::vector<E> values(COUNT);
    cudaMemcpy(values.data(), device, sizeof(E) * COUNT, cudaMemcpyDeviceToHost);
    double total = 0;
    for (int i = 0; i < COUNT; ++i) total += float(values[i]) * (1 + i % 13);
    say(total);
}

template <class In, class Out, class Scale> void ex(cudaDataType in, cudaDataType out, cublasComputeType_t compute)
{
    Scale alpha = Scale(2.f), beta = Scale(-1.f);
    Out* c = filled<Out>(3);
    say(cublasGemmEx(h, T, N, 8, 4, 12, &alpha, filled<In>(7), in, 16, filled<In>(5), in, 12, &beta, c, out, 12, compute,
                     CUBLAS_GEMM_DEFAULT));
    sum(c);
}

// Says whether the mean and the deviation are as asked, since the numbers themselves differ.
template <class E> void spread(const E* device, int count, double mean, double deviation)
{
    std::vector<E> values(count);
    cudaMemcpy(values.data(), device, sizeof(E) * count, cudaMemcpyDeviceToHost);
    double total = 0, squares = 0;
    for (E value : values) total += value, squares += (value - mean) * (value - mean);
    say(fabs(total / count - mean) < deviation / 10), say(fabs(sqrt(squares / count) - deviation) < deviation / 10);
}

__global__ void twice(float* p) { p[threadIdx.x] *= 2; }
__global__ void draw(float* uniform, float* normal)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    curandState state;
    curand_init(7, i, 0, &state);
    uniform[i] = curand_uniform(&state), normal[i] = curand_normal(&state);
}

__device__ float squared(float x) { return x * x; }
struct Saxpy {
    float a;
    __host__ __device__ float operator()(float x, float y) const { return a * x + y; }
};
struct Gather {
    const float* from;
    __device__ float operator()(int i) const { return squared(from[2 * i]); }
};

#define CASE(name) if (argc < 2) puts(#name); else if (!strcmp(argv[1], #name))
#define GEMM(ta, tb, m, n, k, lda, ldb, ldc) say(cublasSgemm(h, ta, tb, m, n, k, &two, a, lda, b, ldb, &one, c, ldc))
#define TYPES(ta, tb, tc, compute) say(cublasGemmEx(h, N, N, 4, 4, 4, zeros, a, ta, 4, b, tb, 4, zeros, c, tc, 4, compute, CUBLAS_GEMM_DEFAULT))
#define CAUGHT(...) try { __VA_ARGS__; say(0); } catch (thrust::system_error& error) { say(error.code().value()); } catch (std::bad_alloc&) { say(-1); }

int main(int argc, char** argv)
{
    float *a = filled<float>(7), *b = filled<float>(5), *c = filled<float>(3), *null = NULL, *big, *other;
    float one = 1, two = 2, zero = 0, value = -1, host[COUNT] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    double zeros[2] = {}, done = 1, dtwo = 2;
    int index = -1;
    cudaStream_t stream;
    curandGenerator_t g;
    cudaMalloc(&big, 8 * 4096), cudaMalloc(&other, 8 * 4096), cudaStreamCreate(&stream);
    cublasCreate(&h), curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT);

    CASE(gemm) { for (auto ta : {N, T, CUBLAS_OP_C}) for (auto tb : {N, T}) GEMM(ta, tb, 5, 6, 7, 9, 8, 10), sum(c); }
    CASE(negative_sides) GEMM(N, N, -1, 4, 4, 4, 4, 4), GEMM(N, N, 4, -1, 4, 4, 4, 4), GEMM(N, N, 4, 4, -1, 4, 4, 4), sum(c), wait_for_device();
    CASE(empty_sides) GEMM(N, N, 0, 4, 4, 4, 4, 4), GEMM(N, N, 4, 0, 4, 4, 4, 4), GEMM(N, N, 4, 4, 0, 4, 4, 4), sum(c);
    CASE(empty_leading_sides) GEMM(N, N, 0, 4, 4, 0, 4, 1), GEMM(N, N, 4, 4, 0, 4, 0, 4), GEMM(N, N, 0, 4, 4, 1, 4, 0), GEMM(N, N, 0, 4, 4, 1, 3, 1);
    CASE(short_leading_sides) GEMM(N, N, 5, 6, 7, 4, 7, 5), GEMM(T, N, 5, 6, 7, 6, 7, 5), GEMM(N, N, 5, 6, 7, 5, 6, 5), GEMM(N, T, 5, 6, 7, 5, 5, 5), GEMM(N, N, 5, 6, 7, 5, 7, 4), sum(c), say(cudaGetLastError());
    CASE(unknown_operation) GEMM((cublasOperation_t)7, N, 4, 4, 4, 4, 4, 4), GEMM(N, (cublasOperation_t)'n', 4, 4, 4, 4, 4, 4), GEMM((cublasOperation_t)3, N, 4, 4, 4, 4, 4, 4);
    CASE(null_handle) h = NULL, GEMM(N, N, 4, 4, 4, 4, 4, 4), say(cublasSetStream(h, 0)), say(cublasDestroy(h)), say(cublasSetMathMode(h, CUBLAS_DEFAULT_MATH));
    CASE(null_alpha) say(cublasSgemm(h, N, N, 4, 4, 4, null, a, 4, b, 4, &one, c, 4));
    CASE(null_beta) say(cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, b, 4, null, c, 4));
    CASE(null_a) a = null, GEMM(N, N, 4, 4, 4, 4, 4, 4), wait_for_device();
    CASE(null_c) c = null, GEMM(N, N, 4, 4, 4, 4, 4, 4), wait_for_device();
    CASE(host_matrix) b = host, GEMM(N, N, 4, 4, 4, 4, 4, 4), wait_for_device(), GEMM(N, N, 4, 4, 4, 4, 4, 4), say(cublasGetVector(4, 4, a, 1, host, 1)), say(cublasDestroy(h));
    CASE(zero_alpha) say(cublasSgemm(h, N, N, 4, 4, 4, &zero, null, 4, null, 4, &two, c, 4)), wait_for_device(), sum(c);
    CASE(zero_beta) cudaMemset(c, 255, 4 * 16), say(cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, b, 4, &zero, c, 4)), sum(c);
    CASE(repeated) { for (int i = 0; i < 6; ++i) { GEMM(N, N, 4, 4, 4, 4, 4, 4); if (i == 2) twice<<<1, 16>>>(a); } sum(c); }
    CASE(chained) { for (int i = 0; i < 2; ++i) GEMM(N, N, 4, 4, 4, 4, 4, 4), cublasSscal(h, 16, &two, a, 1); sum(c); }
    CASE(alpha_on_device) say(cublasSgemm(h, N, N, 4, 4, 4, a, a, 4, b, 4, &one, c, 4)), sum(c);
    CASE(pointer_mode) say(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE)), say(cublasSgemm(h, N, N, 4, 4, 4, a, a, 4, b, 4, b, c, 4)), say(cublasSdot(h, 9, a, 1, b, 1, c + 20)), sum(c);
    CASE(alpha_on_host) cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE), GEMM(N, N, 4, 4, 4, 4, 4, 4), wait_for_device();
    CASE(settings) {
        cudaStream_t got; cublasMath_t math; cublasPointerMode_t mode;
        say(cublasSetStream(h, stream)), say(cublasGetStream(h, &got)), say(got == stream);
        say(cublasSetMathMode(h, CUBLAS_TF32_TENSOR_OP_MATH)), say(cublasGetMathMode(h, &math)), say(math);
        say(cublasSetMathMode(h, (cublasMath_t)9)), say(cublasSetPointerMode(h, (cublasPointerMode_t)2));
        say(cublasGetPointerMode(h, &mode)), say(mode), say(cublasGetVersion(h, &index)), say(index / 10000);
        GEMM(N, N, 4, 4, 4, 4, 4, 4), cudaStreamSynchronize(stream), sum(c), say(cublasDestroy(h));
    }
    CASE(status_words) { for (int status : {0, 1, 3, 7, 8, 11, 13, 14, 15, 16, 99}) printf(" %s (%s)", cublasGetStatusName((cublasStatus_t)status), cublasGetStatusString((cublasStatus_t)status)); }
    CASE(other_types) {
        double* d = filled<double>(3); half *x = filled<half>(3), alpha = 2.f, beta = 1.f;
        say(cublasDgemm(h, N, T, 5, 6, 7, &dtwo, filled<double>(7), 5, filled<double>(5), 6, &done, d, 5)), sum(d);
        say(cublasHgemm(h, N, T, 5, 6, 7, &alpha, filled<half>(7), 5, filled<half>(5), 6, &beta, x, 5)), sum(x);
        say(cublasSgemmEx(h, N, N, 5, 6, 7, &two, filled<half>(7), F16, 5, filled<half>(5), F16, 7, &one, c, F32, 5)), sum(c);
    }
    CASE(complex_types) {
        cuComplex alpha = {1, 2}, beta = {0, 1}; cuDoubleComplex zalpha = {1, 2}, zbeta = {0, 1}; double* d = filled<double>(3);
        say(cublasCgemm(h, CUBLAS_OP_C, T, 5, 6, 7, &alpha, (cuComplex*)a, 7, (cuComplex*)b, 6, &beta, (cuComplex*)c, 5)), sum(c);
        say(cublasZgemm(h, N, N, 5, 6, 7, &zalpha, (cuDoubleComplex*)filled<double>(7), 5, (cuDoubleComplex*)filled<double>(5), 7, &zbeta, (cuDoubleComplex*)d, 5)), sum(d);
    }
    CASE(ex_types) {
        ex<float, float, float>(F32, F32, CUBLAS_COMPUTE_32F), ex<float, float, float>(F32, F32, CUBLAS_COMPUTE_32F_FAST_TF32);
        ex<half, half, half>(F16, F16, CUBLAS_COMPUTE_16F), ex<half, half, float>(F16, F16, CUBLAS_COMPUTE_32F);
        ex<half, float, float>(F16, F32, CUBLAS_COMPUTE_32F), ex<double, double, double>(F64, F64, CUBLAS_COMPUTE_64F);
        ex<nv_bfloat16, nv_bfloat16, float>(B16, B16, CUBLAS_COMPUTE_32F), ex<nv_bfloat16, float, float>(B16, F32, CUBLAS_COMPUTE_32F);
        ex<int8_t, int, int>(I8, I32, CUBLAS_COMPUTE_32I), ex<int8_t, float, float>(I8, F32, CUBLAS_COMPUTE_32F);
    }
    CASE(ex_pairs) {
        for (int compute : {64, 65, 68, 69, 70, 71, 72, 73, 74, 75, 77}) {
            printf(" |");
            for (auto in : {F16, B16, F32, F64, I8, I32}) for (auto out : {F16, B16, F32, F64, I32}) TYPES(in, in, out, (cublasComputeType_t)compute);
        }
    }
    CASE(ex_mixed) TYPES(F16, F32, F32, CUBLAS_COMPUTE_32F), TYPES((cudaDataType)77, (cudaDataType)77, F32, CUBLAS_COMPUTE_32F), TYPES(F32, F32, F32, (cublasComputeType_t)5);
    CASE(ex_old_form) TYPES(F16, F16, F32, F32), TYPES(F16, F16, F16, F16), TYPES(F64, F64, F64, F64), TYPES(I8, I8, I32, I32), TYPES(B16, B16, B16, B16);
    CASE(ex_algorithms) { for (int algorithm : {-2, -1, 0, 23, 24, 50, 99, 115, 116}) say(cublasGemmEx(h, N, N, 4, 4, 4, &one, a, F32, 4, b, F32, 4, &one, c, F32, 4, CUBLAS_COMPUTE_32F, (cublasGemmAlgo_t)algorithm)); }
    CASE(ex_odd_bytes) { int unit = 1; for (auto ta : {N, T}) for (int ld : {5, 8}) say(cublasGemmEx(h, ta, N, 5, 5, 5, &unit, a, I8, ld, b, I8, ld, &unit, c, I32, 5, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT)); }
    CASE(strided) {
        for (int count : {3, 0, -1}) say(cublasSgemmStridedBatched(h, N, T, 3, 4, 5, &two, a, 3, 20, b, 4, 0, &one, c, 4, 30, count)), sum(c);
        say(cublasGemmStridedBatchedEx(h, N, N, 3, 4, 5, &two, filled<half>(7), F16, 3, 15, filled<half>(5), F16, 5, 20, &one, c, F32, 3, 12, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT_TENSOR_OP)), sum(c);
    }
    CASE(batched) {
        float *each[] = {a, a + 40, b + 3, b, c, c + 100}, **table = (float**)big;
        cudaMemcpy(table, each, sizeof each, cudaMemcpyHostToDevice);
        say(cublasSgemmBatched(h, N, N, 3, 4, 5, &two, table, 3, table + 2, 5, &one, table + 4, 3, 2)), sum(c);
        say(cublasSgemmBatched(h, N, N, 3, 4, 5, &two, each, 3, each + 2, 5, &one, each + 4, 3, 2)), wait_for_device();
    }
    CASE(gemv) {
        for (auto op : {N, T}) say(cublasSgemv(h, op, 5, 6, &two, a, 7, b, 2, &one, c, 3)), sum(c);
        say(cublasSgemv(h, N, 5, 6, &two, a, 5, b, -1, &one, c, -2)), sum(c);
        say(cublasSgemv(h, N, 5, 6, &two, a, 4, b, 1, &one, c, 1)), say(cublasSgemv(h, N, 5, 6, &two, a, 5, b, 0, &one, c, 1)), say(cublasSgemv(h, N, -5, 6, &two, a, 5, b, 1, &one, c, 1));
    }
    CASE(geam) {
        say(cublasSgeam(h, T, N, 5, 6, &two, a, 6, &one, b, 7, c, 8)), sum(c), say(cublasSgeam(h, T, N, 5, 6, &one, a, 6, &zero, null, 5, c, 5)), sum(c);
        say(cublasSgeam(h, T, N, 5, 6, &one, a, 5, &one, b, 5, c, 5)), say(cublasSgeam(h, T, N, 5, 5, &one, c, 5, &one, b, 5, c, 5)), say(cublasSgeam(h, N, N, 5, 5, &one, c, 5, &one, b, 5, c, 5)), sum(c);
    }
    CASE(vectors) {
        say(cublasSaxpy(h, 20, &two, a, 2, c, 3)), say(cublasSscal(h, 9, &two, c, 2)), say(cublasScopy(h, 9, a, -1, c + 100, 1)), sum(c);
        say(cublasSdot(h, 30, a, 1, b, 2, &value)), say(value), say(cublasSasum(h, 30, a, 1, &value)), say(value);
        say(cublasSnrm2(h, 4, a + 2, 7, &value)), say(roundf(1000 * value)), say(cublasIsamax(h, 9, a + 1, 1, &index)), say(index);
    }
    CASE(empty_vectors) {
        say(cublasSaxpy(h, -1, &two, a, 1, c, 1)), say(cublasSscal(h, 4, &two, c, -1)), sum(c), say(cublasSdot(h, -1, a, 1, b, 1, &value)), say(value);
        say(cublasSasum(h, 4, a, 0, &value)), say(value), say(cublasIsamax(h, 0, a, 1, &index)), say(index), say(cublasSdot(h, 4, a, 0, b, 1, &value)), say(value);
    }
    CASE(set_and_get) {
        say(cublasSetVector(4, 4, host, 2, c, 3)), say(cublasSetMatrix(2, 3, 4, host, 3, c + 50, 4)), sum(c);
        say(cublasGetVector(3, 4, a, 2, host, 1)), say(host[1]), say(cublasGetMatrix(2, 2, 4, a, 3, host, 4)), say(host[5]);
        say(cublasSetVectorAsync(4, 4, host, 1, c, 1, stream)), say(cublasGetMatrixAsync(2, 2, 4, c, 2, host + 9, 2, stream)), cudaStreamSynchronize(stream), say(host[10]);
    }
    CASE(bad_set_vector) say(cublasSetVector(-1, 4, host, 1, c, 1)), say(cublasSetVector(0, 4, host, 1, c, 1)), say(cublasSetVector(4, 0, host, 1, c, 1)), say(cublasSetVector(4, 4, host, 0, c, 1)), say(cublasSetVector(4, 4, host, 1, c, -1));
    CASE(bad_set_matrix) say(cublasSetMatrix(-1, 2, 4, host, 2, c, 2)), say(cublasSetMatrix(2, 0, 4, host, 2, c, 2)), say(cublasSetMatrix(2, 2, 0, host, 2, c, 2)), say(cublasSetMatrix(2, 2, 4, host, 0, c, 2)), say(cublasSetMatrix(3, 2, 4, host, 2, c, 3));
    CASE(bad_transfers) say(cublasSetVector(4, 4, c, 1, host, 1)), say(cudaGetLastError()), say(cublasGetVector(4, 4, null, 1, host, 1)), say(cublasSetVector(COUNT, 4, host, 1, c + 1, 1)), say(cublasGetMatrix(2, 2, 4, host, 2, c, 2));

    CASE(uniform) say(curandGenerateUniform(g, big, 4096)), spread(big, 4096, .5, .2887), say(curandGenerateUniformDouble(g, (double*)big, 4095)), spread((double*)big, 4095, .5, .2887), say(curandDestroyGenerator(g));
    CASE(normal) say(curandGenerateNormal(g, big, 4096, 3, 2)), spread(big, 4096, 3, 2), say(curandGenerateNormalDouble(g, (double*)big, 4096, -1, 5)), spread((double*)big, 4096, -1, 5);
    CASE(odd_normal) say(curandGenerateNormal(g, big, 7, 0, 1)), say(curandGenerateNormalDouble(g, (double*)big, 7, 0, 1)), say(curandGenerateUniform(g, big, 0));
    CASE(seeds) {
        for (int i = 0; i < 3; ++i) curandCreateGenerator(&g, CURAND_RNG_PSEUDO_PHILOX4_32_10), say(curandSetPseudoRandomGeneratorSeed(g, i / 2)), curandGenerateUniform(g, big + 4 * i, 4);
        say(curandSetStream(g, stream)), curandGenerateUniform(g, big + 12, 4), cudaMemcpy(host, big, 64, cudaMemcpyDeviceToHost);
        say(host[0] == host[4]), say(host[0] == host[8]), say(host[8] == host[12]), say(curandSetGeneratorOffset(g, 5)), say(curandGenerate(g, (unsigned*)big, 5));
    }
    CASE(host_generator) say(curandCreateGeneratorHost(&g, CURAND_RNG_PSEUDO_MTGP32)), say(curandGenerateUniform(g, host, 8)), say(0 < host[7] && host[7] <= 1);
    CASE(bad_generator) say(curandCreateGenerator(&g, (curandRngType_t)7)), say(curandGenerateUniform(NULL, big, 4)), say(curandSetPseudoRandomGeneratorSeed(NULL, 1)), say(curandDestroyGenerator(NULL));
    CASE(random_into_host) say(curandGenerateUniform(g, host, 4)), wait_for_device(), say(curandGenerateUniform(g, big, 4));
    CASE(random_in_kernel) draw<<<16, 256>>>(big, other), spread(big, 4096, .5, .2887), spread(other, 4096, 0, 1);

    CASE(thrust_vectors) {
        thrust::host_vector<float> x(host, host + 9);
        thrust::device_vector<float> d = x, e(4), f(3, 2.5f);
        d[1] = 20, d[2] += d[0], e = d, e.resize(11, 7), e.push_back(3);
        twice<<<1, 4>>>(thrust::raw_pointer_cast(&e[1])), twice<<<1, 2>>>(f.data().get());
        x = e;
        for (float each : x) say(each);
        std::cout << " " << f[1] << " " << f.back() << " " << e.size() << " " << (d == e) << std::flush;
    }
    CASE(thrust_algorithms) {
        thrust::device_vector<float> x(6), y(6);
        thrust::sequence(x.begin(), x.end(), 1, 2), thrust::fill(y.begin(), y.end(), 3);
        thrust::transform(x.begin(), x.end(), y.begin(), y.begin(), thrust::multiplies<float>());
        say(thrust::reduce(y.begin(), y.end())), say(thrust::reduce(y.begin(), y.end(), 0.f, thrust::maximum<float>()));
        say(thrust::equal(x.begin(), x.end(), y.begin())), thrust::copy(y.begin(), y.end(), x.begin()), say(thrust::equal(x.begin(), x.end(), y.begin()));
        say(thrust::inner_product(x.begin(), x.end(), y.begin(), 0.f)), say(*thrust::max_element(x.begin(), x.end())), say(thrust::count(x.begin(), x.end(), 9));
        thrust::copy(x.begin(), x.end(), std::ostream_iterator<float>(std::cout << " ", ",")), std::cout << std::flush;
    }
    CASE(thrust_functors) {
        thrust::device_ptr<float> x(a), y = thrust::device_pointer_cast(c);
        thrust::transform(x, x + 100, y, y, Saxpy{3}), sum(c);
        thrust::transform(thrust::make_counting_iterator(0), thrust::make_counting_iterator(50), y, Gather{b}), sum(c);
        thrust::transform(x, x + 9, y, [=] __device__(float each) { return squared(each) + b[1]; }), sum(c);
        thrust::for_each(thrust::counting_iterator<int>(0), thrust::counting_iterator<int>(8), [=] __device__(int i) { c[i] = a[i] * b[i]; }), sum(c);
        say(thrust::transform_reduce(x, x + 9, thrust::negate<float>(), 0.f, thrust::plus<float>()));
    }
    CASE(thrust_raw_pointers) {
        thrust::fill(thrust::device, c, c + 9, 4.f), say(thrust::reduce(thrust::cuda::par.on(stream), c, c + 12)), sum(c);
        thrust::device_ptr<int> p = thrust::device_malloc<int>(4);
        thrust::sequence(p, p + 4), say(p[3]), thrust::device_free(p);
    }
    CASE(thrust_random) { thrust::default_random_engine engine(5); thrust::uniform_real_distribution<float> within(2, 3); say(engine()), say(int(within(engine))); }
    CASE(thrust_short_vector) { thrust::device_vector<float> d(4); CAUGHT(thrust::copy(host, host + COUNT, d.begin())) }
    CASE(thrust_vast_vector) { CAUGHT(thrust::device_vector<float> d(size_t(1) << 40)) }
    CASE(thrust_without_policy) say(thrust::reduce(a, a + 4));
}
