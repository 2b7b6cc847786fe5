import io
import json
from dataclasses import replace

import pandas as pd
import pytest

import nada
from nada.experiments.plan import Cell, Plan
from nada.experiments.runs import Trial, perform
from nada.experiments.sweep import Sweep, fill, opening, sweep
from nada.experiments.workers import Workers

SMALL = {"name": "labyrinth", "vary": {"samples": [10, 3_000]}, "seeds": 2}


def timeless(result):
    return {(run.cell, run.seed): replace(run.outcome, seconds=0) for run in result.runs}


@pytest.fixture(scope="module")
def small():
    return sweep(**SMALL, jobs=1)


def test_each_run_is_the_run_that_the_library_makes(small):
    assert small.finished
    for run in small.runs:
        alone = nada.run("labyrinth", samples=run.cell.values[0], seed=run.seed)
        assert list(run.outcome.selected) == alone.selected


def test_tallies_count_the_runs(small):
    few, many = small.tallies.values()
    assert few.grades["right"] < 2
    assert (many.runs, many.size, str(many), many.chosen) == (2, 2, "2 right", {"x": 2, "y": 2})
    short = 2 - few.grades["right"] - few.grades["too large"]
    assert f"on every seed at Samples = 3,000. The verdict warns in {short} of the {short} run" in small.headline()


def test_the_headline_owns_up_to_a_short_set_that_was_called_sufficient(small):
    runs = tuple(replace(run, outcome=replace(run.outcome, verdict="sufficient")) for run in small.runs)
    assert "The verdict warns in 0 of the" in replace(small, runs=runs).headline()


def test_a_refuted_run_is_graded_and_costed_on_what_the_estimator_chose():
    outcome = perform(Trial.of("pinball", rho=0.01))
    assert (outcome.selected, outcome.grade, outcome.verdict, outcome.sets_scored) == ((), "too small", "undecided", 1)
    assert "Resolution ρ" in outcome.advice and "--" not in outcome.advice


def test_csv_and_json_hold_every_run(small):
    table = pd.read_csv(io.StringIO(small.to_csv()))
    assert table[["samples", "seed"]].to_numpy().tolist() == [[10, 0], [10, 1], [3_000, 0], [3_000, 1]]
    assert table.iloc[-1][["grade", "selected", "size", "has_x", "has_s"]].tolist() == ["right", "x y", 2, 1, 0]
    assert json.loads(small.to_json()).items() >= {"format": "nada-sweep", "version": 1}.items()
    again = Sweep.from_json(small.to_json())
    assert (again.plan, again.held, set(again.runs)) == (small.plan, small.held, set(small.runs))


def test_a_sweep_grows_run_by_run_and_makes_each_distinct_run_once():
    plan, known = Plan.of("labyrinth", {"kappa": [0, 1, 2]}, "both", seeds=1), {}
    sizes = [len(so_far.runs) for so_far in fill(plan, Workers(1), known)]
    assert sizes == [3, 4, 5, 6]
    assert len(known) == 4


def test_worker_processes_give_the_same_runs(small):
    *_, result = fill(small.plan, Workers(2, background=True), {})
    assert timeless(result) == timeless(small)


def test_a_dask_cluster_gives_the_same_runs(small):
    distributed = pytest.importorskip("distributed")
    from joblib import parallel_config

    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=2, processes=False, **loopback) as cluster,
        distributed.Client(cluster) as client,
        parallel_config(backend="dask"),
    ):
        result = sweep(**SMALL)
        assert client.run(lambda dask_worker: dask_worker.state.executed_count).popitem()[1] >= 4
    assert timeless(result) == timeless(small)


def test_the_stored_sweep_is_what_the_product_computes():
    """If this fails after a change to the estimator, write the file again as docs/experiments.md says."""
    stored = opening()
    assert stored.finished
    assert stored.held == Sweep.of(stored.plan).held
    for turn, cell in enumerate(stored.plan.cells()):
        seed = stored.plan.seeds[turn % len(stored.plan.seeds)]
        fresh, kept = perform(stored.plan.trial(cell, seed)), timeless(stored)[cell, seed]
        assert (fresh.selected, fresh.grade, fresh.sets_scored) == (kept.selected, kept.grade, kept.sets_scored)
        assert fresh.verdict == kept.verdict


def test_a_larger_kappa_gives_fewer_measurables_down_to_none():
    tallies = opening().tallies
    sizes = [tally.size for tally in tallies.values()]
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[0] >= 3
    assert tallies[Cell("thesis", (6.0,))].size == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{", "not JSON"),
        ('{"format": "nada-result"}', "not a NADA sweep"),
        ('{"format": "nada-sweep", "version": 2}', "Upgrade"),
        ('{"format": "nada-sweep", "version": 1}', "sweep is damaged"),
    ],
)
def test_other_json_is_refused_in_plain_words(text, words):
    with pytest.raises(nada.NadaError, match=words):
        Sweep.from_json(text)
