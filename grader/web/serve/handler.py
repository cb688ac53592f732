"""Takes a request through the limits and the queue to a worker process, and sends back the reply."""

import asyncio
import logging
import tempfile
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import ExitStack, aclosing, suppress
from functools import partial
from typing import IO

import msgspec
from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect

from grader.classroom.workers import LocalPool
from grader.intake.limits import megabytes
from grader.web.serve import limits
from grader.web.serve.fair_queue import FairQueue, Sender, Ticket
from grader.web.serve.limits import RateLimiter, RefusalError
from grader.web.serve.uploads import HOW_TO_UPLOAD, WorkerRequest

WorkerTask = Callable[[WorkerRequest], bytes]

HELD_IN_MEMORY = 64 * 1024  # of a waiting request; the rest is in a temporary file that has no name
OUR_FAILURE = "The grader itself failed on this upload. That is not your mistake. Try again, or tell the course staff."

logger = logging.getLogger(__name__)


class RequestHandler:
    """Holds the queue and the rate limits, which all requests share."""

    def __init__(self, pool: LocalPool, workers: int) -> None:
        self._pool = pool
        self._queue = FairQueue(workers)
        self._rate = RateLimiter()

    async def wait_and_reply(self, request: Request, task: WorkerTask) -> Response:
        """Replies once, when the task is done."""
        ticket, body = await self._join(request, task)
        async for _ in self._places(request, ticket, body):
            pass
        return Response(_outcome(ticket), media_type="application/json")

    async def stream_reply(self, request: Request, task: WorkerTask) -> Response:
        """Replies with lines of JSON: the place in the queue each second, and then the outcome."""
        ticket, body = await self._join(request, task)

        async def lines() -> AsyncIterator[bytes]:
            async with aclosing(self._places(request, ticket, body)) as places:
                async for place in places:
                    yield msgspec.json.encode({"place": place}) + b"\n"
            try:
                yield msgspec.json.encode({"reply": msgspec.Raw(_outcome(ticket))}) + b"\n"
            except RefusalError as refusal:
                yield msgspec.json.encode({"detail": refusal.message}) + b"\n"

        # nginx would otherwise hold the lines back until the last.
        return StreamingResponse(lines(), media_type="application/x-ndjson", headers={"X-Accel-Buffering": "no"})

    async def _join(self, request: Request, task: WorkerTask) -> tuple[Ticket, IO[bytes]]:
        sender = _sender(request)
        self._rate.count(sender.address)
        self._queue.refuse_if_full(sender)  # before the upload is read, so that the refusal is quick
        body = await _receive(request)

        def start() -> Future[bytes]:
            return self._pool.submit(partial(task, _read_back(request, body, self._queue.is_half_idle)))

        try:
            return self._queue.join(sender, start), body
        except RefusalError:
            body.close()
            raise

    async def _places(self, request: Request, ticket: Ticket, body: IO[bytes]) -> AsyncGenerator[int, None]:
        """Yields the ticket's place until its task is done. If the sender goes away, the task is stopped."""
        try:
            while not ticket.done.is_set() and not await request.is_disconnected():
                yield self._queue.place(ticket)
                with suppress(TimeoutError):
                    await asyncio.wait_for(ticket.done.wait(), timeout=1)
        finally:
            self._queue.leave(ticket)
            if ticket.future and not ticket.future.done():
                asyncio.get_running_loop().call_later(limits.ABANDONED_SECONDS, self._pool.kill, ticket.future)
            body.close()


def _sender(request: Request) -> Sender:
    return Sender(request.client.host if request.client else "", request.headers.get("x-client-id", ""))


async def _receive(request: Request) -> IO[bytes]:
    """Reads a request's body into a temporary file, and stops as soon as it is too large."""
    too_large = RefusalError(413, f"The upload is larger than the limit of {megabytes(limits.UPLOAD_BYTES)}.")
    if int(request.headers.get("content-length", 0)) > limits.UPLOAD_BYTES:
        raise too_large
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise RefusalError(400, HOW_TO_UPLOAD)
    with ExitStack() as on_failure:
        body = on_failure.enter_context(tempfile.SpooledTemporaryFile(HELD_IN_MEMORY))
        try:
            async with asyncio.timeout(limits.UPLOAD_SECONDS):
                async for chunk in request.stream():
                    if body.tell() + len(chunk) > limits.UPLOAD_BYTES:
                        raise too_large
                    body.write(chunk)
        except (TimeoutError, ClientDisconnect):
            raise RefusalError(408, f"The upload did not arrive within {limits.UPLOAD_SECONDS} seconds.") from None
        on_failure.pop_all()
        return body


def _read_back(request: Request, body: IO[bytes], has_spare_core: bool) -> WorkerRequest:
    body.seek(0)
    return WorkerRequest(request.headers["content-type"], body.read(), has_spare_core)


def _outcome(ticket: Ticket) -> bytes:
    """Returns what the worker returned. A failure of ours is logged for the staff, and its cause is not sent."""
    if isinstance(ticket.error, RefusalError):
        raise ticket.error
    if ticket.error:
        logger.error("The grader failed on an upload.", exc_info=ticket.error)
    if ticket.value is None:
        raise RefusalError(500, OUR_FAILURE)
    return bytes(ticket.value)
