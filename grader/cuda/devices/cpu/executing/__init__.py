"""Runs a launch: groups of threads in lock step, their scheduler, and their access to memory."""
