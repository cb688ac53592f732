// The stopwatch of the CUDA samples, in milliseconds.
#pragma once

#include <sys/time.h>

#include <ctime>
#include <iostream>
#include <vector>

class StopWatchInterface {
public:
    void start() { since = now(), running = true; }
    void stop() { total = getTime(), running = false, ++laps; }
    void reset() { total = laps = 0, since = now(); }
    float getTime() { return total + (running ? now() - since : 0); }
    float getAverageTime() { return laps ? total / laps : 0; }

private:
    static double now()
    {
        timespec time;
        clock_gettime(CLOCK_MONOTONIC, &time);
        return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
    }

    double total = 0, since = 0;
    int laps = 0;
    bool running = false;
};
typedef StopWatchInterface StopWatchLinux;

inline bool sdkCreateTimer(StopWatchInterface** watch) { return (*watch = new StopWatchInterface); }
inline bool sdkDeleteTimer(StopWatchInterface** watch) { delete *watch; *watch = nullptr; return true; }
inline bool sdkStartTimer(StopWatchInterface** watch) { if (*watch) (*watch)->start(); return true; }
inline bool sdkStopTimer(StopWatchInterface** watch) { if (*watch) (*watch)->stop(); return true; }
inline bool sdkResetTimer(StopWatchInterface** watch) { if (*watch) (*watch)->reset(); return true; }
inline float sdkGetTimerValue(StopWatchInterface** watch) { return *watch ? (*watch)->getTime() : 0; }
inline float sdkGetAverageTimerValue(StopWatchInterface** watch) { return *watch ? (*watch)->getAverageTime() : 0; }
