// Loads a student's host side, and runs its `main` or calls the function that the driver text defines.
//
//     loader REQUEST_FD COMMAND_FD LIBRARY main PROGRAM_NAME [ARGUMENT...]
//     loader REQUEST_FD COMMAND_FD LIBRARY call BUFFER_COUNT [BUFFER_SIZE...] [INTEGER...]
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

// Buffers come from the heap, since students free them. Zeros follow each, so a small overrun is the same on every run.
int call_function(const char* library, int buffer_count, int count, char** numbers)
{
    constexpr size_t PADDING = 16384;
    auto function = (void (*)(void**, const long*))entry_point(library, "mmgrade_call");
    void* buffers[buffer_count + 1];
    long integers[count - buffer_count + 1];
    for (int i = buffer_count; i < count; ++i) integers[i - buffer_count] = atol(numbers[i]);
    for (int i = 0; i < buffer_count; ++i) {
        buffers[i] = calloc(atol(numbers[i]) + PADDING, 1);
        send("buffer", buffers[i]);  // the runtime fills it
    }
    function(buffers, integers);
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
                     : call_function(library, atoi(arguments[5]), count - 6, arguments + 6);
    send("returned", status);
    return status;
}
