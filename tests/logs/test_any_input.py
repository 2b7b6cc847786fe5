"""Any input gives a result or a NadaError, and awkward forms of one log give its answer."""

import io
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import nada
from nada.errors import NadaError
from nada.logs import read_log
from nada.logs.examples import EXAMPLES
from nada.logs.export import csv_of, reduced_table
from nada.logs.reading import reading
from nada.parameters import Parameters
from tests.logs.test_formats import CSV, FILES
from tests.logs.test_instruments import MATLAB, labview

pytestmark = pytest.mark.filterwarnings("error")

USUAL = "x next_x obs next_obs state action actions a reward rewards done terminated truncated episode t time is_first"
NAMES = st.sampled_from([*USUAL.split(), "x[t-1]", "pos", "full", "=1+1", "é", "*", "["]) | st.text(max_size=3)
WORDS = st.sampled_from(["", "a", "True", "nan", "[1 2]", "[3, 4]", "[]", "(1,", "1,5", "2024-01-02", '"', "1e400"])
SCALARS = st.integers(0, 2) | st.floats() | st.booleans() | st.none() | WORDS | st.integers()
CELLS = st.sampled_from(
    [st.integers(0, 1), st.integers(0, 3), st.floats(), WORDS, st.lists(SCALARS, max_size=2), SCALARS]
)
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "target": st.sampled_from(["x", "episode end"]),
        "shift": st.sampled_from(["action", "reward", "x"]),
        "lags": st.integers(0, 2),
        "stride": st.integers(1, 3),
        "episode_length": st.integers(0, 3),
    },
)


@st.composite
def frames(draw):
    size = draw(st.integers(0, 12))
    names = dict.fromkeys(["x", "reward", *draw(st.lists(NAMES, max_size=5))])
    return pd.DataFrame(
        {name: pd.Series(draw(st.lists(draw(CELLS), min_size=size, max_size=size)), dtype=object) for name in names}
    )


def ends_well(source, **options):
    with suppress(NadaError):
        log = read_log(source, **options)
        data = log.transitions
        assert data.now.shape == data.after.shape == (len(data), len(data.names))
        assert ((data.previous == -1) | (data.previous == np.arange(len(data)) - 1)).all()
        assert reading(log)
        assert csv_of(reduced_table(log, data.names))
        result = nada.Study(data, log.source, Parameters()).result()
        assert nada.load(result.to_json().encode()).selected == result.selected


@given(frames(), OPTIONS)
def test_any_frame(frame, options):
    ends_well(frame, **options)
    ends_well(io.BytesIO(frame.to_csv(index=False).encode(errors="replace")), **options)


@given(
    st.dictionaries(
        NAMES,
        arrays.arrays(
            st.sampled_from(["f8", "i1", "?", "U2"]), arrays.array_shapes(min_dims=0, min_side=0, max_side=3)
        ),
    )
)
def test_any_arrays(content):
    ends_well(content)


@given(
    st.lists(
        st.dictionaries(
            NAMES, st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(NAMES, inner), max_leaves=3)
        )
    )
)
def test_any_records(records):
    ends_well(records)


SOUND = FILES | {f"matlab, {name}": write for name, write in MATLAB.items()} | {"csv": lambda: CSV, "labview": labview}


@pytest.mark.parametrize("name", SOUND)
def test_any_damage_to_a_file(name):
    content = SOUND[name]()
    content, rng = content if isinstance(content, bytes) else content.encode(), np.random.default_rng(0)
    for _ in range(10):
        at = rng.integers(len(content))
        patch = rng.choice([*b'\0\xff\n,"[0'], 1).astype(np.uint8).tobytes()
        for damaged in (content[:at], content[:at] + patch + content[at + 1 :]):
            with suppress(NadaError):
                assert len(read_log(io.BytesIO(damaged)).transitions)


PENDULUM = pd.read_csv(io.BytesIO(EXAMPLES["pendulum"].csv)).drop(columns=["degrees", "height"])


def with_gaps(values, share):
    return values.mask(np.random.default_rng(0).random(len(values)) < share)


AWKWARD = {
    "constants": PENDULUM.assign(mass=1, mode=PENDULUM.action > 0),
    "copies": PENDULUM.assign(copy=PENDULUM.angle, scaled=1000 * PENDULUM.angle + 5, cubed=PENDULUM.angle**3),
    "units": PENDULUM.assign(angle=PENDULUM.angle * 1e-6, speed=PENDULUM.speed * 1e6),
    "shuffled": PENDULUM.sample(frac=1, random_state=0).iloc[:, ::-1],
    "gaps": PENDULUM.assign(battery=with_gaps(PENDULUM.battery, 0.4), speed=with_gaps(PENDULUM.speed, 0.01), no=np.nan),
    "ids": PENDULUM.reset_index(names="Unnamed: 0").assign(logged=lambda f: pd.to_datetime(f.index, unit="s")),
    "late": PENDULUM.assign(**PENDULUM.groupby("episode")[["action", "reward"]].shift().fillna(0)),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_log_gives_the_clean_logs_answer(name):
    result = nada.select(AWKWARD[name])
    assert (sorted(result.selected), result.verdict) == (["angle", "speed"], "sufficient")


@pytest.mark.parametrize(
    ("name", "lags", "selected", "verdict"),
    [
        ("pendulum", 0, ["angle", "speed"], "sufficient"),
        ("pendulum-no-speed", 0, ["angle"], "needs-history"),
        ("pendulum-no-speed", 1, ["angle", "angle[t-1]"], "sufficient"),
        ("greenhouse", 0, ["temperature", "sky", "vent_open"], "sufficient"),
        ("stairway", 0, ["upstairs", "downstairs"], "sufficient"),
    ],
)
def test_the_examples_give_the_states_of_their_equations(name, lags, selected, verdict):
    result = nada.select(io.BytesIO(EXAMPLES[name].csv), lags=lags)
    assert (result.selected, result.verdict) == (selected, verdict)
