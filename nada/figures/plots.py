"""The thesis's figures, redrawn."""

from nada.experiments.curves import Curves
from nada.experiments.plots import Bisection, Drawing
from nada.figures.costs import curves, search_tree
from nada.figures.lattice import lattice
from nada.figures.theme import Figure


def drawn(drawing: Drawing) -> Figure:
    data = drawing.data
    if isinstance(data, Curves):
        return curves(data)
    if isinstance(data, Bisection):
        return search_tree(data.measurables)
    return lattice(data.steps, data.measurables, data.ends)
