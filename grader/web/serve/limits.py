"""The server's limits on size, rate and queue. docs/serve.md lists them; each is above what a full lab needs."""

import time
from collections import deque

from cachetools import TTLCache

from grader.intake.limits import MB

UPLOAD_BYTES = 20 * MB
UPLOAD_FILES = 500
UPLOAD_SECONDS = 300  # to send one request
ABANDONED_SECONDS = 2  # for a task whose sender has gone. Most end by then, which spares starting a new worker.
REQUESTS_PER_MINUTE = 1200  # from one address
WAITING = 600
WAITING_PER_ADDRESS = 400
WAITING_PER_CLIENT = 5  # for a client that names itself, as the page does

_MOST_ADDRESSES = 10_000


class RefusalError(Exception):
    """A request that the server will not serve. The message is for the student."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status, message)
        self.status = status
        self.message = message


class RateLimiter:
    """Counts each address's requests over the last minute."""

    def __init__(self) -> None:
        self._recent: TTLCache[str, deque[float]] = TTLCache(_MOST_ADDRESSES, ttl=60)

    def count(self, address: str) -> None:
        """Counts one request, or raises `RefusalError` if the address has made too many."""
        now = time.monotonic()
        times = self._recent.get(address) or deque(maxlen=REQUESTS_PER_MINUTE)
        if len(times) == REQUESTS_PER_MINUTE and now - times[0] < 60:
            cause = f"Your network has sent {REQUESTS_PER_MINUTE:,} requests within a minute, which is the limit."
            raise RefusalError(429, f"{cause} Try again in a minute.")
        times.append(now)
        self._recent[address] = times
