import json
import re
from pathlib import Path

import pytest

import nada
from nada.environments import ENVIRONMENTS
from nada.explain import answer
from nada.parameters import SPECS
from nada.presets import parameters_for, published
from nada.study import Study
from nada.ui import runs
from tests import results


def words(app):
    assert not app.exception
    return re.sub("<[^>]+>", "", " ".join(element.proto.body for element in app.get("html")))


def figures(app):
    return [
        data["name"] for element in app.get("bidi_component") if "figure" in (data := json.loads(element.proto.json))
    ]


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def upload(app, result):
    return app.file_uploader("saved-file").upload("result.json", result.encode(), "application/json").run()


def test_the_first_screen_has_the_answer_a_witness_and_three_views(open_app):
    app = open_app()
    assert "The state is {x, y}." in words(app)
    assert re.search(r"\(\d, \d\) and \(\d, \d\) look alike under .* tells them apart", words(app))
    assert figures(app) == ["Lattice of sets", "Sample groups", "Ambiguity per step"]
    assert {"environment", "step", *parameters_for(None).used()} <= set(app.query_params)


def test_too_few_samples_are_not_an_answer(open_app):
    assert "Undecided" in words(open_app(samples=10))


def test_another_environment_starts_from_its_own_preset_and_step(open_app):
    app = open_app(samples=2_000, step=1, seed=3)
    app.selectbox("link-environment").set_value("coffee").run()
    assert app.select_slider("link-samples").value == ENVIRONMENTS["coffee"].samples
    assert app.number_input("link-seed").value == 3
    assert answer(nada.run("coffee", seed=3)) in words(app) and "Start with" not in words(app)


def test_any_set_can_be_picked_and_linked(open_app):
    app = open_app()
    app.pills("controls-study-set").set_value(["x", "d", "m"]).run()
    assert "Your pick, {x, d, m}. Samples that look alike now always end alike" in words(app)
    assert "Your pick, {x, d, m}." in words(open_app(set="1.4.5"))


def test_looking_around_and_other_visitors_never_search_again(open_app, monkeypatch):
    open_app(seed=41)
    monkeypatch.setattr(Study, "steps", None)
    monkeypatch.setattr(Study, "of_environment", None)
    assert "Start with no measurables." in words(open_app(seed=41, step=1))


def test_listing_all_smallest_sets(open_app):
    assert "46 sets of this size" in words(press(open_app(environment="labyrinth-100"), "All smallest sets"))


def test_the_thesis_estimator_brings_its_controls_and_published_values(open_app):
    app = open_app()
    assert "link-kappa" not in [slider.key for slider in app.select_slider]
    app.selectbox("link-estimator").set_value("thesis").run()
    assert set(SPECS) <= set(app.query_params)
    press(app, "Published values")
    assert {name: app.session_state[f"link-{name}"] for name in published("labyrinth")} == published("labyrinth")


def test_choices_that_clash_are_named_and_can_be_put_right(open_app):
    app = open_app(environment="mountain-car", estimator="thesis", sampling="exact")
    assert "exact" in app.error[0].value
    app.selectbox("link-sampling").set_value("simulator").run()
    assert not app.error and len(figures(app)) == 3


def test_a_stall_is_explained(open_app):
    path = nada.run("labyrinth", estimator="thesis", algorithm="1-printed").path
    step = next(i for i, item in enumerate(path) if item.note)
    app = open_app(estimator="thesis", algorithm="1-printed", step=step + 1)
    assert path[step].note[:25] in words(app)


@pytest.mark.parametrize(
    "link", [{"environment": "![x](y)"}, {"step": 999}, {"set": "1.99"}, {"at": "nan,1"}, {"action": 7}, {"all": "x"}]
)
def test_a_mangled_link_gives_a_message_and_a_working_page(open_app, link):
    app = open_app(**link)
    assert "The state is {x, y}." in words(app) and len(figures(app)) == 3
    assert len(app.toast) == 1 and f"“{next(iter(link))}”" in app.toast[0].value and "![" not in app.toast[0].value


def test_a_run_too_large_for_a_shared_server_is_refused(open_app):
    app = open_app(environment="labyrinth-100", samples=1_000_000)
    assert "at most 50" in app.error[0].value and app.select_slider("link-samples")


