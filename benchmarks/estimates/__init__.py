"""Holds the estimated times of kernels against their times on a GPU."""
