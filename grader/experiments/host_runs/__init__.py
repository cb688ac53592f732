"""Runs the student's host code: with their kernel, with a stub for it, and with the device's inputs changed."""
