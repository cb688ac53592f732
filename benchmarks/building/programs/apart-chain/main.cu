// nvcc src/launch.cu src/timer.cpp src/report.c
namespace lab { void launch(float* p); }
int main() { lab::launch(0); }
