"""Launches the student's kernel with no host code: what to pass, on which grid, and the launch itself."""
