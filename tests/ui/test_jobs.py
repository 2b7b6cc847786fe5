import itertools
import threading

import pytest

from nada.errors import NadaError
from nada.ui import jobs
from nada.ui.jobs import Job, Queue


def until(condition):
    pause = threading.Event()
    assert any(condition() or pause.wait(0.005) for _ in range(6_000))


def held_by(gate, entered):
    entered.set()
    gate.wait()
    yield "through"


def test_a_job_keeps_what_it_yields_and_returns():
    def work():
        yield from "ab"
        return 3

    job = Job(work)
    assert job.wait(30)
    assert (job.items, job.value, job.done, job.error) == (["a", "b"], 3, True, None)


def test_an_error_is_kept_for_the_page_and_frees_its_slot():
    queue = Queue(slots=1, most=5)
    failed, other = Job(lambda: [1 / 0], queue=queue), Job(lambda: "ab", queue=queue)
    assert failed.wait(30) and other.wait(30)
    assert isinstance(failed.error, ZeroDivisionError) and not failed.done
    assert other.items == ["a", "b"]


def test_waiting_jobs_know_their_place_and_a_full_queue_refuses():
    queue, gate, entered = Queue(slots=1, most=2), threading.Event(), threading.Event()
    first = Job(lambda: held_by(gate, entered), queue=queue)
    entered.wait(30)
    second = Job(lambda: "a", queue=queue)
    until(lambda: second.place)
    third = Job(lambda: "b", queue=queue)
    until(lambda: third.place)
    assert (first.place, second.place, third.place, second.items) == (0, 1, 2, [])
    with pytest.raises(NadaError, match="too much work"):
        Job(list, queue=queue)
    gate.set()
    assert all(job.wait(30) and job.done for job in (first, second, third))


def test_a_short_job_does_not_wait_for_an_endless_one():
    queue = Queue(slots=1, most=5)
    endless = Job(itertools.count, queue=queue)
    until(lambda: len(endless.items) > 50)
    short = Job(lambda: range(5), queue=queue)
    assert short.wait(30) and short.done and endless.running
    endless.stop()
    assert endless.wait(30)


def test_a_stopped_job_resumes_where_it_was():
    job = Job(itertools.count)
    for _ in range(2):
        reached = len(job.items)
        until(lambda: len(job.items) > reached)  # noqa: B023
        job.stop()
        assert job.wait(30) and not job.done
        assert job.items == list(range(len(job.items)))
        job.resume()
    job.stop()


def test_a_job_stops_when_its_visitor_has_gone(monkeypatch):
    monkeypatch.setattr(jobs, "_GRACE", 0.05)
    gone = threading.Event()
    job = Job(itertools.count, present=lambda: not gone.is_set())
    until(lambda: job.items)
    gone.set()
    assert job.wait(30) and job.stopped and not job.done
