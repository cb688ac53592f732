"""On PYTHONPATH, this cuts the limits of the compilers and the search, so that endless code is cheap to test."""

from msgspec.structs import replace

from grader.cuda.compiler import confined
from grader.repair import descent

confined.LIMITS = replace(confined.LIMITS, cpu_seconds=3)
descent.MOST_WORK //= 10
