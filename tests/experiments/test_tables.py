from dataclasses import replace

import plotly.graph_objects as go
import pytest

from nada.errors import NadaError
from nada.experiments import timings
from nada.experiments.catalogue import ITEMS, resolve
from nada.experiments.published import TABLES
from nada.experiments.runs import perform
from nada.experiments.tables import compare, reproduce, settings, trials
from nada.experiments.workers import Workers
from nada.figures.grades import table_grid
from nada.figures.plots import drawn

HERE, KNOWN = Workers(1), {}


def rerun(number, runs):
    table = ITEMS[f"table-{number}"]
    *_, made = reproduce(table, runs, HERE, KNOWN)
    return compare(table, runs, made)


def redraw(number):
    *_, drawing = ITEMS[f"figure-{number}"].compute(HERE)
    return drawing


def test_the_catalogue_is_complete():
    def span(kind, chapter, first, last):
        return [f"{kind}-{chapter}.{n}" for n in range(first, last + 1)]

    tables = span("table", 5, 1, 5) + span("table", 6, 1, 6) + span("table", 7, 1, 10)
    assert list(ITEMS) == tables + span("figure", 4, 4, 11) + span("figure", 5, 1, 2) + span("figure", 6, 2, 5)


def test_names_resolve():
    names = ["5.1", "Figure 5.1", "4.10", "table-7.10"]
    assert list(map(resolve, names)) == ["table-5.1", "figure-5.1", "figure-4.10", "table-7.10"]
    with pytest.raises(NadaError, match=r"no table or figure '9\.9'"):
        resolve("9.9")


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.number)
def test_printed_runs_are_graded_by_the_truth_and_not_by_their_ticks(table):
    result = compare(table, 10, {})
    wrongly_ticked = {"5.1": 10, "6.2": 6, "7.8": 1}.get(table.number)
    assert (f"in {wrongly_ticked} of those" if wrongly_ticked else "true solutions agree") in result.findings()[0]
    assert len(result.findings()) == 1, "Nothing may be said of reruns that have not been made."
    assert settings(table)
    go.Figure(table_grid(result))


def test_reruns_use_the_published_parameters():
    table = ITEMS["table-7.8"]
    used = [trial.parameters for trial in trials(table, table.experiments[0], "published", 10)]
    assert [each.seed for each in used] == list(range(10))
    assert (used[0].group_count, used[0].neighbour_count, used[0].rho, used[0].kappa) == (10, 100, 3, 4.5)


def test_table_5_1_stalls_as_printed_and_says_why():
    result = rerun("5.1", 2)
    assert [str(series) for series in result.series] == ["10 wrong", "2 too small", "2 right"]
    assert "worse than reported" in result.findings()[1]
    assert "Algorithm 1 stalls" in result.reasons()[1]
    go.Figure(table_grid(result))


def test_a_rerun_that_agrees_gives_no_excuse():
    result = rerun("5.2", 2)
    assert [entry.sets[0] for series in result.series for entry in series.finished] == [("o",)] * 14
    assert result.reasons() == []


@pytest.mark.parametrize(
    ("number", "change"), [("6.2", {"group_count": 20}), ("7.1", {"sampling": "simulator"}), ("7.5", {"rho": 0.5})]
)
def test_a_change_that_is_said_to_succeed_does(number, change):
    table = ITEMS[f"table-{number}"]
    (trial,) = trials(table, table.experiments[0], "published", 1)
    assert perform(replace(trial, parameters=replace(trial.parameters, **change))).grade == "right"


def test_order_estimation_scores_fewer_sets():
    without, ordered = (rerun(number, 1).of("published")[0].finished[0].outcome for number in ("5.4", "5.5"))
    assert ordered.sets_scored < without.sets_scored / 1.5
    assert set(ordered.solutions) == set(without.solutions) == {("x", "y"), ("x", "s"), ("y", "s")}


@pytest.mark.parametrize(
    ("number", "finding"),
    [
        ("4.4", "Bottom-up search is the cheaper at 499 of the 499"),
        ("4.6", "Top-down search is the cheaper"),
        ("4.7", "4 rounds"),
        ("4.9", "Binary search is the cheaper"),
        ("4.11", "Bottom-up search is the cheaper"),
        ("5.1", "{y, s} with A = 0 and {x, F31} with A = 0"),
        ("5.2", "lead to {x, s}"),
    ],
)
def test_figures_are_redrawn(number, finding):
    drawing = redraw(number)
    assert finding in drawing.finding
    assert go.Figure(drawn(drawing)).data


def test_figure_5_2_has_both_direct_paths_and_a_reduction():
    moves = {(step.parent, step.members) for step in redraw("5.2").data.steps}
    assert moves >= {(("x",), ("x", "s")), (("s",), ("x", "s")), (("x", "s", "d"), ("x", "s"))}


@pytest.mark.parametrize("name", timings.STRUCTURES)
def test_every_timed_structure_answers_the_same_question(name):
    points, projections = timings.cartpole_points(1_500), [(0,), (2, 3), (1, 4, 11)]
    structure = timings.STRUCTURES[name](projections)
    structure.grow(points[:700])
    structure.grow(points)
    for point in range(0, 1_500, 50):
        for axes in projections:
            expected = set((abs(points[:, axes] - points[point, axes]) <= 1).all(axis=1).nonzero()[0])
            found = set(structure.query(point, axes))
            assert found <= expected if name == "ApproximateLog" else found == expected
    assert all(value > 0 for value in timings.updates([200, 400], name) + timings.query_by_points([200], name))
