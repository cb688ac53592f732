"""On PYTHONPATH, this cuts the compilers' time limit, so that a compile that never ends is cheap to test."""

from msgspec.structs import replace

from grader.cuda.compiler import confined

confined.LIMITS = replace(confined.LIMITS, cpu_seconds=3)