def test_shared_studies_are_bounded(open_app):
    for seed in range(60):
        runs.shared_study("labyrinth", parameters_for(None, seed=seed, samples=10))
    assert len(runs.shared_study.cache) <= 50


def test_the_sliders_start_from_the_preset_of_the_chosen_sampling(open_app):
    app = open_app(environment="mountain-car", estimator="thesis")
    before = app.query_params["samples"], app.query_params["kappa"]
    sampling = next(stop for stop in SPECS["sampling"].stops if "traject" in SPECS["sampling"].caption(stop).lower())
    app.selectbox("link-sampling").set_value(sampling).run()
    preset = parameters_for(ENVIRONMENTS["mountain-car"], estimator="thesis", sampling=sampling)
    assert (app.query_params["samples"], app.query_params["kappa"]) != before
    assert all(app.select_slider(f"link-{name}").value == getattr(preset, name) for name in ("samples", "rho", "kappa"))


def test_a_saved_environment_result_is_replayed_on_its_map(open_app):
    app = upload(open_app(), nada.run("coffee", seed=5).to_json())
    assert answer(nada.run("coffee", seed=5)) in words(app) and "Sample groups" in figures(app)
    assert "The state is {x, y}." in words(press(app, "Close"))


@pytest.mark.parametrize("files", [7, "a.csv", [7], [{"name": "a.csv"}], [{"name": "a.csv", "first_sample": "0"}]])
def test_a_result_with_damaged_details_is_refused(open_app, files):
    stored = json.loads(nada.run("coffee").to_json())
    stored["source"] |= {"kind": "log", "details": {"files": files}}
    app = upload(open_app(), json.dumps(stored))
    assert "This result is damaged" in app.toast[0].value and "The state is {x, y}." in words(app)


def test_a_saved_log_result_is_replayed_from_its_json_alone(open_app):
    data = ENVIRONMENTS["labyrinth"].sample()
    columns = {"<i>x": 0, "![y](z)": 1}
    log = {
        prefix + name: table[:, j]
        for name, j in columns.items()
        for prefix, table in (("", data.now), ("next_", data.after))
    }
    app = upload(open_app(), nada.select(log | {"action": data.actions[:, 0], "reward": data.reward}).to_json())
    assert "The state is {&lt;i&gt;x, ![y](z)}." in words(app) and re.search(r"Row \d+ and row \d+", words(app))
    assert figures(app) == ["Lattice of sets", "Witness", "Ambiguity per step"]


def test_a_result_from_a_newer_version_says_so(open_app):
    app = upload(open_app(), '{"format": "nada-result", "version": 3}')
    assert "Upgrade NADA" in app.toast[0].value and "The state is {x, y}." in words(app)


def test_the_audit_and_the_reasons_stand_below_the_answer(open_app):
    said = words(open_app())
    assert "With the setWith all columnsWith the pastreward0%0%0%next x0%0%0%" in said
    assert "Redundant given x: 0% unexplainedqx" in said


def test_a_coarse_slider_is_refuted_and_named(open_app):
    app = open_app(environment="pinball", rho=0.01)
    said = words(app)
    assert "The estimator chose the empty set, but that is not the state." in said and "Set Resolution ρ to 10." in said
    assert "--rho" not in said and "No measurable is needed" not in said and "★" not in said
    assert "Missing from the set" in said and "✖ refuted" in said
    assert "The audit refutes {}, and asks for" in words(open_app(environment="pinball", rho=0.01, step=2))


@pytest.mark.parametrize("file", sorted(Path(__file__).parents[1].glob("stored/result-*.json")), ids=lambda f: f.stem)
def test_stored_results_of_every_version_are_replayed(open_app, file):
    result = nada.load(file)
    app = upload(open_app(), file.read_text("utf-8"))
    assert answer(result) in words(app) and len(figures(app)) == 3 and not app.error
    assert ("saved before NADA audited" in words(app)) == ("See the audit" not in words(app)) == (not result.audit)
    assert all(name in words(app).split("left out")[-1] for name in result.dropped)


def test_a_users_names_stay_text_in_the_audit(open_app):
    stored = results.unresolved().to_json().replace("gust", "<img src=a>").replace('"hum"', '"<u>hum"')
    markup = " ".join(element.proto.body for element in upload(open_app(), stored).get("html"))
    assert "next &lt;img src=a&gt;" in markup and "<span>&lt;u&gt;hum</span>" in markup and "<img" not in markup
