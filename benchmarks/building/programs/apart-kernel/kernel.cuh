#pragma once
const int TILE = 16;
__global__ void multiply(float* p);
