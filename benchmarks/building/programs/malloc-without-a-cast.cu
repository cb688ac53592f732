int main() {
    float* p = malloc(4);
    free(p);
}
