#include <stdio.h>
void fail(char* why) { puts(why); }
int main() {
    register int i = 0;
    fail("no reason");
    return i;
}
