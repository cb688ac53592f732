# `make` needs nvcc and a GPU. Without them, `mmgrade run .` does the same job.
matrixmul: matrixmul.cu matrixmul_kernel.cu matrixmul.h matrixmul_gold.cpp
	nvcc -lineinfo -o $@ matrixmul.cu matrixmul_gold.cpp
