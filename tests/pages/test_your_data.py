import io
import json
import re

import pandas as pd
import pytest

from nada.logs.examples import EXAMPLES
from tests import results
from tests.logs.cart import PLAIN, swing


def shown(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


def upload(app, content, name="log.csv"):
    return app.file_uploader[0].upload(name, content).run()


def test_it_opens_on_an_example_with_its_answer_and_reasons(open_app):
    app = open_app("your_data")
    assert "{angle, speed}" in shown(app)
    reason = "Redundant given angle</b>: at most 0.01% unexplained</dt><dd><span>degrees</span> <span>height</span>"
    assert reason in shown(app)
    assert "nada.select('pendulum.csv')" in app.code[0].value


def test_lags_turn_needs_history_into_a_state(open_app):
    app = open_app("your_data", log="pendulum-no-speed")
    assert "needs-history" in shown(app) and "Set Lags to 1 or more." in shown(app) and "--lags" not in shown(app)
    assert re.search(r'next angle</th>(<td class="".*?</td>){2}<td class="counts"[^>]*>▼', shown(app))
    assert "{angle, angle[t-1]}" in shown(app.number_input(key="link-lags").set_value(1).run())


def test_a_link_holds_the_roles(open_app):
    app = open_app("your_data", columns="3-ignored.7-keep")
    assert "{speed, degrees, battery}" in shown(app)


def test_roles_that_clash_can_be_undone(open_app):
    app = open_app("your_data", columns="3-next")
    assert "next value" in app.error[0].value
    next(button for button in app.button if button.label == "Guess again").click().run()
    assert "{angle, speed}" in shown(app)


def test_a_log_without_a_reward_asks_for_a_target(open_app):
    frame = pd.read_csv(io.BytesIO(EXAMPLES["greenhouse"].csv)).drop(columns="reward")
    app = upload(open_app("your_data", log="upload"), frame.to_csv(index=False).encode())
    assert "no reward" in app.info[0].value
    assert "{temperature, sky, vent_open}" in shown(app.selectbox(key="link-target").set_value("3").run())


def press(app, label):
    return next(button for button in app.button if label in button.label).click().run()


def test_a_change_that_clashes_is_named_and_can_be_undone_alone(open_app):
    app = open_app("your_data", columns="7-keep.3-next")
    assert "not in force" in app.error[0].value and "{angle, speed, battery}" in shown(app)
    assert "Kept on request</b></dt><dd><span>battery</span>" in shown(app)
    assert not press(app, "(not in force)").error
    assert app.query_params["columns"] in ("7-keep", ["7-keep"])


def test_a_target_that_is_the_action_leaves_the_controls_in_place(open_app):
    app = open_app("your_data", target=9, columns="7-keep")
    assert ["cannot be both" in error.value for error in app.error] == [True]
    assert "{angle, speed, battery}" in shown(app.selectbox(key="link-target").set_value("auto").run())


def test_a_score_is_taken_for_the_reward_and_any_column_can_be(open_app):
    frame = pd.read_csv(io.BytesIO(EXAMPLES["pendulum"].csv)).rename(columns={"reward": "score"})
    app = upload(open_app("your_data", log="upload"), frame.to_csv(index=False).encode())
    assert "{angle, speed}" in shown(app.selectbox(key="link-target").set_value("10").run())
    assert "roles={'score': 'reward'}" in app.code[0].value and not app.toast
    assert "<dd>the next score</dd>" in shown(app.selectbox(key="predict-as").set_value("measurable").run())
    assert "<dd>score</dd>" in shown(app.selectbox(key="predict-as").set_value("reward").run()) and not app.toast


def test_a_witness_names_the_rows_of_its_values_and_has_digits_enough(open_app):
    frame = swing().assign(x=lambda f: 1013 + f.x / 10, reward=lambda f: f.x).drop(columns="z")
    app = upload(open_app("your_data", log="upload"), frame.to_csv(index=False).encode())
    cards = shown(app.number_input(key="link-stride").set_value(2).run()).partition("nada-witnesses")[2]
    row, total, first, last = re.search(r"<th> (\d+)</th>.*?>([\d.]+)<small>sum of rows (\d+) to (\d+)", cards).groups()
    assert (int(first), int(last)) == (int(row), int(row) + 1)
    assert float(total) == pytest.approx(frame.reward[int(row) - 2 : int(row)].sum(), abs=0.01)
    assert re.search(r">101[23]\.\d", cards) and ">1013<" not in cards


def test_a_decimal_mark_and_a_filler_can_be_settled_on_the_page(open_app):
    frame = swing().assign(x=lambda f: f.x.mask(f.index % 9 == 0, -999), v=lambda f: (f.v + 3).map("{:.3f}".format))
    app = upload(
        open_app("your_data", log="upload"), frame.assign(reward=frame.z).to_csv(sep=";", decimal=",").encode()
    )
    assert "Decimal mark under Format" in app.error[0].value
    assert "failed reading" in shown(app.selectbox(key="link-decimal").set_value("comma").run())
    assert "failed reading" not in shown(press(app, "Keep the values"))
    assert "decimal=',', numbers=['x']" in app.code[0].value


def test_a_bad_file_gets_the_commands_words_and_the_next_upload_replaces_it(open_app):
    app = upload(open_app("your_data", log="upload"), b"x,reward\n")
    assert "no rows of data" in app.error[0].value
    assert "<dt>Candidates</dt><dd>x, v</dd>" in shown(upload(app, PLAIN.to_csv(index=False).encode()))


def test_gymnasium(open_app):
    app = open_app("your_data", log="gymnasium", id="FrozenLake-v1", samples=5000)
    assert "{obs}" in shown(app)
    figures = [json.loads(json.loads(e.proto.json).get("figure", "{}")) for e in app.get("bidi_component")]
    assert "episode end" in figures[-1]["layout"]["yaxis2"]["ticktext"]


def test_a_column_that_cannot_be_ruled_out_is_marked(open_app):
    app = upload(open_app("your_data", log="upload"), results.expert_log().to_csv(index=False).encode())
    assert re.search("Kept only because it cannot be ruled out</b>: the action [^<]*</dt><dd><span>gust<", shown(app))


def test_an_error_names_the_control_that_puts_it_right(open_app):
    app = upload(open_app("your_data", log="upload"), b"action,reward\n0,1\n1,0\n0,2\n")
    assert "Give a column the role measurable under Table and roles" in app.error[0].value
