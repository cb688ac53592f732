__global__ void k(cudaTextureObject_t image, float* p) { *p = tex1Dfetch<float>(image, 0); }
int main() {
    cudaResourceDesc resource = {};
    cudaTextureDesc options = {};
    cudaTextureObject_t image;
    resource.res.linear.desc = cudaCreateChannelDesc<float>();
    cudaCreateTextureObject(&image, &resource, &options, NULL);
    k<<<1, 1>>>(image, 0);
}
