"""Spreads work over every core, or over a cluster, through joblib."""

import logging
import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from joblib.externals.loky.process_executor import ShutdownExecutorError

from nada.errors import NadaError

Item = TypeVar("Item")
Value = TypeVar("Value")

MOST_JOBS = 256
NICENESS = 10
"""How far background workers step back, so that a class's clicks come before a sweep."""
_UNFINISHED: set[Iterator[Any]] = set()
"""Results still to be read. If the garbage collector closed them with an abandoned sweep, the workers would die."""

# If the program ends in mid-sweep, joblib logs a traceback for each task that it can no longer hand out.
logging.getLogger("concurrent.futures").addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], ShutdownExecutorError))
)
# joblib replaces a worker whose caches have grown large. No work is lost, so there is nothing to tell a user.
warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)


@dataclass(frozen=True)
class Workers:
    """Worker processes. Under `joblib.parallel_config(backend="dask")` the work goes to that cluster instead."""

    jobs: int = -1
    """How many, or -1 for one on each core. With 1, the work stays in this process."""
    background: bool = False
    """Whether they run at low priority."""

    def __post_init__(self) -> None:
        if type(self.jobs) is not int or not (self.jobs == -1 or 1 <= self.jobs <= MOST_JOBS):
            raise NadaError(
                f"jobs must be a whole number from 1 to {MOST_JOBS}, or -1 for all cores, not {self.jobs!r}."
            )

    def each(self, work: Callable[[Item], Value], items: Iterable[Item]) -> Generator[tuple[Item, Value], None, None]:
        """Yield each item with its result, as they finish. The workers rest while nobody asks for more."""
        waiting, ahead = deque(items), 2 * effective_n_jobs(self.jobs) + 1
        unread: deque[None] = deque()

        def tasks() -> Iterator[Any]:
            # joblib would race through every task, read or not, so its supply ends when the reader falls behind.
            while waiting and len(unread) < ahead:
                unread.append(None)
                yield delayed(_attempt)(work, waiting.popleft())

        while waiting:
            with _deaf_to_ctrl_c():
                finished = self._parallel()(tasks())
            _UNFINISHED.add(finished)
            try:
                for item, value in finished:
                    unread.pop()
                    if isinstance(value, Exception):
                        raise value
                    yield item, value
            except (GeneratorExit, Exception):
                # All visitors share joblib's workers, and it kills them if a task raises or its results are
                # abandoned. So errors travel as values, and the few items in hand are left to finish unseen.
                waiting.clear()
                threading.Thread(target=_drain, args=(finished,), daemon=True).start()
                raise
            _UNFINISHED.discard(finished)

    def _parallel(self) -> Parallel:
        return Parallel(
            self.jobs,
            return_as="generator_unordered",
            pre_dispatch="n_jobs",
            batch_size=1,
            initializer=_prepare,
            initargs=(self.background, os.getpid()),
        )


def _drain(finished: Iterator[Any]) -> None:
    try:
        deque(finished, 0)
    finally:
        _UNFINISHED.discard(finished)


def _attempt(work: Callable[[Item], Value], item: Item) -> tuple[Item, Value | Exception]:
    try:
        return item, work(item)
    except Exception as error:
        return item, error


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Ctrl-C reaches the whole process group. Workers started here inherit the deafness, and so print no traceback."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _prepare(background: bool, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # For workers that another thread started.
    if background and hasattr(os, "nice"):
        os.nice(NICENESS)
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()


def _leave_with(parent: int) -> None:
    """A parent that is killed cannot dismiss its workers."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)
