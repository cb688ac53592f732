// As much of libwb as the cases use. The harness supplies the inputs, and takes the output.
#pragma once
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct wbArg_t {};
inline wbArg_t wbArg_read(int, char**) { return {}; }
inline const char* wbArg_getInputFile(wbArg_t, int number) { return number ? "N" : "M"; }
void* wbImport(const char* name, int* rows, int* cols);
void wbSolution(wbArg_t, const float* p, int rows, int cols);
