format: 1
name: me759-hw05
title: Tiled multiplication in three types
task: Fill in `HW05/matmul.cu`. Each function computes C = A x B for n x n matrices, in tiles of `block_dim`.
sections:
  demo: Demo
  functionality: Functionality
  report: Written answers
parts:
  int:
    title: Integers
    code:
      entry: function
      call:
        function: matmul_1
        parameters:
        - m
        - n
        - p
        - rows
        - 16
        pointers: managed
      driver: {}
      launch: null
      struct: null
      starter:
        matmul.cu: '#include "matmul.cuh"


          // Your kernel goes here. One template can serve all three types.


          void matmul_1(const int* A, const int* B, int* C, unsigned int n, unsigned int block_dim) {}

          void matmul_2(const float* A, const float* B, float* C, unsigned int n, unsigned int block_dim) {}

          void matmul_3(const double* A, const double* B, double* C, unsigned int n, unsigned int block_dim) {}

          '
        matmul.cuh: '#pragma once


          // Each computes C = A * B for row-major n x n matrices that the device can reach, with blocks of block_dim x block_dim.

          void matmul_1(const int* A, const int* B, int* C, unsigned int n, unsigned int block_dim);

          void matmul_2(const float* A, const float* B, float* C, unsigned int n, unsigned int block_dim);

          void matmul_3(const double* A, const double* B, double* C, unsigned int n, unsigned int block_dim);

          '
      solution: {}
      folder: HW05
      files:
      - matmul.cu
      units:
      - matmul.cu
      defines: {}
      student_defines: null
      include_paths: []
      kernel: matmul_kernel
      any_kernel_name: false
      editable: []
      matrix_names:
      - A
      - B
      - C
      type: int
      layout: row-major
      padding: 0
      alpha: null
      beta: null
      precision: null
      tolerance: 2.0
      size: 64
      size_macro: null
      other_sizes:
      - 1
      - 3
      - 37
      - 70
      - 97
      large_sizes:
      - 1024
      - 1200
      estimate_for: {}
      square: true
      multiple_of: 1
      standard_launch: own-block
      inputs:
        square:
          m: null
          n: null
          size: 32
          values: positive
          hidden: false
        long-inner-side:
          m: null
          n: null
          size: 96
          values: large
          hidden: false
        ragged-square:
          m: null
          n: null
          size: 45
          values: small
          hidden: false
        ragged-wide:
          m: null
          n: null
          size: 74
          values: signed
          hidden: false
        ragged-tall:
          m: null
          n: null
          size: 75
          values: signed
          hidden: false
      hidden: null
      checks_output_file: false
      cpu_seconds: 180
    criteria:
      demo:
        points: 10.0
        title: Right output on the test inputs
        section: demo
      cuda_calls: null
      thread_ids:
        points: 10.0
        title: Use of thread indices
        section: functionality
        items:
          shared_work: 4.0
          product: 6.0
          no_hazard: 4.0
          sizes: 6.0
      tiling:
        points: 5.0
        title: Reuse through tiling
        section: functionality
        max_share_of_loads: 0.25
      speed: null
  float:
    title: Floats
    code:
      entry: function
      call:
        function: matmul_2
        parameters:
        - m
        - n
        - p
        - rows
        - 16
        pointers: managed
      driver: {}
      launch: null
      struct: null
      starter:
        matmul.cu: '#include "matmul.cuh"


          // Your kernel goes here. One template can serve all three types.


          void matmul_1(const int* A, const int* B, int* C, unsigned int n, unsigned int block_dim) {}

          void matmul_2(const float* A, const float* B, float* C, unsigned int n, unsigned int block_dim) {}

          void matmul_3(const double* A, const double* B, double* C, unsigned int n, unsigned int block_dim) {}

          '
        matmul.cuh: '#pragma once


          // Each computes C = A * B for row-major n x n matrices that the device can reach, with blocks of block_dim x block_dim.

          void matmul_1(const int* A, const int* B, int* C, unsigned int n, unsigned int block_dim);

          void matmul_2(const float* A, const float* B, float* C, unsigned int n, unsigned int block_dim);

          void matmul_3(const double* A, const double* B, double* C, unsigned int n, unsigned int block_dim);

          '
      solution: {}
      folder: HW05
      files:
      - matmul.cu
      units:
      - matmul.cu
      defines: {}
      student_defines: null
      include_paths: []
      kernel: matmul_kernel
      any_kernel_name: false
      editable: []
      matrix_names:
      - A
      - B
      - C
      type: float
      layout: row-major
      padding: 0
      alpha: null
      beta: null
      precision: null
      tolerance: 2.0
      size: 64
      size_macro: null
      other_sizes:
      - 1
      - 3
      - 37
      - 70
      - 97
      large_sizes:
      - 1024
      - 1200
      estimate_for: {}
      square: true
      multiple_of: 1
      standard_launch: own-block
      inputs:
        square:
          m: null
          n: null
          size: 32
          values: positive
          hidden: false
        long-inner-side:
          m: null
          n: null
          size: 96
          values: large
          hidden: false
        ragged-square:
          m: null
          n: null
          size: 45
          values: small
          hidden: false
        ragged-wide:
          m: null
          n: null
          size: 74
          values: signed
          hidden: false
        ragged-tall:
          m: null
          n: null
          size: 75
          values: signed
          hidden: false
      hidden: null
      checks_output_file: false
      cpu_seconds: 180
    criteria:
      demo:
        points: 10.0
        title: Right output on the test inputs
        section: demo
      cuda_calls: null
      thread_ids:
        points: 10.0
        title: Use of thread indices
        section: functionality
        items:
          shared_work: 4.0
          product: 6.0
          no_hazard: 4.0
          sizes: 6.0
      tiling:
        points: 5.0
        title: Reuse through tiling
        section: functionality
        max_share_of_loads: 0.25
      speed: null
  double:
    title: Doubles
    code:
      entry: function
      call:
        function: matmul_3
        parameters:
        - m
        - n
        - p
        - rows
        - 16
        pointers: managed
      driver: {}
      launch: null
      struct: null
      starter:
        matmul.cu: '#include "matmul.cuh"


          // Your kernel goes here. One template can serve all three types.


          void matmul_1(const int* A, const int* B, int* C, unsigned int n, unsigned int block_dim) {}

          void matmul_2(const float* A, const float* B, float* C, unsigned int n, unsigned int block_dim) {}

          void matmul_3(const double* A, const double* B, double* C, unsigned int n, unsigned int block_dim) {}

          '
        matmul.cuh: '#pragma once


          // Each computes C = A * B for row-major n x n matrices that the device can reach, with blocks of block_dim x block_dim.

          void matmul_1(const int* A, const int* B, int* C, unsigned int n, unsigned int block_dim);

          void matmul_2(const float* A, const float* B, float* C, unsigned int n, unsigned int block_dim);

          void matmul_3(const double* A, const double* B, double* C, unsigned int n, unsigned int block_dim);

          '
      solution: {}
      folder: HW05
      files:
      - matmul.cu
      units:
      - matmul.cu
      defines: {}
      student_defines: null
      include_paths: []
      kernel: matmul_kernel
      any_kernel_name: false
      editable: []
      matrix_names:
      - A
      - B
      - C
      type: double
      layout: row-major
      padding: 0
      alpha: null
      beta: null
      precision: null
      tolerance: 2.0
      size: 64
      size_macro: null
      other_sizes:
      - 1
      - 3
      - 37
      - 70
      - 97
      large_sizes:
      - 1024
      - 1200
      estimate_for: {}
      square: true
      multiple_of: 1
      standard_launch: own-block
      inputs:
        square:
          m: null
          n: null
          size: 32
          values: positive
          hidden: false
        long-inner-side:
          m: null
          n: null
          size: 96
          values: large
          hidden: false
        ragged-square:
          m: null
          n: null
          size: 45
          values: small
          hidden: false
        ragged-wide:
          m: null
          n: null
          size: 74
          values: signed
          hidden: false
        ragged-tall:
          m: null
          n: null
          size: 75
          values: signed
          hidden: false
      hidden: null
      checks_output_file: false
      cpu_seconds: 180
    criteria:
      demo:
        points: 10.0
        title: Right output on the test inputs
        section: demo
      cuda_calls: null
      thread_ids:
        points: 10.0
        title: Use of thread indices
        section: functionality
        items:
          shared_work: 4.0
          product: 6.0
          no_hazard: 4.0
          sizes: 6.0
      tiling:
        points: 5.0
        title: Reuse through tiling
        section: functionality
        max_share_of_loads: 0.25
      speed: null
questions_about: ''
course_files: []
advice:
  sectors_per_request: 8.0
  times_the_ideal: 2.0
  divergent_share: 0.25
  occupancy: 0.5
  gpu: an H100
  warps_per_sm: 64
  blocks_per_sm: 32
  shared_kib_per_sm: 228
edit_penalty: 0
parameters:
  rows: 64.0
  inner: 64.0
  cols: 64.0
questions: {}
late: null
check_shows_marks: false
check_finds_line: true
