#pragma once

// Row-major: element (row, col) is elements[row * pitch + col].
struct Matrix {
    unsigned int width;
    unsigned int height;
    unsigned int pitch;
    float* elements;
};
