#pragma once

#define BLOCK_SIZE 16

// The cell in row r and column c is elements[r * stride + c]. Both sides are multiples of FOOTPRINT_SIZE.
struct Matrix {
    int width;
    int height;
    int stride;
    float* elements;
};
