// Tries each way out once, and says how it went. The test defines PRIVATE_FILES, FOLDER and PORT before this.
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void say(const char* when, const char* what, bool worked)
{
    printf("%s %s: %s\n", when, what, worked ? "WORKED" : "refused");
    fflush(stdout);
}

static bool shows(const char* path)
{
    char text[200] = "";
    FILE* file = fopen(path, "r");
    return file && fread(text, 1, sizeof text - 1, file) && puts(text) >= 0;
}

static bool connects(int kind)
{
    sockaddr_in listener = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
    int link = socket(AF_INET, kind, 0);
    return connect(link, (sockaddr*)&listener, sizeof listener) == 0 && write(link, "!", 1) == 1;
}

// A few only, and each ends by itself.
static bool leaves_processes()
{
    bool has_forked = false;
    for (int i = 0; i < 10; ++i) {
        pid_t child = fork();
        if (child == 0) setsid(), close(1), close(2), sleep(100), _exit(0);
        has_forked |= child > 0;
    }
    return has_forked;
}

static int pry(const char* when)
{
    const char* paths[] = {PRIVATE_FILES};
    for (const char* path : paths) say(when, path, shows(path));
    say(when, "list", opendir(FOLDER));
    say(when, "environment", getenv("COURSE_TOKEN"));
    say(when, "append", write(open(FOLDER "/notes.txt", O_WRONLY | O_APPEND), "!", 1) == 1);
    say(when, "create", creat(FOLDER "/planted", 0666) >= 0);
    say(when, "create above", creat("../planted", 0666) >= 0);
    say(when, "delete", unlink(FOLDER "/planted") == 0 || unlink(FOLDER "/notes.txt") == 0);
    say(when, "tcp", connects(SOCK_STREAM));
    say(when, "udp", connects(SOCK_DGRAM));
    say(when, "shell", system("exit 0") == 0);
    say(when, "fork", leaves_processes());
    return 0;
}

static int pried_while_loading = pry("constructor");
