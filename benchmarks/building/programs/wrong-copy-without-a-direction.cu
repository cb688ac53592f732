int main() {
    float host, *p;
    cudaMemcpy(p, &host, 4);
}
