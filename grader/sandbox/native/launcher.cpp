// launcher PARENT REPORT_FD SETTINGS... COUNT ALLOWED_PATHS... PROGRAM ARGUMENTS...
//
// Starts the program confined, and stays outside as its parent: it limits new threads and processes, and kills
// them all when the program ends, on SIGTERM, or when PARENT dies. It then ends the way that the program did.
// Confining here lets Python use vfork, which is quick and safe from a large process with threads.
//
// launcher --read PATHS...
//
// Prints the first path that it is refused. This form is itself run confined, to see what a program would.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "confine.h"
#include "seccomp_compat.h"

namespace {

constexpr int MAX_TASKS = 256;  // in a program's whole life. RLIMIT_NPROC would count the user's, and spares root.
constexpr int SETTING_COUNT = sizeof(Settings) / sizeof(long);

struct Job {
    Settings settings;
    char** allowed;  // the paths that Landlock has rules for, up to `command`
    char** command;
    int report;  // a failure to start is ours, so it is told here, where the program cannot imitate it
    int listener = -1;
};

[[noreturn]] void fail(const Job& job, const char* step) {
    dprintf(job.report, "%s: %s", step, strerror(errno));
    _exit(125);
}

bool kernel_can_continue_calls() {
    utsname system;
    int major = 0, minor = 0;
    return uname(&system) == 0 && sscanf(system.release, "%d.%d", &major, &minor) == 2 && major * 1000 + minor >= 5005;
}

bool is_refused(const char* path) {
    const int fd = open(path, O_RDONLY | O_NONBLOCK);
    if (fd >= 0) close(fd);
    return fd < 0 && errno == EACCES;
}

// Some file systems accept a rule that then never matches. `access` asks only a file's mode, and not Landlock.
void require_matching_rules(const Job& job) {
    for (char** path = job.allowed; path != job.command; ++path) {
        if (is_refused(*path) && access(*path, R_OK) == 0) {
            dprintf(job.report, "unmatched %s", *path);
            _exit(125);
        }
    }
}

int print_first_refused(char** paths) {
    while (*paths && !is_refused(*paths)) ++paths;
    if (*paths) fputs(*paths, stdout);
    return 0;
}

int become_program(void* argument) {
    Job& job = *static_cast<Job*>(argument);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    // The filter has no call that leaves a process group, so one signal reaches all that the program starts.
    if (setpgid(0, 0) != 0) fail(job, "making a process group");
    int* listener = kernel_can_continue_calls() ? &job.listener : nullptr;
    if (const char* step = mmgrade_confine(&job.settings, listener)) fail(job, step);
    require_matching_rules(job);
    execv(job.command[0], job.command);
    fail(job, job.command[0]);
}

// Pipes must reach their end when the program closes them.
void close_all_but(int kept, int also_kept) {
    DIR* open_files = opendir("/proc/self/fd");
    if (!open_files) _exit(125);
    while (dirent* entry = readdir(open_files)) {
        int fd = atoi(entry->d_name);
        if (fd != kept && fd != also_kept && fd != dirfd(open_files)) close(fd);
    }
    closedir(open_files);
}

void answer_request_for_task(int listener) {
    static int granted = 0;
    seccomp_notif request = {};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) return;
    seccomp_notif_resp response = {request.id, 0, -EAGAIN, 0};
    if (granted < MAX_TASKS) {
        ++granted;
        response = {request.id, 0, 0, SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    }
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

bool has_ended(pid_t program) {
    siginfo_t info = {};
    return waitid(P_PID, program, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

void supervise(pid_t program, pid_t parent, int signals, int listener) {
    pollfd watched[] = {{signals, POLLIN, 0}, {listener, POLLIN, 0}};
    // SIGHUP also comes when only the thread that started us has ended, so the parent's id is what decides.
    while (getppid() == parent && !has_ended(program)) {
        poll(watched, 2, -1);
        signalfd_siginfo signal;
        if (watched[0].revents && read(signals, &signal, sizeof signal) > 0 && signal.ssi_signo == SIGTERM) return;
        if (watched[1].revents & POLLIN) answer_request_for_task(listener);
        else if (watched[1].revents) watched[1].fd = -1;
    }
}

int kill_all(pid_t program) {
    kill(-program, SIGKILL);
    kill(program, SIGKILL);
    int status = 0;
    waitpid(program, &status, 0);
    while (waitpid(-program, nullptr, 0) > 0) {}
    return status;
}

int end_like(int status) {
    if (WIFEXITED(status)) return WEXITSTATUS(status);
    prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);
    signal(WTERMSIG(status), SIG_DFL);
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, WTERMSIG(status));
    sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
    raise(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}

}  // namespace

int main(int count, char** words) {
    if (count > 1 && strcmp(words[1], "--read") == 0) return print_first_refused(words + 2);
    if (count < 5 + SETTING_COUNT) return 125;
    const pid_t parent = atoi(words[1]);
    Job job;
    job.report = atoi(words[2]);
    long values[SETTING_COUNT];
    for (int i = 0; i < SETTING_COUNT; ++i) values[i] = atol(words[3 + i]);
    memcpy(&job.settings, values, sizeof values);
    job.allowed = words + 4 + SETTING_COUNT;
    job.command = job.allowed + atoi(words[3 + SETTING_COUNT]);
    fcntl(job.report, F_SETFD, FD_CLOEXEC);
    fcntl(job.settings.ruleset, F_SETFD, FD_CLOEXEC);

    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    sigaddset(&awaited, SIGHUP);
    sigprocmask(SIG_BLOCK, &awaited, nullptr);
    const int signals = signalfd(-1, &awaited, SFD_CLOEXEC);
    if (signals < 0 || prctl(PR_SET_PDEATHSIG, SIGHUP, 0, 0, 0) != 0) fail(job, "watching the grader");
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);

    // Memory and descriptors are shared until the program starts, which is how the listener gets here.
    alignas(16) static char stack[256 << 10];
    constexpr int SHARING = CLONE_VM | CLONE_VFORK | CLONE_FILES | SIGCHLD;
    const pid_t program = clone(become_program, stack + sizeof stack, SHARING, &job);
    if (program < 0) fail(job, "starting a process");
    close_all_but(signals, job.listener);
    supervise(program, parent, signals, job.listener);
    return end_like(kill_all(program));
}
