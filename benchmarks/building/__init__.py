"""Small programs, written as students write, on which our build is compared with nvcc's."""
