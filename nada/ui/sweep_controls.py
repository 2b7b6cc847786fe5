"""The controls that describe a sweep. Their values live in the link."""

from functools import partial
from typing import Any

import streamlit as st

from nada.environments import ENVIRONMENTS
from nada.errors import NadaError
from nada.experiments.plan import ESTIMATORS, VARIABLE, Plan, Setting, spaced
from nada.parameters import SPECS, Spec
from nada.presets import parameters_for
from nada.ui import links
from nada.ui.runs import MOST_VALUES

MOST_RUNS = 600
"""The largest sweep that a visitor may start. The command takes larger ones."""
_PARTS = ("from", "to", "steps", "values")
_NOTHING = "none"


def plan() -> Plan:
    """Draw every control, and only then check what they ask for, so that a refusal leaves them in place."""
    titles = {name: world.title for name, world in ENVIRONMENTS.items()}
    afresh = partial(_changed, *VARIABLE)
    name = links.choice("environment", "Environment", titles, "cartpole-simple", also=afresh, help="The task to solve.")
    estimator = links.choice(
        "estimator",
        "Estimator",
        {each: each for each in (*ESTIMATORS, "both")},
        "thesis",
        widget=st.segmented_control,
        required=True,
        width="stretch",
        also=_estimator_changed,
        help="auto is ours and thesis is the published one; both puts them side by side.",
    )
    estimators = ESTIMATORS if estimator == "both" else (estimator,)
    usable = {each: SPECS[each].label for each in VARIABLE if set(estimators) & set(SPECS[each].estimators)}
    first = _choose("x", "Vary", usable, "kappa" if "kappa" in usable else "rho", "The parameter to run across.")
    asked = {first: _values("x", first)}
    others = {_NOTHING: "Nothing else"} | {each: usable[each] for each in usable if each != first}
    second = _choose("y", "And also", others, _NOTHING, "A second parameter turns the bars into a map.")
    if second != _NOTHING:
        asked[second] = _values("y", second)
    seeds = links.slider(
        "seeds", "Seeds", (1, 2, 3, 5, 10, 20), 5, also=_changed, help="How many runs to make at each setting."
    )
    fixed = _held(name, estimators, [each for each in usable if each not in asked])
    vary = {each: _spread(each, values) for each, values in asked.items()}
    checked = Plan.of(name, vary, estimator, seeds, MOST_RUNS, **fixed)
    most = MOST_VALUES // len(ENVIRONMENTS[name].measurables)  # Explore's limit, since every run must open there.
    if any(checked.trial(cell, 0).parameters.samples > most for cell in checked.cells()):
        raise NadaError(f"The app draws at most {most:,} samples of this environment. For more, use nada sweep.")
    return checked


def _changed(*stale: str) -> None:
    """Any change waits for Run, and forgets the values that no longer apply."""
    links.write(**dict.fromkeys(("run", *stale)))


def _estimator_changed() -> None:
    _changed(*VARIABLE)
    if links.read("estimator", str, None) == "auto":
        for axis in ("x", "y"):
            spec = SPECS.get(links.read(axis, str, ""))
            if spec and "auto" not in spec.estimators:
                _forget(axis)
        _keep_apart()


def _forget(axis: str) -> None:
    _changed(axis, *(f"{axis}_{part}" for part in _PARTS))


def _keep_apart() -> None:
    if links.read("y", str, None) == links.read("x", str, "rho"):
        _forget("y")


def _choose(axis: str, label: str, options: dict[str, str], default: str, hint: str) -> str:
    def chosen() -> None:
        _changed(*(f"{axis}_{part}" for part in _PARTS))
        _keep_apart()

    return links.choice(axis, label, options, default, also=chosen, help=hint)


def _values(axis: str, name: str) -> list[Any]:
    """The chosen variants, or the two ends of a range and its number of steps."""
    spec = SPECS[name]
    if spec.kind is str:
        key, option = f"{axis}_values", links.one_of(spec.stops)
        chosen = links.read(key, lambda text: [option(part) for part in text.split(",") if part], list(spec.stops[:3]))

        links.write(**{key: ",".join(chosen)})
        bound = links.bind(
            key, chosen, lambda: links.write(**{key: ",".join(st.session_state[f"link-{key}"])}, run=None)
        )
        st.multiselect("Values", spec.stops, format_func=spec.caption, help=spec.help, **bound)
        return chosen
    fields = (
        ("from", spec.kind(spec.stops[0]), "The lowest value to try. " + spec.help),
        ("to", spec.kind(spec.stops[-1]), "The highest value to try."),
        (
            "steps",
            13 if name == "kappa" else 7,
            "How many values to try. A range of tenfold or more rises by equal ratios.",
        ),
    )
    with st.container(horizontal=True, gap="xxsmall"):
        return [_number(f"{axis}_{part}", part.title(), default, hint) for part, default, hint in fields]


def _number(key: str, label: str, default: float, hint: str) -> float:
    """Takes any number, so that the plan can say what is wrong with it."""
    wide = Spec(type(default), label, hint, -(10**9), 10**9)
    value = links.read(key, partial(wide.parse, "It"), default)
    style = "%g" if wide.kind is float else "%d"
    limits = wide.kind(wide.low), wide.kind(wide.high)
    st.number_input(label, *limits, format=style, help=hint, width=66, **links.bind(key, value, _changed))
    return value


def _spread(name: str, values: list[Any]) -> tuple[Setting, ...]:
    if SPECS[name].kind is str:
        return tuple(values)
    low, high, count = values
    return spaced(name, low, high, count, by_ratio=0 < 10 * low <= high)


def _held(name: str, estimators: tuple[str, ...], parameters: list[str]) -> dict[str, Setting]:
    """The other parameters, but for those that the two estimators preset differently."""
    presets = [parameters_for(ENVIRONMENTS[name], estimator=each).used() for each in estimators]
    held = {}
    with st.expander("Held fixed"):
        for parameter in parameters:
            default, *rest = {preset[parameter] for preset in presets if parameter in preset}
            if rest:
                st.caption(f"{SPECS[parameter].label} follows each estimator's own preset.")
            else:
                held[parameter] = links.parameter(parameter, default, also=_changed)
    return held
