"""Queues tasks for the workers so that clients take turns, however many tasks each of them sends."""

import asyncio
from bisect import insort
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from grader.web.serve import limits
from grader.web.serve.limits import RefusalError


class Sender(NamedTuple):
    """Who sent a request. A lab shares one address, so the page also sends a random id."""

    address: str
    client_id: str = ""

    @property
    def client(self) -> str:
        """Returns the name under which the sender takes turns."""
        return f"id {self.client_id}" if self.client_id else self.address


@dataclass(eq=False)
class Ticket:
    """One task's place in the queue, and then its outcome."""

    sender: Sender
    start: Callable[[], Future[Any]]  # hands the task to a worker
    turn: float
    future: Future[Any] | None = None  # once it has started
    done: asyncio.Event = field(default_factory=asyncio.Event)
    value: Any = None
    error: Exception | None = None


class FairQueue:
    """Start-time fair queueing: a client's first task joins the present round, its second the next, and so on.

    So a newcomer waits for at most one task of each other client. All methods run on the event loop's thread.
    """

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._waiting: list[Ticket] = []  # in the order that they will start
        self._running: dict[Ticket, asyncio.Task[None]] = {}
        self._round = 0.0

    @property
    def is_half_idle(self) -> bool:
        """Returns whether there is an idle worker for each busy one."""
        return 2 * len(self._running) <= self._workers

    def refuse_if_full(self, sender: Sender) -> None:
        """Raises `RefusalError` if one more task from this sender would pass a limit."""
        senders = [ticket.sender for ticket in self._waiting]
        if len(senders) >= limits.WAITING:
            raise RefusalError(503, f"The queue is full, with {limits.WAITING} waiting. Try again in a minute.")
        if sum(other.address == sender.address for other in senders) >= limits.WAITING_PER_ADDRESS:
            cause = f"Your network has {limits.WAITING_PER_ADDRESS} requests waiting, which is the limit."
            raise RefusalError(429, f"{cause} Try again in a minute.")
        if sender.client_id and sum(other.client == sender.client for other in senders) >= limits.WAITING_PER_CLIENT:
            raise RefusalError(429, f"You have {limits.WAITING_PER_CLIENT} requests waiting. Let those finish first.")

    def join(self, sender: Sender, start: Callable[[], Future[Any]]) -> Ticket:
        """Queues a task, and starts it if a worker is free."""
        self.refuse_if_full(sender)
        own_turns = [other.turn for other in (*self._running, *self._waiting) if other.sender.client == sender.client]
        ticket = Ticket(sender, start, turn=max([self._round, *(turn + 1 for turn in own_turns)]))
        insort(self._waiting, ticket, key=lambda queued: queued.turn)
        self._start_tasks()
        return ticket

    def place(self, ticket: Ticket) -> int:
        """Returns 1 for the task that is next, 2 for the one after it, and 0 for one that has started."""
        return self._waiting.index(ticket) + 1 if ticket in self._waiting else 0

    def leave(self, ticket: Ticket) -> None:
        """Withdraws a task whose sender has gone. One that has started keeps its worker until it ends."""
        if ticket in self._waiting:
            self._waiting.remove(ticket)

    def _start_tasks(self) -> None:
        while self._waiting and len(self._running) < self._workers:
            ticket = self._waiting.pop(0)
            self._running[ticket] = asyncio.create_task(self._run(ticket))

    async def _run(self, ticket: Ticket) -> None:
        try:
            ticket.future = ticket.start()
            ticket.value = await asyncio.wrap_future(ticket.future)
        except Exception as error:
            ticket.error = error
        ticket.done.set()
        # A round is over when every client that is present has had one task done.
        self._round += 1 / len({other.sender.client for other in (*self._running, *self._waiting)})
        del self._running[ticket]
        self._start_tasks()
