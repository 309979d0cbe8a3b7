import http.client
import threading
import time
from contextlib import closing

import pytest

from web.workers import Workers

PATIENCE = 30


class Job:
    """Holds its thread until it is let go."""

    def __init__(self, error=None):
        self.began, self.may_end = threading.Event(), threading.Event()
        self.thread, self._error = None, error

    def service(self):
        self.thread = threading.current_thread()
        self.began.set()
        self.may_end.wait(PATIENCE)
        if self._error:
            raise self._error


@pytest.fixture
def workers():
    workers = Workers(3)
    yield workers
    workers.close(PATIENCE)


def begin(workers, job=None):
    workers.add_task(job := job or Job())
    assert job.began.wait(PATIENCE)
    return job


def finish(workers, *jobs):
    for job in jobs:
        idle, until = len(workers._idle), time.monotonic() + PATIENCE
        job.may_end.set()
        while len(workers._idle) == idle:
            assert time.monotonic() < until
            time.sleep(0.001)


def test_after_a_crowd_one_thread_does_all_the_work(workers):
    crowd = [begin(workers) for _ in range(3)]
    assert len({job.thread for job in crowd}) == 3
    finish(workers, *crowd)
    for _ in range(5):
        finish(workers, job := begin(workers))
        assert job.thread is crowd[-1].thread


def test_beyond_the_limit_tasks_wait_in_order(workers):
    first, *others = (begin(workers) for _ in range(3))
    workers.add_task(fourth := Job())
    workers.add_task(fifth := Job())
    first.may_end.set()
    assert fourth.began.wait(PATIENCE)
    assert not fifth.began.is_set()
    fourth.may_end.set()
    assert fifth.began.wait(PATIENCE)
    assert fourth.thread is fifth.thread is first.thread
    finish(workers, fifth, *others)


def test_a_task_that_fails_is_logged_and_costs_no_thread(workers, caplog):
    finish(workers, failed := begin(workers, Job(SystemExit("on purpose"))))
    finish(workers, job := begin(workers))
    assert job.thread is failed.thread
    assert "on purpose" in caplog.text


def test_closing_waits_for_no_stuck_task_and_drops_those_not_begun(workers):
    stuck = [begin(workers) for _ in range(3)]
    workers.add_task(late := Job())
    workers.close(0)
    assert all(job.thread.is_alive() for job in stuck)
    for job in stuck:
        job.may_end.set()
        job.thread.join(PATIENCE)
        assert not job.thread.is_alive()
    assert not late.began.is_set()


def test_one_page_is_served_by_a_few_threads(server, monkeypatch):
    """Each thread that works keeps memory of its own."""
    used, state = set(), server._publisher.feed.latest

    def noting():
        used.add(threading.current_thread())
        return state()

    monkeypatch.setattr(server._publisher.feed, "latest", noting)
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)) as page:
        for _ in range(100):
            page.request("GET", "/api/state")
            assert b'"tray"' in page.getresponse().read()
    assert 1 <= len(used) <= 10
