// The command-line helpers of the CUDA samples. Programs rely on it for the standard headers too.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <fstream>
#include <string>

#define EXIT_WAIVED 2
#define STRCASECMP strcasecmp
#define STRNCASECMP strncasecmp
#define STRCPY(to, size, from) strcpy(to, from)
#define FOPEN(file, path, mode) (file = fopen(path, mode))
#define FOPEN_FAIL(result) (result == NULL)
#define SSCANF sscanf
#define SPRINTF sprintf

namespace mmgrade {

// Returns the text after "=" in -name=value or --name=value, "" if the option has none, or null if it is not there.
const char* option(int argc, const char** argv, const char* name);
char* find_file(const char* name);

}  // namespace mmgrade

inline bool checkCmdLineFlag(int argc, const char** argv, const char* name)
{ return mmgrade::option(argc, argv, name); }

inline bool getCmdLineArgumentString(int argc, const char** argv, const char* name, char** value)
{ return (*value = (char*)mmgrade::option(argc, argv, name)); }

template <class T> bool getCmdLineArgumentValue(int argc, const char** argv, const char* name, T* value)
{
    const char* text = mmgrade::option(argc, argv, name);
    if (text) *value = (T)atof(text);
    return text;
}

inline float getCmdLineArgumentFloat(int argc, const char** argv, const char* name)
{
    float value = 0;
    getCmdLineArgumentValue(argc, argv, name, &value);
    return value;
}

inline int getCmdLineArgumentInt(int argc, const char** argv, const char* name)
{
    int value = 0;
    getCmdLineArgumentValue(argc, argv, name, &value);
    return value;
}

inline int stringRemoveDelimiter(char delimiter, const char* text)
{
    const char delimiters[] = {delimiter, 0};
    return (int)strspn(text, delimiters);
}

inline int getFileExtension(char* path, char** extension)
{
    char* dot = strrchr(path, '.');
    *extension = dot ? dot + 1 : nullptr;
    return dot ? (int)(*extension - path) : 0;
}

inline char* sdkFindFilePath(const char* name, const char*) { return mmgrade::find_file(name); }
