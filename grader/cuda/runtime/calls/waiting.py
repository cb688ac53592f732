"""Streams, events and synchronisation."""

from grader.cuda.runtime.context import Context, handles
from grader.cuda.runtime.failures import Error, Refused
from grader.cuda.runtime.streams import Clock

_NON_BLOCKING = 1
_DISABLE_TIMING = 2
_MILLISECONDS_A_STEP = 0.01


@handles("synchronize", "cudaDeviceSynchronize", "cudaThreadSynchronize")
def wait_for_device(cuda: Context) -> None:
    cuda.wait()


@handles("synchronize", "cudaStreamSynchronize", "cudaLaunchHostFunc", "cudaStreamAddCallback")
def wait_for_stream(cuda: Context, stream: int) -> None:
    cuda.wait(cuda.streams.reach(stream))


@handles("synchronize", "cudaEventSynchronize")
def wait_for_event(cuda: Context, event: int) -> None:
    cuda.wait(_before(cuda, event))


@handles("synchronize", "cudaStreamQuery")
def poll_stream(cuda: Context, stream: int) -> Error | None:
    return _poll(cuda, cuda.streams.reach(stream))


@handles("synchronize", "cudaEventQuery")
def poll_event(cuda: Context, event: int) -> Error | None:
    return _poll(cuda, _before(cuda, event))


def _poll(cuda: Context, clock: Clock) -> Error | None:
    """Work is unfinished when first asked about, and then finished: a loop ends, and a lone query is no wait."""
    if not cuda.streams.is_finished(clock) and max(clock.values()) not in cuda.polled:
        cuda.polled.add(max(clock.values()))
        return Error.NotReady
    cuda.wait(clock)
    return None


def _before(cuda: Context, event: int) -> Clock:
    work = cuda.streams.event(event).work
    return work.after if work else {}


@handles("other", "cudaStreamCreate", "cudaStreamCreateWithFlags", "cudaStreamCreateWithPriority")
def create_stream(cuda: Context, pointer: int, flags: int) -> None:
    cuda.give(pointer, "Q", cuda.streams.create(blocking=not flags & _NON_BLOCKING))


@handles("other", "cudaStreamDestroy")
def destroy_stream(cuda: Context, stream: int) -> None:
    cuda.streams.destroy(stream)


@handles("other", "cudaStreamWaitEvent")
def order_after_event(cuda: Context, stream: int, event: int) -> None:
    cuda.streams.mark(stream, also_after=_before(cuda, event))


@handles("other", "cudaEventCreate", "cudaEventCreateWithFlags")
def create_event(cuda: Context, pointer: int, flags: int) -> None:
    cuda.give(pointer, "Q", cuda.streams.create_event(timed=not flags & _DISABLE_TIMING))


@handles("other", "cudaEventDestroy")
def destroy_event(cuda: Context, event: int) -> None:
    cuda.streams.destroy_event(event)


@handles("other", "cudaEventRecord")
def record(cuda: Context, event: int, stream: int) -> None:
    cuda.streams.event(event).work = cuda.streams.mark(stream)


@handles("other", "cudaEventElapsedTime")
def elapsed(cuda: Context, pointer: int, start: int, end: int) -> None:
    """A fixed time for each launch, copy or event between the two, so that every run prints the same."""
    first, last = cuda.streams.event(start), cuda.streams.event(end)
    if not (first.work and last.work and first.timed and last.timed):
        raise Refused("event-not-recorded", Error.InvalidResourceHandle)
    if not (cuda.sticky or all(cuda.streams.is_finished(work.after) for work in (first.work, last.work))):
        raise Refused("event-not-reached", Error.NotReady)
    cuda.give(pointer, "f", (last.work.number - first.work.number) * _MILLISECONDS_A_STEP)
