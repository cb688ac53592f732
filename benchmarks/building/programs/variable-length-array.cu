#include <stdio.h>
int main(int argc, char** argv) {
    int n = argc > 1 ? atoi(argv[1]) : 4;
    float a[n][n];
    a[0][0] = 1;
    printf("%f\n", a[0][0]);
}
