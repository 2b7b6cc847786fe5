import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from streamlit.testing.v1 import AppTest


def page():
    import streamlit as st

    from nada.ui import links

    with links.visit("page"):
        shape = links.choice("shape", "Shape", {"box": "A box", "ball": "A ball"}, "box")
        values = (
            shape,
            links.slider("size", "Size", (1, 2, 5), 2),
            links.toggle("on", "On"),
            links.parameter("rho", 10.0),
        )
        st.text(repr((*values, links.parameter("seed", 0))))


def opened(**link):
    app = AppTest.from_function(page, default_timeout=60)
    app.query_params.update(link)
    app.run()
    assert not app.exception
    return app


def address(app):
    return {name: value if isinstance(value, str) else value[0] for name, value in app.query_params.items()}


def test_defaults_are_spelt_out_by_id():
    assert address(opened()) == {"shape": "box", "size": "2", "on": "0", "rho": "10.0", "seed": "0"}


def test_changed_controls_reopen_from_their_link():
    app = opened()
    app.selectbox("link-shape").set_value("ball").run()
    app.select_slider("link-size").set_value(5).run()
    app.toggle("link-on").set_value(True).run()
    assert opened(**address(app)).text[0].value == app.text[0].value == "('ball', 5, True, 10.0, 0)"


def test_a_value_between_a_sliders_stops_is_kept():
    app = opened(rho="7.25", size="3")
    assert app.text[0].value == "('box', 3, False, 7.25, 0)" and not app.toast


def test_a_late_address_does_not_undo_a_change(monkeypatch):
    monkeypatch.setattr("nada.ui.links._LAG", 600)
    app = opened()
    before = address(app)
    app.selectbox("link-shape").set_value("ball").run()
    app.query_params.update(before)
    app.select_slider("link-size").set_value(5).run()
    assert app.text[0].value.startswith("('ball', 5")


@pytest.mark.parametrize(("name", "value"), [("shape", "A box"), ("size", "9"), ("rho", "nan"), ("seed", "1.5")])
def test_a_mangled_value_is_named_and_replaced(name, value):
    app = opened(**{name: value})
    assert name in app.toast[0].value and "default" in app.toast[0].value
    assert address(app) == address(opened())


@settings(max_examples=25)
@given(some.dictionaries(some.sampled_from(["shape", "size", "on", "rho", "seed", "other"]), some.text(max_size=12)))
def test_any_link_gives_a_working_page(link):
    assert opened(**link).text[0].value.startswith("('b")
