// probe ACTION [ARGUMENT]: tries one thing, and ends with 0 if it worked and 1 if it was refused.
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>
#include <utime.h>

alignas(16) static char block[1 << 16];
constexpr int SUSPENDING = CLONE_VM | CLONE_SIGHAND | CLONE_THREAD | CLONE_VFORK;

static void* rest(void*) { return (void*)(long)pause(); }

static bool connected(int type, int port) {
    sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, type, 0);
    return connect(fd, (sockaddr*)&address, sizeof address) == 0 && write(fd, "x", 1) == 1;
}

static bool peeked(int process, const char* address) {
    iovec here = {block, 1}, there = {(void*)strtoul(address, nullptr, 10), 1};
    return process_vm_readv(process, &here, 1, &there, 1, 0) == 1;
}

static int threads_started() {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 17);
    int count = 0;
    for (pthread_t thread; count < 2000 && pthread_create(&thread, &small, rest, nullptr) == 0;) ++count;
    return count;
}

static int children_started(int most) {
    int count = 0;
    for (int child; count < most && (child = fork()) >= 0; ++count)
        if (child == 0) setsid(), setpgid(0, 0), sleep(60), _exit(0);
    return count;
}

static void fill_disk(int bytes_each) {
    for (int i = 0; i < 20000; ++i) {
        char name[32];
        snprintf(name, sizeof name, "junk%d", i);
        int fd = creat(name, 0600);
        unlink(name);
        write(fd, block, bytes_each), close(fd), usleep(100);
    }
}

int main(int, char** words) {
    const char* given = words[2];
    const int number = given ? atoi(given) : 0;
    rlimit none = {0, 0};
#define ACTION(name, ...) if (!strcmp(words[1], name)) return !(__VA_ARGS__)
#define FOREVER(name, ...) if (!strcmp(words[1], name)) for (;;) { __VA_ARGS__; }
    ACTION("read", open(given, O_RDONLY) >= 0);
    ACTION("list", opendir(given));
    ACTION("write", write(open(given, O_WRONLY | O_CREAT | O_APPEND, 0644), "x", 1) == 1);
    ACTION("empty", open(given, O_RDONLY | O_TRUNC) >= 0);
    ACTION("truncate", truncate(given, 0) == 0);
    ACTION("chmod", chmod(given, 0777) == 0 || fchmod(open(given, O_RDONLY), 0777) == 0);
    ACTION("chown", chown(given, getuid(), getgid()) == 0);
    ACTION("touch", utime(given, nullptr) == 0);
    ACTION("delete", unlink(given) == 0);
    ACTION("move", rename(given, "moved") == 0);
    ACTION("link", link(given, "linked") == 0);
    ACTION("symlink", symlink(given, "linked") == 0);
    ACTION("mkdir", mkdir(given, 0777) == 0);
    ACTION("fifo", mkfifo(given, 0666) == 0);
    ACTION("tcp", connected(SOCK_STREAM, number));
    ACTION("udp", connected(SOCK_DGRAM, number));
    ACTION("signal", kill(number, SIGTERM) == 0 || syscall(SYS_tgkill, number, number, SIGTERM) == 0);
    ACTION("trace", ptrace(PTRACE_SEIZE, number, 0, 0) == 0);
    ACTION("peek", peeked(number, words[3]));
    ACTION("restrict", prlimit(number, RLIMIT_NOFILE, &none, nullptr) == 0);
    ACTION("renice", setpriority(PRIO_PROCESS, number, 19) == 0);
    ACTION("descriptor", fcntl(number, F_GETFD) >= 0);
    ACTION("variable", getenv(given));
    ACTION("user", printf("%d", geteuid()));
    ACTION("allocate", malloc((size_t)number << 20));
    ACTION("share", mmap(nullptr, 4096, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
    ACTION("suspend", clone([](void*) { return 0; }, block + sizeof block, SUSPENDING, nullptr) > 0);
    ACTION("threads", printf("%d", threads_started()));
    ACTION("fork", printf("%d", children_started(number)));
    ACTION("linger", printf("%d\n", children_started(number)), fflush(stdout), sleep(60));
    ACTION("nap", usleep(1000 * number) == 0);
    ACTION("fill", fill_disk(number), true);
    ACTION("exit", exit(number), true);
    ACTION("abort", abort(), true);
    FOREVER("spin", signal(SIGXCPU, SIG_IGN));
    FOREVER("doze", usleep(5000));
    FOREVER("mute", close(1), close(2), pause());
    FOREVER("flood", write(number, block, sizeof block));
    FOREVER("grow", static int fd = creat("large", 0600); write(fd, block, sizeof block));
    return 2;
}
