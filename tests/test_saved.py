"""A result's JSON: its schema, its bytes and reading it back."""

import json
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nada
from nada.summary import summary

STORED = Path(__file__).parent / "stored"
SCHEMA = Path(__file__).parents[1] / "docs" / "result.schema.json"
TEXT = nada.run("labyrinth").to_json()


@pytest.mark.parametrize(("name", "estimator"), [("coffee", "auto"), ("pinball", "auto"), ("labyrinth", "thesis")])
def test_a_result_fits_the_schema_and_comes_back_whole(name, estimator, tmp_path):
    result = nada.run(name, seed=2, estimator=estimator)
    text = result.to_json(tmp_path / "result.json")
    jsonschema.validate(json.loads(text), json.loads(SCHEMA.read_text(encoding="utf-8")))
    assert list(json.loads(text))[:5] == ["format", "version", "verdict", "selected", "solutions"]
    assert nada.load(tmp_path / "result.json") == nada.load(text) == nada.load(text.encode("utf-8-sig")) == result
    assert nada.run(name, seed=2, estimator=estimator).to_json() == text


def test_the_published_schema_is_current():
    assert json.loads(SCHEMA.read_text(encoding="utf-8")) == nada.schema()


def holds(new, old):
    """Whether every old value is there unchanged. Fields may have been added."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("name", ["result-1-labyrinth.json", "result-1-log.json"])
def test_results_of_version_1_open_whole(name):
    old, result = json.loads((STORED / name).read_text(encoding="utf-8")), nada.load(STORED / name)
    assert old["version"] == 1 and holds(json.loads(result.to_json()), old | {"version": 2})
    assert result.audit is None and nada.load(result.to_json()) == result
    jsonschema.validate(json.loads(result.to_json()), nada.schema())
    assert "saved before NADA audited" in summary(result) and "39 times" not in summary(result)


def test_the_advice_of_version_1_is_kept_as_it_was_worded():
    old = json.loads((STORED / "result-1-log.json").read_text(encoding="utf-8")) | {"advice": ["Try --lags 1."]}
    assert list(map(str, nada.load(json.dumps(old)).notes)) == ["Try --lags 1."]


@pytest.mark.parametrize("name", ["result-2-refuted.json", "result-2-log.json"])
def test_results_of_version_2_open_whole(name):
    assert json.loads(nada.load(STORED / name).to_json()) == json.loads((STORED / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (TEXT.replace('"version": 2', '"version": 3'), "version 3.*Upgrade"),
        (TEXT[:500], "not JSON"),
        ("[" * 100_000, "not JSON"),
        ('{"format": "other"}', "not a NADA result"),
        (TEXT.replace('"selected": ["x"', '"selected": ["z"'), "damaged"),
        (TEXT.replace('"verdict": "sufficient"', '"verdict": 3'), "damaged.*verdict"),
    ],
    ids=range(6),
)
def test_a_bad_file_gets_a_clear_message(text, words):
    with pytest.raises(nada.NadaError, match=words):
        nada.load(text.encode())


@given(st.data())
def test_any_edit_gives_a_result_or_a_clear_error(data):
    node = whole = json.loads(TEXT)
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 4))):
            break
        node = node[key]
    node[key] = data.draw(st.none() | st.floats() | st.integers() | st.text(max_size=3) | st.sampled_from([[], {}]))
    try:
        result = nada.load(json.dumps(whole).encode())
    except nada.NadaError as error:
        assert "\n" not in str(error)
    else:
        assert summary(result).endswith(result.verdict)
