"""Builds the device side, one PTX module that holds the kernels of every file."""
