"""The CUDA calls for streams, events and synchronisation."""

from grader.cuda.runtime.context import CudaContext, handles
from grader.cuda.runtime.errors import CallFailed, CudaError
from grader.cuda.runtime.state.streams import VectorClock

_NON_BLOCKING = 1
_DISABLE_TIMING = 2


@handles("synchronize", "cudaDeviceSynchronize", "cudaThreadSynchronize")
def wait_for_device(cuda: CudaContext) -> None:
    """Waits for all work."""
    cuda.wait()


@handles("synchronize", "cudaStreamSynchronize", "cudaLaunchHostFunc", "cudaStreamAddCallback")
def wait_for_stream(cuda: CudaContext, stream: int) -> None:
    """Waits for a stream's work."""
    cuda.wait(cuda.streams.work_in(stream))


@handles("synchronize", "cudaEventSynchronize")
def wait_for_event(cuda: CudaContext, event: int) -> None:
    """Waits for the work before an event's last recording."""
    cuda.wait(_work_before(cuda, event))


@handles("synchronize", "cudaStreamQuery")
def poll_stream(cuda: CudaContext, stream: int) -> CudaError | None:
    """Returns whether a stream's work is finished."""
    return _poll(cuda, cuda.streams.work_in(stream))


@handles("synchronize", "cudaEventQuery")
def poll_event(cuda: CudaContext, event: int) -> CudaError | None:
    """Returns whether the work before an event is finished."""
    return _poll(cuda, _work_before(cuda, event))


def _poll(cuda: CudaContext, clock: VectorClock) -> CudaError | None:
    """Reports work as unfinished the first time, and then waits for it. So a loop ends, and one query is no wait."""
    if not cuda.streams.is_finished(clock) and max(clock.values()) not in cuda.polled:
        cuda.polled.add(max(clock.values()))
        return CudaError.NotReady
    cuda.wait(clock)
    return None


def _work_before(cuda: CudaContext, event: int) -> VectorClock:
    work = cuda.streams.event(event).work
    return work.after if work else {}


@handles("other", "cudaStreamCreate", "cudaStreamCreateWithFlags", "cudaStreamCreateWithPriority")
def create_stream(cuda: CudaContext, pointer: int, flags: int) -> None:
    """Creates a stream."""
    cuda.return_value(pointer, "Q", cuda.streams.create(blocking=not flags & _NON_BLOCKING))


@handles("other", "cudaStreamDestroy")
def destroy_stream(cuda: CudaContext, stream: int) -> None:
    """Destroys a stream."""
    cuda.streams.destroy(stream)


@handles("other", "cudaStreamWaitEvent")
def order_after_event(cuda: CudaContext, stream: int, event: int) -> None:
    """Makes a stream's later work wait for an event."""
    cuda.streams.mark(stream, also_after=_work_before(cuda, event))


@handles("other", "cudaEventCreate", "cudaEventCreateWithFlags")
def create_event(cuda: CudaContext, pointer: int, flags: int) -> None:
    """Creates an event."""
    cuda.return_value(pointer, "Q", cuda.streams.create_event(timed=not flags & _DISABLE_TIMING))


@handles("other", "cudaEventDestroy")
def destroy_event(cuda: CudaContext, event: int) -> None:
    """Destroys an event."""
    cuda.streams.destroy_event(event)


@handles("other", "cudaEventRecord")
def record_event(cuda: CudaContext, event: int, stream: int) -> None:
    """Records an event at the end of a stream."""
    recorded = cuda.streams.event(event)
    recorded.work = cuda.streams.mark(stream)
    recorded.milliseconds = cuda.streams.milliseconds


@handles("other", "cudaEventElapsedTime")
def elapsed_time(cuda: CudaContext, pointer: int, start: int, end: int) -> None:
    """Gives the milliseconds between two events, on the clock that timing.py describes."""
    first, last = cuda.streams.event(start), cuda.streams.event(end)
    if not (first.work and last.work and first.timed and last.timed):
        raise CallFailed("event-not-recorded", CudaError.InvalidResourceHandle)
    if not (cuda.sticky_error or all(cuda.streams.is_finished(work.after) for work in (first.work, last.work))):
        raise CallFailed("event-not-reached", CudaError.NotReady)
    cuda.return_value(pointer, "f", last.milliseconds - first.milliseconds)
