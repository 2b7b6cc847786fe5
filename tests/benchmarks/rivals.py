"""NADA and the baseline under the same conditions: one log in memory, one thread, and time counted in CPU seconds."""

import time
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from nada.parameters import Parameters
from nada.source import Source
from nada.study import Study
from tests.benchmarks import baseline

THRESHOLDS = ((0.3, 0.005), (0.1, 0.002), (0.03, 0.001), (0.01, 0.0005))
"""The shares of a target's error and of its variance that a column must remove for the baseline, quickest first."""


class Answer(NamedTuple):
    selected: list[str]
    verdict: str
    seconds: float


def ask_nada(data, seed=0):
    source = Source("log", "log", len(data), data.target.name, {})
    result, seconds = _on_one_thread(lambda: Study(data, source, Parameters(seed=seed)).result())
    return Answer(result.selected, result.verdict, seconds)


def ask_baseline(data, threshold=THRESHOLDS[0]):
    """The baseline has no verdict, so it is taken to vouch for every set that it names."""
    selected, seconds = _on_one_thread(lambda: baseline.select_from(data, *threshold))
    return Answer(selected, "sufficient", seconds)


def best_baseline(trials):
    """The threshold at which the baseline is right most often, and its answers. A tie goes to the quicker one.

    Each trial is a log and a function that says whether an answer is right.
    """
    best = -1, None, []
    for threshold in THRESHOLDS:
        answers = [ask_baseline(data, threshold) for data, _ in trials]
        count = sum(right(answer) for (_, right), answer in zip(trials, answers, strict=True))
        best = max(best, (count, threshold, answers), key=lambda found: found[0])
        if count == len(trials):
            break
    return best[1:]


def _on_one_thread(work):
    with threadpool_limits(1):
        began = time.process_time()
        return work(), time.process_time() - began
