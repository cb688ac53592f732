"""Builds the host side, a shared library in which each kernel is a stub that sends its arguments to the runtime."""
