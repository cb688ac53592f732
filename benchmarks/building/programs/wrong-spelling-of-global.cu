_global_ void k(float* p) { *p = 0; }
int main() { k<<<1, 1>>>(0); }
