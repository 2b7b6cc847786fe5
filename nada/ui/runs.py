"""The controls of a run on a built-in environment, and the studies that visitors share."""

import threading
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st
from cachetools import LRUCache, cached
from streamlit.delta_generator import DeltaGenerator

from nada.environments import ENVIRONMENTS
from nada.errors import NadaError
from nada.parameters import SPECS, Parameters
from nada.presets import parameters_for, published
from nada.study import Study
from nada.ui import links

MOST_VALUES = 5_000_000
"""Samples times measurables, in a run that a visitor starts. The command line has no such limit."""
SHARED_BYTES = 300_000_000

_TUNABLE = [name for name in SPECS if name not in ("estimator", "seed")]
_COMMON = [name for name in _TUNABLE if "auto" in SPECS[name].estimators]
_SLIDERS = [name for name in _TUNABLE if name not in _COMMON and SPECS[name].kind is not str]
_VARIANTS = [name for name in _TUNABLE if SPECS[name].kind is str and name not in ("algorithm", "sampling")]


def _weight(study: Study) -> int:
    """About what a study comes to hold: its samples, the estimator's copies and groups, and its figures."""
    return 50 * study.source.samples * len(ENVIRONMENTS[study.source.name].measurables) + 10_000_000


@cached(LRUCache(SHARED_BYTES, getsizeof=_weight), condition=threading.Condition())
def shared_study(name: str, parameters: Parameters) -> Study:
    """The one study of these settings, so that a class pays for a search and its figures once."""
    if parameters.samples > (most := _most_samples(name)):
        raise NadaError(f"The app draws at most {most:,} samples of this environment. For more, use nada run.")
    return Study.of_environment(name, **parameters.used())


def _most_samples(name: str) -> int:
    return MOST_VALUES // len(ENVIRONMENTS[name].measurables)


def _reset(**values: Any) -> None:
    """Each environment and estimator starts from its own preset."""
    links.write(**dict.fromkeys(_TUNABLE) | values)


def run_controls(row: DeltaGenerator, second_row: DeltaGenerator) -> tuple[str, dict[str, Any]]:
    """Draw the controls in two horizontal containers, and give the environment's name and the chosen values."""
    titles = {name: environment.title for name, environment in ENVIRONMENTS.items()}
    with row:
        hint = "The task whose state is to be found."
        name = links.choice("environment", "Environment", titles, "labyrinth", also=_reset, help=hint, width=235)
        chosen = {"estimator": links.parameter("estimator", "auto", also=_reset, width=105)}
        chosen["seed"] = links.parameter("seed", 0, width=130)
    preset = parameters_for(ENVIRONMENTS[name], **chosen)
    stops = tuple(stop for stop in SPECS["samples"].stops if stop <= _most_samples(name))
    specs = SPECS | {"samples": replace(SPECS["samples"], stops=stops)}

    def draw(*names: str, **style: Any) -> None:
        """Each default is the preset for what has been chosen so far."""
        nonlocal preset
        with suppress(NadaError):  # Choices that clash must leave every control on the page, to be put right.
            preset = parameters_for(ENVIRONMENTS[name], **chosen)
        for item in names:
            chosen[item] = links.parameter(item, getattr(preset, item), spec=specs[item], **style)

    if chosen["estimator"] == "thesis":
        with second_row:
            draw("algorithm", width=235)
            with st.popover("Variants", help="The other choices that the thesis compares."):
                draw("sampling", also=lambda: links.write(**dict.fromkeys(_COMMON + _SLIDERS)))
                draw(*_VARIANTS)
            draw(*_SLIDERS)
            values = published(name)
            hint = "Set every control to the value that the thesis used for this environment."
            st.button("Published values", help=hint, on_click=lambda: _reset(**values), disabled=not values)
            st.button("Our preset", help="Return to values that work here.", on_click=_reset)
    with row:
        draw(*_COMMON)
    return name, chosen
