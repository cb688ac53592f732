"""The order of the queue and its limits, with tasks that end when the test says so."""

import asyncio
from concurrent.futures import Future, ThreadPoolExecutor

import pytest

from grader.web.serve import limits
from grader.web.serve.fair_queue import FairQueue, Sender
from grader.web.serve.limits import RateLimiter, RefusalError


class OneWorker:
    def __init__(self):
        self.queue, self.started, self.running = FairQueue(1), [], None

    def join(self, client, address="lab"):
        def start():
            self.started.append(client)
            self.running = Future()
            return self.running

        return self.queue.join(Sender(address, client), start)

    async def finish(self, count=1):
        for _ in range(count):
            while self.running is None:
                await asyncio.sleep(0)
            running, self.running = self.running, None
            running.set_result(b"")


def run(scenario):
    """In a thread, since Playwright may hold this one's event loop."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, asyncio.wait_for(scenario(OneWorker()), 30)).result()


def test_newcomers_go_before_a_client_that_sent_many():
    async def scenario(worker):
        many = [worker.join("many") for _ in range(4)]
        first, gone, second = map(worker.join, ("first", "gone", "second"))
        worker.queue.leave(gone)
        assert list(map(worker.queue.place, (many[0], first, second, many[1]))) == [0, 1, 2, 3]
        await worker.finish(6)
        assert worker.started == ["many", "first", "second", "many", "many", "many"]

    run(scenario)


def test_a_stream_of_newcomers_does_not_starve_a_second_request():
    async def scenario(worker):
        worker.join("twice"), worker.join("twice")
        for number in range(8):
            worker.join(f"newcomer {number}")
            await worker.finish()
        assert worker.started.count("twice") == 2

    run(scenario)


def test_a_lab_fits_and_each_limit_of_the_queue_is_named():
    async def scenario(worker):
        for _ in range(1 + limits.WAITING_PER_CLIENT):
            worker.join("eager", "home")
        with pytest.raises(RefusalError, match="You have 5 requests waiting"):
            worker.join("eager", "home")
        for _ in range(limits.WAITING_PER_ADDRESS):
            worker.join("", "lab")
        with pytest.raises(RefusalError, match="Your network has 400 requests waiting"):
            worker.join("", "lab")
        for number in range(limits.WAITING - limits.WAITING_PER_ADDRESS - limits.WAITING_PER_CLIENT):
            worker.join("", f"home {number}")
        with pytest.raises(RefusalError, match="The queue is full"):
            worker.join("", "last")

    run(scenario)


def test_the_rate_is_limited_for_each_address_and_for_a_minute(monkeypatch):
    rate = RateLimiter()
    for _ in range(limits.REQUESTS_PER_MINUTE):
        rate.count("lab")
    with pytest.raises(RefusalError, match="1,200 requests within a minute"):
        rate.count("lab")
    rate.count("home")
    later = limits.time.monotonic() + 61
    monkeypatch.setattr(limits.time, "monotonic", lambda: later)
    rate.count("lab")
