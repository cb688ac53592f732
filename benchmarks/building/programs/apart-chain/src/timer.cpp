#include "timer.h"
extern "C" int reports;
Timer::~Timer() { ++reports; }
