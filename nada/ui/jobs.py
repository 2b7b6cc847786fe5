"""Heavy work, shared fairly among visitors. A job is a generator that runs beside the page and calls no `st.*`.

    job = jobs.start("sweep", settings, lambda: sweep(settings))   # other settings abandon the old job

    # Either wait for it, while the page from before stays on screen...
    if jobs.finish(job, lambda runs: (len(runs) / total, f"{len(runs)} of {total} runs")):
        show(job.items, job.value)

    # ...or draw what it has yielded so far, twice a second.
    jobs.watch(job, lambda runs: (len(runs) / total, "Sweeping"), lambda runs: chart(heat_map(runs), key="sweep"))

Both show progress or the place in the queue, offer Stop and then Resume, and raise what the job raised. A few jobs
run at once, and at each yield the one that has had least time goes next, so a short job never waits for a long one
to end. A job stops at a yield too, so yield at least every second or so. Closing the tab stops it.
"""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeAlias, TypeVar

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from nada.errors import NadaError
from nada.ui.text import plain

T = TypeVar("T")
Describe: TypeAlias = Callable[[list[T]], tuple[float, str]]
"""From the items so far to the share done and a few words."""

_PATIENCE = 0.3
"""Seconds before a job's progress is worth showing."""
_GRACE = 5.0
"""Seconds for which a job outlives its connection, which may only have dropped."""


class Queue:
    """Lets a few jobs work at a time, the least served first."""

    def __init__(self, slots: int, most: int) -> None:
        self._free, self._most = slots, most
        self._waiting: list[Job[Any]] = []
        self._changed = threading.Condition()

    def admit(self) -> None:
        if len(self._waiting) >= self._most:
            raise NadaError("The server has too much work waiting. Try again in a minute.")

    def place(self, job: "Job[Any]") -> int:
        """1 for the job that goes next, and 0 for one that is not waiting."""
        with self._changed:
            return self._waiting.index(job) + 1 if job in self._waiting else 0

    @contextmanager
    def turn(self, job: "Job[Any]") -> Iterator[bool]:
        """Wait for a slot and hold it. Gives False, and holds none, if the job is no longer wanted."""
        with self._changed:
            self._waiting = sorted([*self._waiting, job], key=lambda other: other.served)
            while (wanted := job.wanted()) and self._waiting.index(job) >= self._free:
                self._changed.wait(0.5)
            self._waiting.remove(job)
            self._free -= wanted
        try:
            yield wanted
        finally:
            with self._changed:
                self._free += wanted
                self._changed.notify_all()


QUEUE = Queue(slots=max(4, os.cpu_count() or 1), most=64)


class Job(Generic[T]):
    """A generator on a thread of its own. `items` holds what it has yielded, and `value` what it returned."""

    def __init__(
        self, work: Callable[[], Iterable[T]], present: Callable[[], bool] = lambda: True, queue: Queue = QUEUE
    ) -> None:
        self.items: list[T] = []
        self.value: Any = None
        self.error: Exception | None = None
        self.done = False
        self.stopped = False
        self.served = 0.0
        self.key = "job"
        self._steps = self._follow(work)
        self._present, self._queue = present, queue
        self.resume()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    @property
    def place(self) -> int:
        return self._queue.place(self)

    def stop(self) -> None:
        self.stopped = True

    def resume(self) -> None:
        """Carry on from the last yield. Only for a job that is not running."""
        self._queue.admit()
        self.stopped, self._seen = False, time.monotonic()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it has come to rest within this time."""
        self._thread.join(seconds)
        return not self.running

    def wanted(self) -> bool:
        if self._present():
            self._seen = time.monotonic()
        elif time.monotonic() - self._seen > _GRACE:
            self.stop()
        return not self.stopped

    def _follow(self, work: Callable[[], Iterable[T]]) -> Iterator[T]:
        self.value = yield from work()  # type: ignore[func-returns-value]

    def _work(self) -> None:
        while not self.done and not self.error:
            with self._queue.turn(self) as wanted:
                if not wanted:
                    return
                began = time.monotonic()
                try:
                    self.items.append(next(self._steps))
                except StopIteration:
                    self.done = True
                except Exception as error:  # The page raises it again, where the visitor can be told.
                    self.error = error
                self.served += time.monotonic() - began


def start(key: str, identity: object, work: Callable[[], Iterable[T]], queue: Queue = QUEUE) -> Job[T]:
    """This visitor's job under this key. It carries on through reruns for as long as `identity` stays equal."""
    held = st.session_state.get(f"job-{key}")
    if held and held[0] == identity:
        return held[1]
    cancel(key)
    job = Job(work, _presence(), queue)
    job.key = key
    st.session_state[f"job-{key}"] = identity, job
    return job


def cancel(key: str) -> None:
    """Stop and forget this visitor's job under this key, if there is one."""
    if held := st.session_state.pop(f"job-{key}", None):
        held[1].stop()


def finish(job: Job[T], describe: Describe[T]) -> bool:
    """Wait for a job, showing its progress if it is slow. False if the visitor stopped it."""
    slot = st.container(key=f"status-{job.key}").empty()
    if not job.wait(_PATIENCE) and not job.stopped:
        with slot.container(horizontal=True, vertical_alignment="center"):
            bar = st.empty()
            _stop_button(job)
        # Each redraw is also Streamlit's chance to end this run, when a control has moved.
        while not job.wait(0.15):
            bar.progress(*_progress(job, describe))
        slot.empty()
    with slot:
        return _conclude(job)


def watch(job: Job[T], describe: Describe[T], draw: Callable[[list[T]], object], every: float = 0.5) -> None:
    """Show a job's progress, and draw its items again and again until it ends. Then the whole page reruns."""
    polling = not job.wait(0.05) and not job.stopped

    @st.fragment(run_every=every if polling else None)
    def view() -> None:
        if polling and (job.stopped or not job.running):
            st.rerun()
        with st.container(key=f"status-{job.key}").empty():
            if polling:
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.progress(*_progress(job, describe))
                    _stop_button(job)
            else:
                _conclude(job)
        draw(list(job.items))

    view()


def _presence() -> Callable[[], bool]:
    context = get_script_run_ctx()
    if context is None or not runtime.exists():
        return lambda: True
    server, session = runtime.get_instance(), context.session_id
    return lambda: bool(server.is_active_session(session))


def _progress(job: Job[T], describe: Describe[T]) -> tuple[float, str]:
    share, words = describe(list(job.items))
    if place := job.place:
        words = f"Waiting for the server: number {place} in the queue. {words}"
    return min(max(share, 0.0), 1.0), plain(words)


def _stop_button(job: Job[Any]) -> None:
    st.button("Stop", f"stop-{job.key}", on_click=job.stop, icon=":material/stop:")


def _conclude(job: Job[Any]) -> bool:
    def resume() -> None:
        job.wait()
        job.resume()

    if job.error:
        raise job.error
    if not job.done:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown("Stopped before the end.", width="content")
            st.button("Resume", f"resume-{job.key}", on_click=resume, icon=":material/play_arrow:")
    return job.done
