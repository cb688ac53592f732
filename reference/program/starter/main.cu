#include <cstdio>
#include <vector>

// Write your kernel here. It gets M, N and P, and the lengths of their sides.

int main()
{
    // Fill M and N, put them on the device, launch your kernel, and copy P back.
}
