"""The end of one of Thrust's algorithms. It ran in the program, on memory that state/loans.py lent it."""

from grader.cuda.runtime.context import CudaContext, handles
from grader.cuda.runtime.errors import CallFailed, CudaError

_ONLY_FILL = ("fill", "sequence")


@handles("library", "thrust")
def end_algorithm(cuda: CudaContext) -> None:
    """Takes back the memory that an algorithm borrowed. The payload is its name."""
    name = cuda.request.text
    cuda.record(name=f"thrust::{name}", kind="other" if name.startswith(_ONLY_FILL) else "library")
    stayed_inside = cuda.loans.close()
    cuda.wait(cuda.enqueue(0).after)
    if not stayed_inside:
        raise CallFailed("thrust-out-of-bounds", CudaError.IllegalAddress)
