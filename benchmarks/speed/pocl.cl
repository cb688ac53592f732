// The tiled kernel of large.cu, in OpenCL.
#define TILE 16

__kernel void tiled(__global const float* a, __global const float* b, __global float* c, int n) {
    __local float left[TILE][TILE], right[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1), row = get_group_id(1) * TILE + y, col = get_group_id(0) * TILE + x;
    float sum = 0;
    for (int at = 0; at < n; at += TILE) {
        left[y][x] = row < n && at + x < n ? a[row * n + at + x] : 0;
        right[y][x] = col < n && at + y < n ? b[(at + y) * n + col] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; ++k) sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < n && col < n) c[row * n + col] = sum;
}
