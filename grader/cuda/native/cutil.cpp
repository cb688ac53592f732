// What cutil.h declares, and the parts of it that the helpers of the samples use too.
#include "cutil.h"

#include <unistd.h>

namespace {

CUTBoolean truth(bool value) { return value ? CUTTrue : CUTFalse; }

// Reading stops at the first thing that is not a number, such as the accuracy line of an output file.
template <class T> CUTBoolean read_numbers(const char* path, const char* format, T** data, unsigned* count)
{
    FILE* file = fopen(path, "r");
    if (!file) {
        perror(path);
        return CUTFalse;
    }
    size_t found = 0, room = 1024;
    T* numbers = (T*)calloc(room, sizeof(T));
    while (fscanf(file, format, numbers + found) == 1)
        if (++found == room) numbers = (T*)realloc(numbers, (room *= 2) * sizeof(T));
    if (!feof(file)) fprintf(stderr, "%s: stopped at something that is not a number\n", path);
    fclose(file);
    if (!*data) {
        *data = numbers, *count = found;
        return CUTTrue;
    }
    if (found == *count) memcpy(*data, numbers, found * sizeof(T));
    else fprintf(stderr, "%s: expected %u numbers and found %zu\n", path, *count, found);
    free(numbers);
    return truth(found == *count);
}

template <class T>
CUTBoolean write_numbers(const char* path, const char* format, const T* data, unsigned count, double epsilon)
{
    FILE* file = fopen(path, "w");
    if (!file) {
        perror(path);
        return CUTFalse;
    }
    fprintf(file, "# %g\n", epsilon);
    for (unsigned i = 0; i < count; ++i) fprintf(file, format, data[i]);
    fputc('\n', file);
    return truth(fclose(file) == 0);
}

struct Timer {
    double total, since;
    int laps;
    bool running;
};

Timer* timers;
unsigned timer_count;

Timer* find(unsigned name) { return name - 1 < timer_count ? &timers[name - 1] : nullptr; }

double milliseconds()
{
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

}  // namespace

namespace mmgrade {

const char* option(int argc, const char** argv, const char* name)
{
    const size_t length = strlen(name);
    for (int i = 1; i < argc; ++i) {
        const char* word = argv[i] + strspn(argv[i], "-");
        if (strncasecmp(word, name, length)) continue;
        if (word[length] == '=') return word + length + 1;
        if (!word[length]) return "";
    }
    return nullptr;
}

char* find_file(const char* name)
{
    char* path = nullptr;
    if (access(name, R_OK) == 0) return strdup(name);
    return asprintf(&path, "data/%s", name) > 0 && access(path, R_OK) == 0 ? path : nullptr;
}

bool complain(cudaError_t error, const char* what, const char* file, int line)
{
    if (error)
        fprintf(stderr, "CUDA error at %s:%d: %s: %s\n", file, line, what ? what : "", cudaGetErrorString(error));
    return error;
}

}  // namespace mmgrade

using mmgrade::option;

CUTBoolean cutReadFilef(const char* path, float** data, unsigned* count, bool)
{ return read_numbers(path, "%f", data, count); }
CUTBoolean cutReadFiled(const char* path, double** data, unsigned* count, bool)
{ return read_numbers(path, "%lf", data, count); }
CUTBoolean cutReadFilei(const char* path, int** data, unsigned* count, bool)
{ return read_numbers(path, "%d", data, count); }
CUTBoolean cutReadFileui(const char* path, unsigned** data, unsigned* count, bool)
{ return read_numbers(path, "%u", data, count); }

// Six digits, all on one line, as the original wrote them.
CUTBoolean cutWriteFilef(const char* path, const float* data, unsigned count, float epsilon, bool)
{ return write_numbers(path, "%g ", data, count, epsilon); }
CUTBoolean cutWriteFiled(const char* path, const double* data, unsigned count, double epsilon, bool)
{ return write_numbers(path, "%g ", data, count, epsilon); }
CUTBoolean cutWriteFilei(const char* path, const int* data, unsigned count, bool)
{ return write_numbers(path, "%d ", data, count, 0); }
CUTBoolean cutWriteFileui(const char* path, const unsigned* data, unsigned count, bool)
{ return write_numbers(path, "%u ", data, count, 0); }

char* cutFindFilePath(const char* name, const char*) { return mmgrade::find_file(name); }

void cutFree(void* data) { free(data); }

CUTBoolean cutComparefet(const float* expected, const float* data, unsigned count, float epsilon, float share)
{
    unsigned wrong = 0;
    for (unsigned i = 0; i < count; ++i) wrong += !(fabsf(expected[i] - data[i]) <= epsilon);
    return truth(wrong == 0 || wrong < share * count);
}

CUTBoolean cutComparefe(const float* expected, const float* data, unsigned count, float epsilon)
{ return cutComparefet(expected, data, count, epsilon, 0); }
CUTBoolean cutComparef(const float* expected, const float* data, unsigned count)
{ return cutComparefet(expected, data, count, 0, 0); }
CUTBoolean cutComparei(const int* expected, const int* data, unsigned count)
{ return truth(memcmp(expected, data, count * sizeof(int)) == 0); }

CUTBoolean cutCompareL2fe(const float* expected, const float* data, unsigned count, float epsilon)
{
    double error = 0, norm = 0;
    for (unsigned i = 0; i < count; ++i) {
        double difference = expected[i] - data[i];
        error += difference * difference;
        norm += (double)expected[i] * expected[i];
    }
    return truth(error < (double)epsilon * epsilon * norm);
}

CUTBoolean cutCreateTimer(unsigned* name)
{
    timers = (Timer*)realloc(timers, ++timer_count * sizeof(Timer));
    *find(*name = timer_count) = {};
    return CUTTrue;
}

CUTBoolean cutDeleteTimer(unsigned name) { return truth(find(name)); }

CUTBoolean cutStartTimer(unsigned name)
{
    if (Timer* timer = find(name)) timer->since = milliseconds(), timer->running = true;
    return truth(find(name));
}

CUTBoolean cutStopTimer(unsigned name)
{
    if (Timer* timer = find(name)) *timer = {cutGetTimerValue(name), 0, timer->laps + 1, false};
    return truth(find(name));
}

CUTBoolean cutResetTimer(unsigned name)
{
    if (Timer* timer = find(name)) *timer = {0, milliseconds(), 0, timer->running};
    return truth(find(name));
}

float cutGetTimerValue(unsigned name)
{
    const Timer* timer = find(name);
    return timer ? timer->total + (timer->running ? milliseconds() - timer->since : 0) : 0;
}

float cutGetAverageTimerValue(unsigned name)
{
    const Timer* timer = find(name);
    return timer && timer->laps ? timer->total / timer->laps : 0;
}

CUTBoolean cutCheckCmdLineFlag(int argc, const char** argv, const char* name)
{ return truth(option(argc, argv, name)); }

CUTBoolean cutGetCmdLineArgumenti(int argc, const char** argv, const char* name, int* value)
{
    const char* text = option(argc, argv, name);
    return truth(text && sscanf(text, "%d", value) == 1);
}

CUTBoolean cutGetCmdLineArgumentf(int argc, const char** argv, const char* name, float* value)
{
    const char* text = option(argc, argv, name);
    return truth(text && sscanf(text, "%f", value) == 1);
}

CUTBoolean cutGetCmdLineArgumentstr(int argc, const char** argv, const char* name, char** value)
{
    const char* text = option(argc, argv, name);
    if (text) *value = strdup(text);
    return truth(text);
}
