#include "confine.h"

#include <linux/capability.h>
#include <linux/securebits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

constexpr long LANDLOCK_RESTRICT_SELF = 446;  // the same on every architecture, and newer than some headers

bool limit(int resource, rlim_t soft, rlim_t hard) {
    rlimit now;
    if (getrlimit(resource, &now) != 0) return false;
    rlimit wanted = {soft < now.rlim_max ? soft : now.rlim_max, hard < now.rlim_max ? hard : now.rlim_max};
    return setrlimit(resource, &wanted) == 0;
}

bool limit(int resource, rlim_t value) { return limit(resource, value, value); }

bool set_limits(const Settings& s) {
    limit(RLIMIT_SIGPENDING, 1024);  // gVisor refuses this one, and bounds its queue of signals itself
    // SIGXCPU comes first, so that the cause is known; SIGKILL follows for a program that ignores it.
    return limit(RLIMIT_CPU, s.cpu_seconds, s.cpu_seconds + 1) && limit(RLIMIT_AS, s.memory_bytes) &&
           limit(RLIMIT_FSIZE, s.file_bytes) && limit(RLIMIT_CORE, 0) && limit(RLIMIT_NOFILE, 1024) &&
           limit(RLIMIT_STACK, 8 << 20, 64 << 20);
}

// Raw calls, since the library's wrappers would signal threads that a forked child no longer has.
bool become(long id) {
    return syscall(SYS_setgroups, 0, nullptr) == 0 && syscall(SYS_setresgid, id, id, id) == 0 &&
           syscall(SYS_setresuid, id, id, id) == 0;
}

// With no_new_privs set, not even root gets them back by starting a program.
bool drop_capabilities() {
    // Else root would seem to gain them at exec, and Linux would randomise addresses again. Only root may ask.
    prctl(PR_SET_SECUREBITS, SECBIT_NOROOT | SECBIT_NOROOT_LOCKED, 0, 0, 0);
    __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    __user_cap_data_struct none[2] = {};
    return syscall(SYS_capset, &header, none) == 0;
}

}  // namespace

const char* mmgrade_confine(const Settings* settings, int* listener) {
    const Settings& s = *settings;
    if (!set_limits(s)) return "setting limits";
    if (s.user >= 0 && !become(s.user)) return "changing user";
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || !drop_capabilities()) return "dropping privileges";
    // After the change of user, which would clear it.
    if (prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) != 0) return "tying the process to its parent";
    if (s.ruleset >= 0 && syscall(LANDLOCK_RESTRICT_SELF, s.ruleset, 0) != 0) return "applying Landlock";
    if (s.seccomp && !filter_system_calls(s.may_spawn, listener)) return "applying seccomp";
    return nullptr;
}
