"""The Explore figures, checked by Plotly's own validator and against what the environments really do."""

import json
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import plotly.graph_objects as go
import pytest

from nada.ambiguity.judgement import Judgement
from nada.environments import ENVIRONMENTS
from nada.environments.labyrinth import Labyrinth
from nada.figures.ambiguity import ambiguity
from nada.figures.lattice import lattice, set_id
from nada.figures.pictures import has_picture, picture
from nada.figures.plane import ODD_NAME
from nada.figures.scene import Scene, actions
from nada.figures.theme import BLUE, INK, ORANGE, escape
from nada.figures.witness import witness_table
from nada.parameters import Parameters
from nada.search.steps import Step
from nada.source import Source
from nada.study import Study
from nada.transitions import Column
from nada.ui.chart import serialise
from tests import results

RIGHT = 2.0
HOSTILE = ("<a href=x>", "![x](y)", "%{x} $a$", "=1+1")


@cache
def study_of(name, **parameters):
    return Study.of_environment(name, **{"samples": 4_000} | parameters)


def scene_of(study, members, *view):
    judgement, groups = study.judge(members), study.groups(members)
    return Scene(study.data, judgement, groups, *view)


def valid(figure):
    plain = json.loads(serialise(figure))
    go.Figure(plain)
    return plain


def named(figure, name):
    return next(trace for trace in figure["data"] if trace.get("name", "").startswith(name))


def nodes(figure):
    return {
        key: (x, y) for t in figure["data"] for key, x, y in zip(t.get("customdata", ()), t["x"], t["y"], strict=False)
    }


def arrows_of(figure, colour):
    trace = next(t for t in figure["data"] if t.get("mode") == "lines+markers" and t["line"]["color"] == colour)
    return [
        (x0, y0, x1, y1)
        for (x0, x1, _), (y0, y1, _) in zip(*np.reshape([trace["x"], trace["y"]], (2, -1, 3)), strict=True)
    ]


@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_every_environment_has_a_valid_picture_with_its_witness(name):
    study = study_of(name)
    members = study.data.names[1:2]
    assert has_picture(study.environment)
    for scene in (scene_of(study, members), scene_of(study, (), 0.0, (0.3, 0.3))):
        figure = valid(picture(scene, study.environment))
        assert figure["layout"]["xaxis"]["title"]["text"] and figure["layout"]["annotations"]


def test_ambiguity_lies_at_the_walls_end_and_beside_the_goal():
    """Under {x}, RIGHT is blocked from seven cells of column 2, and reaches the goal from one of column 7."""
    study = study_of("labyrinth", samples=10_000)
    marks = named(valid(picture(scene_of(study, ["x"], RIGHT), study.environment)), ODD_NAME)
    assert {(round(x), round(y)) for x, y in zip(marks["x"], marks["y"], strict=True)} == {
        (2, 0),
        (2, 8),
        (2, 9),
        (7, 8),
    }


def test_a_solution_has_nothing_to_mark():
    study = study_of("labyrinth", samples=10_000)
    assert named(valid(picture(scene_of(study, ["x", "y"], RIGHT), study.environment)), ODD_NAME)["x"] == []


def test_a_click_picks_that_cells_group_with_its_real_moves():
    study = study_of("labyrinth", samples=10_000)
    figure = valid(picture(scene_of(study, ["x"], RIGHT, (2, 4)), study.environment))
    assert arrows_of(figure, BLUE) == [(2, y, pytest.approx(2.9), y) for y in (0, 8, 9)]
    assert figure["layout"]["annotations"][0]["text"] == "<b>(2, 4)</b> pays −5"
    assert figure["layout"]["annotations"][1]["text"].endswith("pays −1")


