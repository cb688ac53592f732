// The functions of cuBLAS and cuRAND. As in cuda.cpp, each only forwards its arguments.
#include "channel.h"

#define MMGRADE_CUBLAS(...) { return (cublasStatus_t)mmgrade::send(__func__, __VA_ARGS__); }
#define MMGRADE_CURAND(...) { return (curandStatus_t)mmgrade::send(__func__, __VA_ARGS__); }
#include "cublas_v2.h"
#include "curand.h"

namespace {

struct StatusWords {
    const char *name, *meaning;
};

StatusWords words_for(cublasStatus_t status)
{
#define STATUS(name, meaning) case CUBLAS_STATUS_##name: return {"CUBLAS_STATUS_" #name, meaning};
    switch (status) {
        STATUS(SUCCESS, "success")
        STATUS(NOT_INITIALIZED, "the library was not initialized")
        STATUS(ALLOC_FAILED, "the resource allocation failed")
        STATUS(INVALID_VALUE, "an unsupported value or parameter was passed to the function")
        STATUS(ARCH_MISMATCH, "the function requires an architectural feature absent from the device")
        STATUS(MAPPING_ERROR, "an access to GPU memory space failed")
        STATUS(EXECUTION_FAILED, "the function failed to launch on the GPU")
        STATUS(INTERNAL_ERROR, "an internal operation failed")
        STATUS(NOT_SUPPORTED, "the requested functionality is not supported")
        STATUS(LICENSE_ERROR, "the license check failed")
    }
    return {"unrecognized status", "unrecognized status"};
}

}  // namespace

const char* cublasGetStatusName(cublasStatus_t status) { return words_for(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return words_for(status).meaning; }

// For our own headers, which have no channel. The text is the payload.
extern "C" int mmgrade_tell(const char* request, const char* text)
{
    return mmgrade::request(request, {}, text, strlen(text));
}
