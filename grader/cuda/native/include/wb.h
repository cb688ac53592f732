// The part of libwb that the matrix labs use.
//
//     program -i A.raw,B.raw [-e EXPECTED.raw] [-o OUTPUT.raw] [-t matrix]
#pragma once

#include <stdint.h>
#include <unistd.h>

// The real header brings these in, and programs rely on that.
#include <algorithm>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "cuda_runtime.h"
#include "mmgrade_wb.h"

using std::exception;
using std::string;
using std::stringstream;
using std::vector;

template <class... T> std::string wbString(const T&... parts)
{
    std::ostringstream text;
    int in_order[] = {0, (text << parts, 0)...};
    (void)in_order;
    return text.str();
}

#define wbLog(level, ...) ::mmgrade::wb_log(#level, wbString(__VA_ARGS__).c_str())
#define wbTime_start(kind, ...) ::mmgrade::wb_start(#kind, wbString(__VA_ARGS__).c_str())
#define wbTime_stop(kind, ...) ::mmgrade::wb_stop(#kind, wbString(__VA_ARGS__).c_str())

#define wbArg_getInputCount(arguments) ((arguments).inputCount)
#define wbArg_getInputFiles(arguments) ((arguments).inputFiles)
#define wbArg_getInputFile(arguments, index) ((arguments).inputFiles[index])
#define wbArg_getOutputFile(arguments) ((arguments).outputFile)
#define wbArg_getExpectedOutputFile(arguments) ((arguments).expectedOutput)
#define wbArg_getType(arguments) ((arguments).type)

#define wbTrue true
#define wbFalse false
#define wbAssert(...)
#define wbExit() exit(1)
#define wbMalloc(size) malloc(size)
#define wbNew(type) ((type*)malloc(sizeof(type)))
#define wbNewArray(type, count) ((type*)malloc((count) * sizeof(type)))
#define wbFree(pointer) (free(pointer), pointer = nullptr)
#define wbDelete(pointer) wbFree(pointer)
