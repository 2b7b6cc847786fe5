from dataclasses import replace
from urllib.parse import parse_qs

import numpy as np
import plotly.graph_objects as go
import pytest

from nada.experiments.plan import Cell, Plan
from nada.experiments.runs import Outcome
from nada.experiments.sweep import Run, Sweep, opening
from nada.experiments.truth import grade
from nada.figures import sweep as views


def run(rho, samples, seed, members):
    outcome = Outcome(grade("labyrinth", members), members, (members,), "sufficient", "", 0, "", 4, 0.1)
    return Run(Cell("auto", (rho, samples)), seed, outcome)


EMPTY = Sweep.of(Plan.of("labyrinth", {"rho": [1, 2, 3], "samples": [100, 200]}, "both", seeds=4))
PARTIAL = replace(EMPTY, runs=(run(3, 100, 0, ("x",)), run(3, 100, 1, ("x", "y")), run(1, 200, 0, ())))


@pytest.mark.parametrize("sweep", [EMPTY, PARTIAL, opening()], ids=["empty", "partial", "opening"])
def test_every_view_is_a_valid_figure(sweep):
    for name in sweep.plan.estimators:
        for figure in (views.outcomes, views.size, views.measurables, lambda *both: views.cost(*both, "seconds")):
            assert go.Figure(figure(sweep, name)).layout.xaxis.title.text


def test_a_bar_sits_in_its_cell_is_as_wide_as_its_share_and_opens_its_own_run():
    (right,) = [bar for bar in views.outcomes(PARTIAL, "auto")["data"] if bar.get("text") == ["✓"]]
    assert (round(right["base"][0]), right["y"][0], right["x"][0]) == (2, 0, pytest.approx(0.94 / 4))
    assert parse_qs(right["customdata"][0]).items() >= {"rho": ["3.0"], "samples": ["100"], "seed": ["1"]}.items()


def test_maps_show_means_and_leave_unfinished_cells_blank():
    np.testing.assert_equal(views.size(PARTIAL, "auto")["data"][0]["z"], [[np.nan, np.nan, 1.5], [0, np.nan, np.nan]])
    np.testing.assert_equal(views.measurables(PARTIAL, "auto")["data"][0]["z"][:2], [[0, np.nan, 1], [0, np.nan, 0.5]])
