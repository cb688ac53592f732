// The CUDA runtime's functions. Each only forwards its arguments; grader/cuda/runtime/ decides what happens.
#include "channel.h"

#define MMGRADE_SEND(...) { return (cudaError_t)mmgrade::send(__func__, ##__VA_ARGS__); }
#include "cuda_runtime.h"

namespace mmgrade {
namespace {

struct Configuration {
    unsigned grid[3], block[3];
    size_t shared;
    cudaStream_t stream;
};

// A stack, since working out one launch's arguments may make another launch.
constexpr int MAX_NESTING = 16;
__thread Configuration configurations[MAX_NESTING];
__thread int configured;

}  // namespace

void configure(dim3 grid, dim3 block, size_t shared, cudaStream_t stream)
{
    if (configured == MAX_NESTING) configured = 0;
    configurations[configured++] = {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared, stream};
}

// The payload is each argument's size, in four bytes, and then its bytes.
void send_launch(const Argument* arguments, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; ++i) total += sizeof(uint32_t) + arguments[i].size;
    char *payload = (char*)alloca(total), *end = payload;
    for (size_t i = 0; i < count; ++i) {
        uint32_t size = arguments[i].size;
        end = (char*)mempcpy(mempcpy(end, &size, sizeof size), arguments[i].bytes, size);
    }
    const bool is_configured = configured;
    const auto& [grid, block, shared, stream] = is_configured ? configurations[--configured] : Configuration();
    request("launch",
            {is_configured, grid[0], grid[1], grid[2], block[0], block[1], block[2], shared, (uint64_t)stream},
            payload, total);
}

}  // namespace mmgrade

// A host function runs at once, after the work before it in its stream: one of the orders that CUDA allows.
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data)
{
    auto error = (cudaError_t)mmgrade::send(__func__, stream);
    if (error == cudaSuccess) function(data);
    return error;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data, unsigned)
{
    auto error = (cudaError_t)mmgrade::send(__func__, stream);
    function(stream, error, data);
    return error;
}
