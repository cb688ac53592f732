typedef void (*Kernel)(float*, int);
__global__ void plain(float* p, int n) { *p = n; }
__global__ void tiled(float* p, int n) { *p = -n; }
struct Version { const char* name; Kernel kernel; };
Version versions[] = {{"plain", plain}, {"tiled", &tiled}};
int main() {
    for (auto& version : versions) version.kernel<<<1, 1>>>(0, 1);
}
