// Loads a student's host side, and runs its `main` or calls its host function through the assignment's driver.
//
//     loader REQUEST_FD COMMAND_FD LIBRARY main PROGRAM_NAME [ARGUMENT...]
//     loader REQUEST_FD COMMAND_FD LIBRARY multiply ROWS INNER COLS
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "channel.h"

using mmgrade::send;

namespace {

void* entry_point(const char* library, const char* name)
{
    void* handle = dlopen(library, RTLD_NOW);
    void* entry = handle ? dlsym(handle, name) : nullptr;
    if (!entry) {
        const char* why = dlerror();
        mmgrade::request("unloadable", {{handle != nullptr}}, why, strlen(why));
    }
    return entry;
}

// From the heap, as in the skeleton, since students free these. Zeros follow, so a small overrun is the same each run.
float* matrix(size_t height, size_t width) { return (float*)calloc(height * width + 4096, sizeof(float)); }

int multiply(const char* library, int rows, int inner, int cols)
{
    auto function = (void (*)(float*, float*, float*, int, int, int))entry_point(library, "mmgrade_multiply");
    float *m = matrix(rows, inner), *n = matrix(inner, cols), *p = matrix(rows, cols);
    send("matrices", m, n, p);
    function(m, n, p, rows, inner, cols);
    return 0;
}

int run_main(const char* library, int count, char** arguments)
{
    auto function = (int (*)(int, char**, char**))entry_point(library, "main");
    mmgrade::scrub_stack();
    return function(count, arguments, environ);
}

void report_exit(int status, void*) { send("exit", status); }

}  // namespace

int main(int count, char** arguments)
{
    const char* library = arguments[3];
    mmgrade::connect(atoi(arguments[1]), atoi(arguments[2]), library);
    setvbuf(stdout, nullptr, _IOLBF, 0);  // as on a terminal, so that stdout and stderr keep their order
    on_exit(report_exit, nullptr);
    send("started");
    int status = strcmp(arguments[4], "main") == 0
                     ? run_main(library, count - 5, arguments + 5)
                     : multiply(library, atoi(arguments[5]), atoi(arguments[6]), atoi(arguments[7]));
    send("returned", status);
    return status;
}
