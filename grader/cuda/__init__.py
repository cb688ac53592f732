"""Compiles and runs CUDA programs. Nothing in here knows of matrices, rubrics, points or wording."""
