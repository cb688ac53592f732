#include <stdio.h>
int main() {
    float s, c;
    sincospif(0.25f, &s, &c);
    sincos(0.5f, &s, &c);
    printf("%f %f %f %f\n", rsqrtf(4), sinpif(0.5f), cospi(1.0), rcbrt(8.0));
    printf("%f %f %f %f\n", normcdff(0), erfinvf(0.5f), normcdfinv(0.5), exp10f(2));
}
