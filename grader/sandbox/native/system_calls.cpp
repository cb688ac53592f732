// The seccomp filter. A call that is not listed here fails with ENOSYS, which libraries know how to survive.
#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <sched.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <initializer_list>

#include "confine.h"
#include "seccomp_compat.h"

namespace {

#if defined(__x86_64__)
constexpr unsigned ARCHITECTURE = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr unsigned ARCHITECTURE = AUDIT_ARCH_AARCH64;
#else
#error "The sandbox knows the system calls of x86-64 and aarch64 only."
#endif

constexpr unsigned RSEQ = ARCHITECTURE == AUDIT_ARCH_X86_64 ? 334 : 293;  // these two are newer than some headers
constexpr unsigned FACCESSAT2 = 439;

constexpr unsigned HARMLESS[] = {
    // Descriptors that the process already has
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_lseek, SYS_close, SYS_dup, SYS_dup3,
    SYS_pipe2, SYS_ppoll, SYS_pselect6, SYS_fstat, SYS_getdents64, SYS_ftruncate, SYS_recvfrom,
    // Looking at paths
    SYS_newfstatat, SYS_statx, SYS_faccessat, FACCESSAT2, SYS_readlinkat, SYS_getcwd, SYS_chdir, SYS_fchdir,
    // Memory
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    // Its own threads and signal handlers
    SYS_futex, SYS_set_tid_address, SYS_set_robust_list, RSEQ, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_sigaltstack,
    SYS_restart_syscall, SYS_execve, SYS_wait4, SYS_waitid, SYS_exit, SYS_exit_group,
    // Time, and facts about itself
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep, SYS_setitimer,
    SYS_getitimer, SYS_times, SYS_getrusage, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getcpu, SYS_uname, SYS_sysinfo, SYS_getrandom,
#ifdef __x86_64__
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_pause, SYS_alarm,
    SYS_time, SYS_getpgrp, SYS_getrlimit, SYS_arch_prctl,
#endif
};

// For compilers only. A deleted file that is still open would fill the disk unseen.
constexpr unsigned DELETING[] = {
    SYS_unlinkat, SYS_umask,
#ifdef __x86_64__
    SYS_unlink,
#endif
};

constexpr unsigned ALLOW = SECCOMP_RET_ALLOW;
constexpr unsigned REFUSE = SECCOMP_RET_ERRNO | EPERM;
constexpr unsigned ALL_BITS = ~0u;

// For each call, the first of its rules that applies decides.
class Filter {
public:
    void on(unsigned call, unsigned action) { on(call, 0, 0, 0, action); }

    // Applies only if the argument's low 32 bits, masked, have this value.
    void on(unsigned call, unsigned argument, unsigned mask, unsigned value, unsigned action) {
        unsigned place = count++;
        for (; place && rules[place - 1].call > call; --place) rules[place] = rules[place - 1];
        rules[place] = {call, argument, mask, value, action};
    }

    void allow_only(unsigned call, unsigned argument, std::initializer_list<unsigned> values, unsigned otherwise) {
        for (unsigned value : values) on(call, argument, ALL_BITS, value, ALLOW);
        on(call, otherwise);
    }

    sock_fprog finished() {
        load(offsetof(seccomp_data, arch));
        add(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ARCHITECTURE, 1, 0));
        answer(SECCOMP_RET_KILL_PROCESS);
        load(offsetof(seccomp_data, nr));
        search(rules, rules + count);
        return {length, code};
    }

private:
    struct Rule {
        unsigned call, argument, mask, value, action;
    };

