"""Runs NVRTC, NVIDIA's library that compiles device code to PTX. It needs no GPU and no driver.

binding.py calls the library. server.py keeps it loaded and forks confined workers. client.py sends them jobs.
"""

ARCHITECTURE = 75  # the oldest that CUDA 13 knows, so any GPU that it supports runs the PTX
