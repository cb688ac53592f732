// The names of the CUDA samples' helpers, beside a student's own versions of cutil's.
// nvcc compiles this against the real headers.
#include <helper_cuda.h>
#include <helper_functions.h>

enum CUTBoolean { CUTFalse, CUTTrue };
CUTBoolean cutComparefe(float* a, float* b, int n, float e) { return compareData(a, b, n, e, 0.f) ? CUTTrue : CUTFalse; }

int main(int argc, char** argv)
{
    const char** arguments = (const char**)argv;
    char *path, *extension;
    int size = getCmdLineArgumentInt(argc, arguments, "size") + ftoi(getCmdLineArgumentFloat(argc, arguments, "x"));
    getCmdLineArgumentValue(argc, arguments, "size", &size);
    getCmdLineArgumentString(argc, arguments, "file", &path);
    if (checkCmdLineFlag(argc, arguments, "help") || !STRCASECMP(path, "-")) return EXIT_WAIVED;
    getFileExtension(sdkFindFilePath(path + stringRemoveDelimiter('-', path), argv[0]), &extension);

    checkCudaErrors(cudaSetDevice(findCudaDevice(argc, arguments) + gpuDeviceInit(gpuGetMaxGflopsDeviceId())));
    check(cudaFree(0), _cudaGetErrorEnum(cudaSuccess), _ConvertSMVer2ArchName(7, 5), _ConvertSMVer2Cores(7, 5));
    getLastCudaError("launch");
    printLastCudaError("launch");

    StopWatchInterface* timer = NULL;
    sdkCreateTimer(&timer), sdkResetTimer(&timer), sdkStartTimer(&timer), sdkStopTimer(&timer);
    std::cout << MAX(sdkGetTimerValue(&timer), MIN(sdkGetAverageTimerValue(&timer), 1));
    sdkDeleteTimer(&timer);

    double* doubles = NULL;
    float floats[1];
    unsigned count;
    sdkReadFile(path, &doubles, &count, false);
    sdkWriteFile(path, doubles, count, 0.1, false, true);
    return sdkCompareL2fe(floats, floats, 1, 0.1f) && compareDataAsFloatThreshold(floats, floats, 1, 0.1f, 0.f);
}
