// Loads a student's host side, and runs its `main` or calls the driver's function as often as it is asked to.
//
//     loader LIBRARY main PROGRAM_NAME [ARGUMENT...]
//     loader LIBRARY call
//
// Descriptor 3 is the pipe for its requests, and 4 the one for commands.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "channel.h"
#include "fenced_heap.h"

using mmgrade::send;

namespace {

void* entry_point(const char* library, const char* name)
{
    void* handle = dlopen(library, RTLD_NOW);
    void* entry = handle ? dlsym(handle, name) : nullptr;
    if (!entry) {
        const char* why = dlerror();
        mmgrade::request("unloadable", {handle != nullptr}, why, strlen(why));
    }
    return entry;
}

// Buffers come from the heap, since students free them. Zeros follow each, so a small overrun is the same on every run.
int call_function(const char* library)
{
    constexpr size_t PADDING = 16384, MOST = 16;
    auto function = (void (*)(void**, const long*))entry_point(library, "mmgrade_call");
    void* buffers[MOST] = {};
    long sizes[MOST], integers[MOST];
    do {
        const int count = send("call", sizes, integers);  // the runtime fills them
        for (int i = 0; i < count; ++i) {
            free(buffers[i]);
            buffers[i] = calloc(sizes[i] + PADDING, 1);
            send("buffer", buffers[i], i);  // and this
        }
        function(buffers, integers);
    } while (send("returned", 0));
    return 0;
}

int run_main(const char* library, int count, char** arguments)
{
    auto function = (int (*)(int, char**, char**))entry_point(library, "main");
    if (const char* fill = getenv("MMGRADE_FENCED_HEAP")) fenced_heap::raise_fence(atoi(fill));
    mmgrade::scrub_stack();
    const int status = function(count, arguments, environ);
    send("returned", status);
    return status;
}

void report_exit(int status, void*) { send("exit", status); }

}  // namespace

int main(int count, char** arguments)
{
    const char* library = arguments[1];
    mmgrade::connect(3, 4, library);
    setvbuf(stdout, nullptr, _IOLBF, 0);  // as on a terminal, so that stdout and stderr keep their order
    on_exit(report_exit, nullptr);
    send("started");
    return strcmp(arguments[2], "main") == 0 ? run_main(library, count - 3, arguments + 3) : call_function(library);
}
