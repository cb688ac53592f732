int main() {
    float host, *p;
    cudaMemCpy(p, &host, 4, cudaMemcpyHostToDevice);
}