@pytest.mark.parametrize(("width", "height"), [(2, 1), (3, 17), (45, 4)])
def test_a_labyrinth_of_any_size(width, height):
    maze = Labyrinth(width=width, height=height, east_walls=frozenset(), north_walls=frozenset(), goal=(1, 0), slip=0.2)
    study = Study.of_environment(maze, samples=500)
    layout = valid(picture(scene_of(study, ["y"], RIGHT), maze))["layout"]
    assert layout["xaxis"]["range"][1] > width - 0.5 and layout["yaxis"]["range"][1] > height - 0.5


def test_the_thesis_estimator_draws_its_epsilon_box_to_scale():
    study = study_of("mountain-car", estimator="thesis")
    scene = scene_of(study, ["x", "v"], 0.0, (0, 0))
    traces = valid(picture(scene, study.environment))["data"]
    for name, widths in (("ε", scene.groups.epsilon), ("θ", scene.groups.theta)):
        box = traces[next(i for i, trace in enumerate(traces) if trace.get("text") == [f"<b>{name}</b>"]) - 1]
        assert (np.ptp(box["x"][:5]), np.ptp(box["y"][:5])) == pytest.approx((2 * widths["x"], 2 * widths["v"]))


def test_a_log_with_categories_gaps_and_hostile_names():
    data = ENVIRONMENTS["mountain-car"].sample(1_500)
    now, after = (np.c_[table[:, :2], table[:, 0] > 0, np.full(len(data), np.nan)] for table in (data.now, data.after))
    now[::7, 1] = after[::11] = np.nan
    columns = (Column(HOSTILE[0]), Column(HOSTILE[1]), Column(HOSTILE[2], ("<b>no", "yes")), Column(HOSTILE[3]))
    data = replace(data, measurables=columns, now=now, after=after)
    study = Study(data, Source("log", "log", len(data), "reward", {}), Parameters())
    result = study.result()
    figures = [picture(scene_of(study, HOSTILE[:1], None, None, axes), None) for axes in combinations(HOSTILE, 2)]
    assert all(figure["layout"]["annotations"][0]["text"].startswith("<b>row ") for figure in figures)
    assert "blanks" in figures[0]["layout"]["yaxis"]["title"]["text"]
    assert figures[1]["layout"]["yaxis"]["ticktext"] == ["&lt;b&gt;no", "yes"]
    figures += [
        lattice(result.path, result.measurables, result.solutions),
        witness_table(study.judge(HOSTILE[:1]).witness),
    ]
    for figure in [*figures, *(ambiguity(result, step) for step in range(len(result.path)))]:
        shown = valid(figure)
        for trace in shown["data"]:
            trace.pop("customdata", None)
        assert not any(raw in json.dumps(shown) for raw in ("<a ", "%{x} $", "<b>no"))


def test_escape():
    assert escape("<a href=x>\n%{y} $", 99) == "&lt;a href=x&gt; &#37;{y} &#36;"
    assert escape("abcdef", 4) == "abc…"


def test_only_a_few_actions_are_offered():
    data = ENVIRONMENTS["coffee"].sample(200)
    assert list(actions(data).values()) == ["GO", "BUY", "GIVE", "TAKE"]
    assert actions(replace(data, action_columns=(Column("u"),), actions=np.arange(200.0)[:, None])) == {}


def test_seven_measurables_give_the_whole_lattice_by_size():
    result = study_of("labyrinth", samples=10_000).result(all_solutions=True)
    figure = valid(lattice(result.path, result.measurables, result.solutions))
    spots = nodes(figure)
    assert len(spots) == len(set(spots.values())) == 2**7
    assert np.unique([y for _, y in spots.values()], return_counts=True)[1].tolist() == [1, 7, 21, 35, 35, 21, 7, 1]
    stars = next(trace for trace in figure["data"] if trace.get("marker", {}).get("symbol") == "star")
    assert stars["customdata"] == ["1.2", "1.3", "2.3"]
    assert "<b>+x</b>" in [text for trace in figure["data"] for text in trace.get("text", ())]


def test_a_hundred_measurables_give_the_visited_part():
    result = study_of("labyrinth-100").result()
    assert len(nodes(valid(lattice(result.path, result.measurables)))) == len({step.members for step in result.path})


