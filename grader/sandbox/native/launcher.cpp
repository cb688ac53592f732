// launcher
//
// A fork server, as fork_server.py describes, that starts programs confined. That takes half the time of starting a
// launcher for each. A request holds these words, each ending in a zero byte:
//
//     SETTINGS... FOLDER ALLOWED_PATHS... "" VARIABLES... "" PROGRAM ARGUMENTS...
//
// Its descriptors become the program's 0, 1, 2 and so on. After them come Landlock's rules, if any, and the socket.
//
// The server's child stays outside as the program's parent. It limits new threads and processes, and kills them all
// when the program ends, when the socket closes, or on SIGTERM.
//
// launcher --read PATHS...
//
// Prints the first path that it is refused. This form is itself run confined, to see what a program would.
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
#include <sys/socket.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "confine.h"
#include "seccomp_compat.h"

namespace {

constexpr int MAX_TASKS = 256;  // in a program's whole life. RLIMIT_NPROC would count the user's, and spares root.
constexpr int SETTING_COUNT = sizeof(Settings) / sizeof(long);
constexpr int MOST_REQUEST_BYTES = 1 << 18, MOST_DESCRIPTORS = 8;

struct Job {
    Settings settings;
    const char* folder;
    char** allowed;  // the paths that Landlock has rules for
    char** variables;
    char** command;
    int report;  // the socket. A failure to start is ours, so it is told here, where the program cannot imitate it.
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
    for (char** path = job.allowed; *path; ++path) {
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
    if (chdir(job.folder) != 0) fail(job, job.folder);
    int* listener = kernel_can_continue_calls() ? &job.listener : nullptr;
    if (const char* step = mmgrade_confine(&job.settings, listener)) fail(job, step);
    require_matching_rules(job);
    execve(job.command[0], job.command, job.variables);
    fail(job, job.command[0]);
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

void supervise(pid_t program, const Job& job, int signals) {
    pollfd watched[] = {{signals, POLLIN, 0}, {job.listener, POLLIN, 0}, {job.report, POLLIN, 0}};
    while (!watched[2].revents && !has_ended(program)) {
        poll(watched, 3, -1);
        signalfd_siginfo signal;
        if (watched[0].revents && read(signals, &signal, sizeof signal) > 0 && signal.ssi_signo == SIGTERM) return;
        if (watched[1].revents & POLLIN) answer_request_for_task(job.listener);
        else if (watched[1].revents) watched[1].fd = -1;
    }
}

// Returns the program's exit status, or minus the signal that ended it.
int kill_all(pid_t program) {
    kill(-program, SIGKILL);
    kill(program, SIGKILL);
    int status = 0;
    waitpid(program, &status, 0);
    while (waitpid(-program, nullptr, 0) > 0) {}
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

// Returns the words up to the next empty one, or to the end, as a list that ends in null.
char** read_list(char*& word, const char* end, bool to_the_end = false) {
    auto list = static_cast<char**>(calloc(end - word + 1, sizeof(char*)));
    for (char** next = list; word < end && (*word || to_the_end); word += strlen(word) + 1) *next++ = word;
    ++word;
    return list;
}

Job read_job(char* word, const char* end) {
    Job job;
    char** first = read_list(word, end);
    long values[SETTING_COUNT];
    for (long& value : values) value = atol(*first++);
    memcpy(&job.settings, values, sizeof values);
    job.folder = *first;
    job.allowed = first + 1;
    job.variables = read_list(word, end);
    job.command = read_list(word, end, true);
    return job;
}

// The server has only 0, 1 and 2 open, so the descriptors arrive in ascending order above those.
[[noreturn]] void run(Job job, const int* descriptors, int count) {
    job.report = descriptors[--count];
    if (job.settings.ruleset >= 0) job.settings.ruleset = descriptors[--count];
    for (int fd = 0; fd < count; ++fd) dup2(descriptors[fd], fd);

    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    sigaddset(&awaited, SIGPIPE);  // the program must still be killed if the grader has gone
    sigprocmask(SIG_BLOCK, &awaited, nullptr);
    const int signals = signalfd(-1, &awaited, SFD_CLOEXEC);
    if (signals < 0) fail(job, "watching the program");
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);

    // Memory and descriptors are shared until the program starts, which is how the listener gets here.
    alignas(16) static char stack[256 << 10];
    constexpr int SHARING = CLONE_VM | CLONE_VFORK | CLONE_FILES | SIGCHLD;
    const pid_t program = clone(become_program, stack + sizeof stack, SHARING, &job);
    if (program < 0) fail(job, "starting a process");
    for (int fd = 0; fd < job.report; ++fd) close(fd);  // pipes must reach their end when the program closes them
    dprintf(job.report, "%d", program);
    supervise(program, job, signals);
    dprintf(job.report, "%d", kill_all(program));
    _exit(0);
}

int serve() {
    static char request[MOST_REQUEST_BYTES];
    alignas(cmsghdr) char control[CMSG_SPACE(MOST_DESCRIPTORS * sizeof(int))];
    while (true) {
        iovec body = {request, sizeof request};
        msghdr message = {nullptr, 0, &body, 1, control, sizeof control, 0};
        const ssize_t size = recvmsg(0, &message, MSG_CMSG_CLOEXEC);
        if (size <= 0 || message.msg_flags & (MSG_TRUNC | MSG_CTRUNC)) return size != 0;
        cmsghdr* header = CMSG_FIRSTHDR(&message);
        const int* descriptors = reinterpret_cast<int*>(CMSG_DATA(header));
        const int count = (header->cmsg_len - CMSG_LEN(0)) / sizeof(int);
        const pid_t child = fork();
        if (child == 0) run(read_job(request, request + size), descriptors, count);
        if (child < 0) dprintf(descriptors[count - 1], "starting a process: %s", strerror(errno));
        for (int i = 0; i < count; ++i) close(descriptors[i]);
        while (waitpid(-1, nullptr, WNOHANG) > 0) {}
    }
}

}  // namespace

int main(int count, char** words) { return count > 1 ? print_first_refused(words + 2) : serve(); }
