// Confining the calling process. The launcher uses this, and so does Python, through ctypes.
#pragma once

// In the order of `ConfineSettings` in layers.py.
struct Settings {
    long ruleset;  // a Landlock ruleset's descriptor, or -1 where there is no Landlock
    long seccomp;  // whether this kernel has it
    long user;     // the unprivileged id to take, or -1
    long cpu_seconds;
    long memory_bytes;
    long file_bytes;
    long may_spawn;
};

// Returns the name of the step that failed, with errno set, or null. If `listener` is given, it receives a
// descriptor on which each new thread or process must be approved, or -1 if the kernel cannot do that.
extern "C" const char* mmgrade_confine(const Settings* settings, int* listener);

bool filter_system_calls(bool may_spawn, int* listener);
