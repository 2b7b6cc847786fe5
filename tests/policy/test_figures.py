import numpy as np
import plotly.graph_objects as go
import pytest

from nada import policy
from nada.figures.irrelevance import every_state, leg, side_by_side
from nada.figures.transfer import comparison, curves, pruned_lattice, thumbnail
from nada.policy import Taxi


@pytest.mark.parametrize("taxi", [Taxi.standard(landmarks=2), Taxi.standard(stochastic=False)])
def test_every_cell_shows_its_own_state(taxi):
    truth = policy.exact(taxi)
    for ignored in (("destination",), ("y", "x")):
        for figure in (leg(truth, taxi, ignored, taxi.in_taxi, 1, 0), every_state(truth, taxi, ignored)):
            cells = go.Figure(figure).data[0]
            for (y, x), state in np.ndenumerate(np.array(cells.customdata)):
                if state is not None:
                    assert truth.task.values[state, :2].tolist() == [y % 6, x % 6]
                    assert (cells.z[y][x] == policy.IRRELEVANT) == truth.table[ignored][state]


def test_errors_are_counted():
    truth = policy.exact()
    estimate = np.full(400, policy.IRRELEVANT)
    estimate[np.flatnonzero(truth.table["destination",])[:3]] = policy.RELEVANT, policy.RELEVANT, policy.UNDECIDED
    names = [trace.name for trace in go.Figure(every_state(truth, Taxi(), ("destination",), estimate)).data[2:]]
    assert names == ["irrelevant (313)", "wrongly irrelevant (84)", "missed (2)", "undecided (1)"]


def test_the_other_figures_are_valid():
    found, outcome = policy.discover(), policy.transfer(maps=2, size=4)
    classes = side_by_side(found.truth, Taxi(), [12, 13, 14, 15], (12, 13))
    for figure in (classes, pruned_lattice(found), curves(outcome), curves(None), thumbnail(Taxi.random(0))):
        assert go.Figure(figure).data
    model, best_action = go.Figure(comparison(found.truth, found.task.names)).data
    assert (model.x, best_action.x) == ((400,) * 4, (400, 280, 336, 84))
