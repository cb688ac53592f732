// The command-line helpers of the CUDA samples. Programs rely on it for the standard headers too.
#pragma once

#include <fstream>
#include <string>

#include "cutil.h"

#define EXIT_WAIVED 2

inline bool checkCmdLineFlag(int argc, const char** argv, const char* name)
{ return cutCheckCmdLineFlag(argc, argv, name); }
inline bool getCmdLineArgumentString(int argc, const char** argv, const char* name, char** value)
{ return cutGetCmdLineArgumentstr(argc, argv, name, &(*value = nullptr)); }
inline char* sdkFindFilePath(const char* name, const char* program) { return cutFindFilePath(name, program); }

inline int getCmdLineArgumentInt(int argc, const char** argv, const char* name)
{
    int value = 0;
    cutGetCmdLineArgumenti(argc, argv, name, &value);
    return value;
}

inline float getCmdLineArgumentFloat(int argc, const char** argv, const char* name)
{
    float value = 0;
    cutGetCmdLineArgumentf(argc, argv, name, &value);
    return value;
}
