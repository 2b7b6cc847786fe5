import os
import time
from functools import partial

import pytest

from nada.errors import NadaError
from nada.experiments.workers import NICENESS, Workers

BACKGROUND = Workers(2, background=True)


def settled_count(folder):
    """How many files a folder holds once no more arrive."""
    count = -1
    while count != (count := len(list(folder.iterdir()))):
        time.sleep(0.3)
    return count


@pytest.mark.parametrize("workers", [Workers(1), BACKGROUND])
def test_every_item_is_done_once(workers):
    assert sorted(workers.each(partial(pow, 2), range(40))) == [(n, 2**n) for n in range(40)]


@pytest.mark.skipif(not hasattr(os, "nice"), reason="needs process priorities")
def test_background_workers_step_back():
    assert {value for _, value in BACKGROUND.each(os.nice, [0] * 4)} == {min(os.nice(0) + NICENESS, 19)}


def test_workers_rest_while_nobody_reads_and_then_carry_on(tmp_path):
    results = BACKGROUND.each(os.mkdir, [tmp_path / str(n) for n in range(50)])
    next(results)
    assert settled_count(tmp_path) <= 6
    assert len(list(results)) == 49


def test_one_visitor_stopping_or_failing_leaves_the_others_alone():
    staying, leaving = BACKGROUND.each(time.sleep, [0.05] * 12), BACKGROUND.each(time.sleep, [0.05] * 100)
    next(staying), next(leaving)
    leaving.close()
    with pytest.raises(ValueError, match="invalid literal"):
        list(BACKGROUND.each(int, ["1", "one", "2"]))
    assert len(list(staying)) == 11


@pytest.mark.parametrize("jobs", [0, -2, 10_000, 1.5, "2", True])
def test_bad_job_counts_are_refused(jobs):
    with pytest.raises(NadaError, match="jobs must be"):
        Workers(jobs)
