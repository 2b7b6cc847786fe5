"""NADA and the baseline under the same conditions: one log in memory, one thread, and time counted in CPU seconds."""

import time
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from nada.parameters import Parameters
from nada.result import Source
from nada.study import Study
from tests.benchmarks import baseline


class Answer(NamedTuple):
    selected: list[str]
    verdict: str
    seconds: float


def ask_nada(data):
    source = Source("log", "log", len(data), data.target.name, {})
    result, seconds = _on_one_thread(lambda: Study(data, source, Parameters()).result())
    return Answer(result.selected, result.verdict, seconds)


def ask_baseline(data):
    """The baseline has no verdict, so it is taken to vouch for every set that it names."""
    selected, seconds = _on_one_thread(lambda: baseline.select_from(data))
    return Answer(selected, "sufficient", seconds)


def _on_one_thread(work):
    with threadpool_limits(1):
        began = time.process_time()
        return work(), time.process_time() - began
