// The stopwatch of the CUDA samples, in milliseconds.
#pragma once

#include <sys/time.h>

#include "cutil.h"

class StopWatchInterface {
public:
    StopWatchInterface() { cutCreateTimer(&timer); }
    void start() { cutStartTimer(timer); }
    void stop() { cutStopTimer(timer); }
    void reset() { cutResetTimer(timer); }
    float getTime() { return cutGetTimerValue(timer); }
    float getAverageTime() { return cutGetAverageTimerValue(timer); }

private:
    unsigned timer;
};
typedef StopWatchInterface StopWatchLinux;

inline bool sdkCreateTimer(StopWatchInterface** watch) { return (*watch = new StopWatchInterface); }
inline bool sdkDeleteTimer(StopWatchInterface** watch) { delete *watch; *watch = nullptr; return true; }
inline bool sdkStartTimer(StopWatchInterface** watch) { if (*watch) (*watch)->start(); return true; }
inline bool sdkStopTimer(StopWatchInterface** watch) { if (*watch) (*watch)->stop(); return true; }
inline bool sdkResetTimer(StopWatchInterface** watch) { if (*watch) (*watch)->reset(); return true; }
inline float sdkGetTimerValue(StopWatchInterface** watch) { return *watch ? (*watch)->getTime() : 0; }
inline float sdkGetAverageTimerValue(StopWatchInterface** watch) { return *watch ? (*watch)->getAverageTime() : 0; }
