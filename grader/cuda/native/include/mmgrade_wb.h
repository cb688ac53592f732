// The functions behind wb.h. They are declared apart, so that the forwarding library needs no C++ library,
// and so that a student's own wb.h can be given them.
#pragma once

typedef bool wbBool;
typedef char wbChar_t;
typedef float wbReal_t;

struct wbArg_t {
    int inputCount;
    char** inputFiles;
    char *outputFile, *expectedOutput, *type;
};

wbArg_t wbArg_read(int argc, char** argv);
inline void wbArg_delete(wbArg_t) {}

#define wbArg_getInputCount(arguments) ((arguments).inputCount)
#define wbArg_getInputFiles(arguments) ((arguments).inputFiles)
#define wbArg_getInputFile(arguments, index) ((arguments).inputFiles[index])
#define wbArg_getOutputFile(arguments) ((arguments).outputFile)
#define wbArg_getExpectedOutputFile(arguments) ((arguments).expectedOutput)
#define wbArg_getType(arguments) ((arguments).type)

// `type` is "Real" for floats, or "Integer".
void* wbImport(const char* path, int* rows, int* columns, const char* type = "Real");
void* wbImport(const char* path, int* count, const char* type = "Real");
int wbImport_flag(const char* path);
void wbExport(const char* path, const int* data, int rows, int columns = 1);
void wbExport(const char* path, const float* data, int rows, int columns = 1);
wbBool wbSolution(wbArg_t arguments, const void* data, int rows, int columns = 1);

namespace mmgrade {

void wb_log(const char* level, const char* message);
void wb_start(const char* kind, const char* message);
void wb_stop(const char* kind, const char* message);

}  // namespace mmgrade
