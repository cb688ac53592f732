#include <thrust/host_vector.h>
int main() {
    int size = 4;
    return sise;
}