    // Halves the rules until few are left. Linux tries every call's number on a new filter, so a plain list would add
    // half a millisecond to each start.
    void search(const Rule* first, const Rule* end) {
        const Rule* middle = first + (end - first) / 2;
        while (middle > first && middle[-1].call == middle->call) --middle;
        if (end - first <= 8 || middle == first) {
            while (first != end) apply(*first++);
            return answer(SECCOMP_RET_ERRNO | ENOSYS);
        }
        add(BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, middle->call, 0, 1));
        const unsigned short jump = length++;  // a conditional one reaches no further than 255
        search(first, middle);
        code[jump] = BPF_STMT(BPF_JMP | BPF_JA, length - jump - 1u);
        search(middle, end);
    }

    void apply(const Rule& rule) {
        add(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, rule.call, 0, static_cast<__u8>(rule.mask ? 5 : 1)));
        if (!rule.mask) return answer(rule.action);
        load(offsetof(seccomp_data, args) + 8 * rule.argument);
        add(BPF_STMT(BPF_ALU | BPF_AND | BPF_K, rule.mask));
        add(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, rule.value, 0, 1));
        answer(rule.action);
        load(offsetof(seccomp_data, nr));
    }

    void add(sock_filter instruction) { code[length++] = instruction; }
    void load(unsigned offset) { add(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)); }
    void answer(unsigned action) { add(BPF_STMT(BPF_RET | BPF_K, action)); }

    Rule rules[256];
    unsigned count = 0;
    sock_filter code[BPF_MAXINSNS];
    unsigned short length = 0;
};

void allow_opening(Filter& filter, unsigned call, unsigned flags) {
    // Before its third version, Landlock lets a file be emptied by opening it with no right to write.
    filter.on(call, flags, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC, REFUSE);
    filter.on(call, flags, O_ACCMODE, O_ACCMODE, REFUSE);
    filter.on(call, flags, O_TMPFILE, O_TMPFILE, REFUSE);
    filter.on(call, ALLOW);
}

void allow_tasks(Filter& filter, bool may_spawn, unsigned action) {
    constexpr unsigned ESCAPES = CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER |
                                 CLONE_NEWPID | CLONE_NEWNET | CLONE_PARENT;
    // A thread that waits in vfork looks busy to the kernel, and would be neither idle nor using CPU time.
    filter.on(SYS_clone, 0, ESCAPES | CLONE_VFORK | CLONE_THREAD, CLONE_THREAD, action);
    if (may_spawn) filter.on(SYS_clone, 0, ESCAPES, 0, action);
    filter.on(SYS_clone, REFUSE);
#ifdef __x86_64__
    filter.on(SYS_fork, may_spawn ? action : REFUSE);
    filter.on(SYS_vfork, may_spawn ? action : REFUSE);
#endif
}

long install(bool may_spawn, bool with_listener) {
    Filter filter;
    // Such memory stays allocated while any page of it is mapped, so the limit on address space would not bound it.
    filter.on(SYS_mmap, 3, MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED | MAP_ANONYMOUS, REFUSE);
    for (unsigned call : HARMLESS) filter.on(call, ALLOW);
    for (unsigned call : DELETING) filter.on(call, may_spawn ? ALLOW : REFUSE);
    allow_opening(filter, SYS_openat, 2);
#ifdef __x86_64__
    allow_opening(filter, SYS_open, 1);
    filter.on(SYS_creat, ALLOW);
#endif
    allow_tasks(filter, may_spawn, with_listener ? SECCOMP_RET_USER_NOTIF : ALLOW);
    const unsigned self = getpid();
    filter.allow_only(SYS_kill, 0, {self}, REFUSE);
    filter.allow_only(SYS_tgkill, 0, {self}, REFUSE);
    filter.allow_only(SYS_prlimit64, 0, {0}, REFUSE);
    filter.allow_only(SYS_sendto, 5, {0}, REFUSE);  // with no address: only on a connection that it was given
    filter.allow_only(SYS_fcntl, 1, {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL}, REFUSE);
    filter.on(SYS_ioctl, 1, ALL_BITS, TCGETS, ALLOW);
    filter.allow_only(SYS_ioctl, 1, {TIOCGWINSZ, FIONREAD, FIOCLEX, FIONCLEX}, SECCOMP_RET_ERRNO | ENOTTY);
    sock_fprog program = filter.finished();
    if (with_listener) return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program);
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program, 0, 0);
}

}  // namespace

bool filter_system_calls(bool may_spawn, int* listener) {
    // Some containers offer no listener. There, only the watch in Python bounds the number of threads.
    if (listener && (*listener = install(may_spawn, true)) >= 0) return true;
    return install(may_spawn, false) == 0;
}
