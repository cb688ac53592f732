void verify(float* p);
int main() {
    verify(0);
}