def test_a_long_search_stays_small_and_keeps_its_current_set():
    names = [f"m{j}" for j in range(100)]
    path = [Step("trial", None, Judgement(pair, 1.0, {}, {}, (), None, 9)) for pair in combinations(names, 2)]
    spots = nodes(valid(lattice(path, names, step=3_000)))
    assert len(spots) < 500 and ".".join(str(names.index(name) + 1) for name in path[3_000].members) in spots


def test_bars_show_each_steps_ambiguity_and_this_steps_gains():
    result = study_of("labyrinth", samples=10_000).result()
    outcomes, gains = (trace for trace in valid(ambiguity(result, 1))["data"] if trace["type"] == "bar")
    reward = [y for y, row in zip(outcomes["y"], outcomes["base"], strict=True) if row == max(outcomes["base"])]
    truth = np.array([step.judgement.outcomes["reward"] for step in result.path])
    assert np.array(reward) / reward[0] == pytest.approx(truth / truth[0])
    assert dict(zip(gains["customdata"], gains["x"], strict=True)).items() <= result.path[1].judgement.gains.items()


def test_only_ambiguity_that_an_addition_resolves_is_orange():
    result = study_of("pinball").result()
    step = next(i for i, item in enumerate(result.path) if item.judgement.extensions)
    bars = next(trace for trace in valid(ambiguity(result, step))["data"] if trace["type"] == "bar")
    orange = {x for x, colour in zip(bars["x"], bars["marker"]["color"], strict=True) if colour == ORANGE}
    assert orange == {i for i, item in enumerate(result.path, 1) if not item.judgement.stable}
    assert max(result.judgement.outcomes.values()) > 0.1, "The solution must have ambiguity left to draw in grey."
    assert [x for x, edge in zip(bars["x"], bars["marker"]["line"]["color"], strict=True) if edge == INK] == [step + 1]


def test_the_magnified_boxes_hold_the_group_before_and_part_it_after():
    study = study_of("mountain-car", estimator="thesis")
    scene = scene_of(study, ("x",))
    drawn = valid(picture(scene, study.environment))["data"]
    before, after = ([trace for trace in drawn if trace.get("xaxis") == name][-1] for name in ("x3", "x4"))
    assert max(map(abs, before["x"])) <= 1 < max(map(abs, after["x"]))


def marked(figure, symbol):
    """Where the markers of this symbol are."""
    return [
        (x, y)
        for trace in figure["data"]
        if (symbols := trace.get("marker", {}).get("symbol"))
        for x, y, own in zip(trace["x"], trace["y"], np.broadcast_to(symbols, len(trace["x"])), strict=True)
        if own == symbol
    ]


def texts(figure):
    return [text for trace in figure["data"] for text in trace.get("text", ())]


def test_a_refuted_set_is_crossed_out_and_what_the_audit_asks_for_is_a_diamond():
    result = results.refuted()
    figure = valid(lattice(result.path, result.measurables, step=0))
    asked = set_id(result.path[-1].members, result.measurables)
    assert (marked(figure, "x"), marked(figure, "diamond")) == ([nodes(figure)["0"]], [nodes(figure)[asked]])
    assert f"<b>audit: {result.path[-1].move}</b>" in texts(figure) and not marked(figure, "star")
    bars = valid(ambiguity(result, 0))
    assert [[x for x, _ in marked(bars, symbol)] for symbol in ("x", "diamond-open", "star")] == [[1], [2], []]


def test_an_audit_step_that_adds_many_measurables_is_dashed_and_counts_them():
    result = results.wide()
    figure = valid(lattice(result.path, result.measurables))
    edge = next(trace for trace in figure["data"] if trace.get("line", {}).get("color") == INK)
    assert edge["line"]["dash"] not in ("solid", "dot") and "<b>audit: +44 measurables</b>" in texts(figure)
    assert len(marked(figure, "diamond")) == 1 and not marked(figure, "x")
