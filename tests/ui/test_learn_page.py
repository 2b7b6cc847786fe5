"""Every kind of state that a link can put the page in. Clicks are in tests/browser."""

import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from plotly.graph_objects import Figure
from streamlit.testing.v1 import AppTest

from nada.learn.sandbox import starter

PAGE = Path(__file__).resolve().parents[2] / "pages/learn.py"
TINY = starter().resized(2, 2).changed(slip=0.5)
LARGE = starter().resized(20, 20).with_formula("w = x*x*y*y*y + 0.5")


def opened(query):
    app = AppTest.from_file(PAGE, default_timeout=60)
    app.query_params.update(parse_qsl(query, keep_blank_values=True))
    app.run()
    assert not app.exception
    return app


def said(app):
    parts = (*app.markdown, *app.info, *app.success, *app.warning, *app.error, *app.toast)
    return " ".join(" ".join(part.value for part in parts).replace("\\", "").split())


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("set=&cells=0,98&action=UP", "1 abstract state"),
        ("set=m,x,y,s,d&cells=", "there is no such pair"),
        ("cells=99", "could not be read"),
        ("cells=5,5", "Not yet"),
        ("lesson=nine", "could not be read"),
        ("lesson=bisimulation&by=measurables&set=room", "though 4 blocks would do"),
        ("lesson=bisimulation&by=measurables&set=", "1 block,"),
        ("lesson=bisimulation&system=labyrinth", "1 block,"),
        ("lesson=bisimulation&system=labyrinth&round=5", "No two states here behave alike"),
        ("lesson=game&states=87,55&moves=UP,UP,UP", "won in 1 move: UP paid +10 and −1"),
        ("lesson=game&states=3", "Now click the second state"),
        ("lesson=game&states=87,87&moves=UP,UP&said=reveal", "Now click the second state"),
        ("lesson=game&system=ring&moves=" + "DIG," * 99, "Is there any way to win?"),
        ("lesson=lattice&path=0,xdm&checked=xdm&rival=1", "A dead end"),
        ("lesson=neighbourhoods&samples=1&epsilon=0.05&x=0&y=10", "no evidence"),
        ("lesson=neighbourhoods&x=nan", "could not be read"),
        ("lesson=noise&set=", "real ambiguity"),
        ("lesson=hardness&set=b,e,d,f&checked=b,d,e,f", "3 measurables are enough"),
        ("lesson=hardness&view=costs&n=40", "1,099,511,627,776 sets"),
        ("lesson=payoff&coins=5&few=d,m", "over 24,000"),
        ("lesson=sandbox&maze=cut", "damaged or cut short"),
        (f"lesson=sandbox&maze={TINY.to_link()}&tool=goal", "Click a cell for the goal"),
        (f"lesson=sandbox&maze={LARGE.to_link()}&show=w", "tinted by **w**"),
    ],
    ids=lambda text: text[:45],
)
def test_a_link_opens_with_valid_figures(query, words):
    app = opened(query)
    assert words in said(app)
    charts = app.get("bidi_component")
    assert charts
    for chart in charts:
        Figure(json.loads(json.loads(chart.proto.json)["figure"]))


def test_a_lesson_is_found_as_it_was_left():
    app = opened("lesson=noise&set=SW,SR")
    app.button("go-hardness").click().run()
    assert "could not be read" not in said(app)
    app.button("go-noise").click().run()
    assert "{wet, rain} has" in said(app)


def test_a_refused_change_leaves_the_sandbox_as_it_was():
    app = opened(f"lesson=sandbox&maze={starter().with_formula('r = sqrt(10 - x)').to_link()}")
    app.slider("width").set_value(12).run()
    assert "sqrt(10 - x) has no value at x = 11, y = 0" in said(app)
    assert app.slider("width").value == 10


def test_undo_brings_back_what_shrinking_cut_off():
    app = opened("lesson=sandbox&show=m")
    app.slider("width").set_value(2).run()
    app.button("remove").click().run()
    assert "could not be read" not in said(app)
    for _ in range(2):
        next(button for button in app.button if button.label == "Undo").click().run()
    assert app.session_state["sandbox"] == starter()


def test_no_lesson_waits_for_a_compiler():
    script = "import sys, nada.ui.learn.course, nada.learn.payoff as p; p.check(2); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_the_sandbox_shows_the_audit_of_its_answer(open_app):
    markup = " ".join(element.proto.body for element in open_app("learn", lesson="sandbox", run=1).get("html"))
    assert "With all columns" in markup and 'href="#audit"' not in markup
