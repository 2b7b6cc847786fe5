import pytest

from nada.experiments.sweep import opening


def said(app):
    return " ".join(element.value for element in app.markdown).replace("\\", "")


def charts(app):
    return len(app.get("bidi_component"))


def test_sensitivity_opens_on_the_stored_sweep_without_a_run(open_app):
    app = open_app("sensitivity")
    assert opening().headline() in said(app)
    assert charts(app) == 4
    assert "job-sweep" not in app.session_state


def test_a_changed_control_never_shows_the_stored_runs_as_its_own(open_app):
    app = open_app("sensitivity", rho=10)
    assert "No runs yet" in said(app)
    assert app.button(key="run").label == "Start 65 runs"


def test_the_controls_stay_consistent(open_app):
    app = open_app("sensitivity", y="rho", estimator="both", seeds=1)
    assert charts(app) == 8
    app.get_by_key("link-estimator").set_value("auto").run()
    assert (app.selectbox(key="link-x").value, app.selectbox(key="link-y").value) == ("rho", "none")
    assert not app.error and not app.toast


def test_variants_can_be_swept(open_app):
    app = open_app("sensitivity", x="algorithm", seeds=1)
    app.multiselect(key="link-x_values").set_value(["9", "binary"]).run()
    assert app.button(key="run").label == "Start 2 runs"


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ({"x_from": 5, "x_to": 2}, "must rise"),
        ({"x": "rho", "x_from": 0}, "rho must be a number from"),
        ({"y": "rho", "y_steps": 50}, "needs 3,250 runs"),
        ({"x": "algorithm", "x_values": ""}, "1 to 100 values"),
        ({"x": "sampling"}, "finitely many states"),
        ({"environment": "labyrinth-100", "samples": 1_000_000}, "at most 50,000 samples"),
    ],
)
def test_refusals_come_before_any_work_and_leave_the_controls(open_app, link, words):
    app = open_app("sensitivity", run=1, **link)
    assert words in app.error[0].value.replace("\\", "")
    assert "job-sweep" not in app.session_state
    assert app.select_slider(key="link-seeds")


def test_the_thesis_page_steps_through_its_items(open_app):
    app = open_app("thesis", item="figure-4.6")
    assert "Top-down is cheaper" in said(app)
    app.button(key="Next").click().run()
    assert "go left to smaller sets" in said(app)
