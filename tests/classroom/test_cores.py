import os
from contextlib import closing
from functools import partial

import pytest

from grader.classroom.workers import LocalPool, WorkerDied, run_tasks

CORES = os.sched_getaffinity(0)


@pytest.mark.skipif(not 2 <= len(CORES) <= 4, reason="starts a worker for each core")
@pytest.mark.parametrize("spare", [0, 1])
def test_workers_get_a_core_each_only_if_they_fill_the_machine_and_a_new_one_takes_a_dead_ones(spare):
    with closing(LocalPool(len(CORES) - spare)) as pool:
        pool.give_each_a_core()
        ((_, outcome),) = run_tasks(pool, [1], lambda status: partial(os._exit, status))
        assert isinstance(outcome, WorkerDied)
        futures = [pool.submit(partial(os.sched_getaffinity, 0)) for _ in range(pool.capacity)]
        held = [future.result() for future in futures]
    assert sorted(held, key=min) == ([CORES] * pool.capacity if spare else [{core} for core in sorted(CORES)])
