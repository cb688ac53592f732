"""A handler for each call in grader/cuda/native/include/cuda_runtime_api.h. Importing a module registers its handlers.

Where NVIDIA's manual leaves the outcome open, it is the one measured in tests/runtime/doubtful_calls.txt.
"""

from grader.cuda.runtime.calls import allocation, copies, launches, queries, waiting

__all__ = ["allocation", "copies", "launches", "queries", "waiting"]
