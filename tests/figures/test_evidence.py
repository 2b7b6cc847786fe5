import io

import plotly.graph_objects as go

import nada
from nada.figures.evidence import agreement, prediction_grid, predictions
from nada.logs.examples import EXAMPLES
from tests import results


def test_the_graph_has_the_arrows_of_the_greenhouses_equations():
    drawn = go.Figure(predictions(nada.select(io.BytesIO(EXAMPLES["greenhouse"].csv))))
    left, right = (dict(zip(a.tickvals, a.ticktext, strict=True)) for a in (drawn.layout.yaxis, drawn.layout.yaxis2))
    arrows = {(left[t.y[0]], right[round(t.y[1])]) for t in drawn.data if t.mode == "lines+markers"}
    assert arrows == {("temperature", "reward"), ("sky", "next temperature"), ("vent_open", "next temperature")}


def test_agreement_counts_each_column_and_keeps_names_as_text():
    drawn = go.Figure(agreement(["x", "<b>"], [("x", "<b>"), ("x", "z"), ("x", "z"), ("x",)]))
    assert drawn.data[0].x == (1, 0.25, 0.5)
    assert drawn.layout.yaxis.ticktext == ("x ★", "&lt;b&gt; ★", "z")


def test_a_large_set_is_a_grid_of_the_same_shares():
    result = results.wide()
    drawn = go.Figure(prediction_grid(result))
    assert drawn.layout.yaxis.ticktext[:2] == ("reward", "next m0") and len(drawn.data[0].z) == 45
    assert list(drawn.data[0].z[0]) == [why.predicts["reward"] for why in result.evidence.values()]
