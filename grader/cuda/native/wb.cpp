// What wb.h declares. The runtime is told where the inputs are, and what wbSolution is given.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "channel.h"
#include "cutil.h"
#include "mmgrade_wb.h"

using mmgrade::send;

namespace {

constexpr int MAX_INPUTS = 16;
constexpr int MAX_NESTED_TIMERS = 64;
constexpr float TOLERANCE = 0.2f;  // libwb's own, for its verdict. Grades use the rubric's.

char* inputs[MAX_INPUTS + 1];
unsigned timers[MAX_NESTED_TIMERS];
int running;

[[noreturn]] void refuse(const char* path, const char* why)
{
    fprintf(stderr, "%s: %s\n", path, why);
    exit(1);
}

// libwb turns a file of one row into a column. We do not, since a right program would then fail on such a shape.
float* read_raw(const char* path, int& rows, int& columns)
{
    if (!path) refuse("wbImport", "no input file was named. Give them as -i A.raw,B.raw");
    FILE* file = fopen(path, "r");
    if (!file) refuse(path, "cannot be opened");
    char line[256] = "", extra;
    fscanf(file, "\xEF\xBB\xBF");
    fscanf(file, " %255[^\r\n]", line);
    columns = 1;
    int sizes = sscanf(line, "%d%*[ \t,]%d %c", &rows, &columns, &extra);
    if (sizes < 1 || sizes > 2 || rows < 1 || columns < 1) refuse(path, "must start with a line of rows and columns");
    const size_t count = (size_t)rows * columns;
    float* data = (float*)calloc(count + 4096, sizeof(float));  // zeros follow, so an overrun is the same each run
    if (!data) refuse(path, "is too large");
    size_t found = 0;
    // The file of a large input has, after a zero byte, only the number of the buffer that the runtime holds it in.
    if (fgetc(file) == '\n' && ungetc(fgetc(file), file) == 0) {
        fgetc(file);
        send("buffer", data, fgetc(file));
        found = count;
    }
    while (found <= count && fscanf(file, "%f%*[,]", data + found) == 1) ++found;
    if (found != count) refuse(path, "does not hold as many numbers as its first line says");
    fclose(file);
    return data;
}

template <class T> void write_raw(const char* path, const T* data, int rows, int columns)
{
    FILE* file = fopen(path, "w");
    if (!file) refuse(path, "cannot be written");
    fprintf(file, "%d %d\n", rows, columns);
    for (long i = 0; i < (long)rows * columns; ++i)
        fprintf(file, "%.9g%c", (double)data[i], (i + 1) % columns ? ' ' : '\n');
    fclose(file);
}

bool matches(const char* path, const float* data, int rows, int columns)
{
    int expected_rows, expected_columns;
    const float* expected = read_raw(path, expected_rows, expected_columns);
    if (rows != expected_rows || columns != expected_columns) {
        printf("The solution is %d x %d, and should be %d x %d.\n", rows, columns, expected_rows, expected_columns);
        return false;
    }
    for (long i = 0; i < (long)rows * columns; ++i) {
        if (fabsf(data[i] - expected[i]) <= TOLERANCE) continue;
        printf("Row %ld, column %ld is %g, and should be %g.\n", i / columns, i % columns, data[i], expected[i]);
        return false;
    }
    return true;
}

}  // namespace

wbArg_t wbArg_read(int argc, char** argv)
{
    wbArg_t arguments = {0, inputs, nullptr, nullptr, nullptr};
    for (int i = 1; i + 1 < argc; ++i) {
        if (argv[i][0] != '-') continue;
        const char letter = argv[i][1];
        char* value = strdup(argv[++i]);
        if (letter == 'o') arguments.outputFile = value;
        if (letter == 'e') arguments.expectedOutput = value;
        if (letter == 't') arguments.type = value;
        while (letter == 'i' && value && arguments.inputCount < MAX_INPUTS)
            inputs[arguments.inputCount++] = strsep(&value, ",");
    }
    return arguments;
}

void* wbImport(const char* path, int* rows, int* columns, const char* type)
{
    int height, width;
    float* data = read_raw(path, height, width);
    for (long i = 0; strcmp(type, "Real") && i < (long)height * width; ++i) {
        const int whole = (int)data[i];
        memcpy(data + i, &whole, sizeof whole);
    }
    if (rows) *rows = height;
    if (columns) *columns = width;
    for (int position = 0; inputs[position]; ++position)
        if (!strcmp(inputs[position], path)) send("wbImport", data, position);
    return data;
}

void* wbImport(const char* path, int* count, const char* type)
{
    int columns;
    void* data = wbImport(path, count, &columns, type);
    if (*count == 1) *count = columns;
    return data;
}

int wbImport_flag(const char* path)
{
    int flag = 0;
    FILE* file = fopen(path, "r");
    if (!file || fscanf(file, "%d", &flag) != 1) refuse(path, "does not hold a number");
    fclose(file);
    return flag;
}

void wbExport(const char* path, const float* data, int rows, int columns) { write_raw(path, data, rows, columns); }
void wbExport(const char* path, const int* data, int rows, int columns) { write_raw(path, data, rows, columns); }

wbBool wbSolution(wbArg_t arguments, const void* data, int rows, int columns)
{
    send("wbSolution", data, rows, columns);
    if (data && arguments.outputFile) wbExport(arguments.outputFile, (const float*)data, rows, columns);
    if (!arguments.expectedOutput) return data != nullptr;
    const bool right = data && matches(arguments.expectedOutput, (const float*)data, rows, columns);
    puts(right ? "The solution is correct" : "The solution is NOT correct");
    return right;
}

void mmgrade::wb_log(const char* level, const char* message) { printf("[%s] %s\n", level, message); }

// Where libwb is built for CUDA, its timers wait for the device, and programs rely on that without knowing.
void mmgrade::wb_start(const char*, const char*)
{
    send("wbTime");
    if (running == MAX_NESTED_TIMERS) return;
    cutCreateTimer(&timers[running]);
    cutStartTimer(timers[running++]);
}

void mmgrade::wb_stop(const char* kind, const char* message)
{
    send("wbTime");
    if (running) printf("[TIME] [%s] %s: %.3f ms\n", kind, message, cutGetTimerValue(timers[--running]));
}
