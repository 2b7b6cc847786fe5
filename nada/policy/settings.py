"""What a user can set in discovery and transfer. Keywords, flags and controls are all checked here."""

from collections.abc import Callable
from inspect import signature
from typing import Any

from nada.environments.taxi import LANDMARKS, LARGEST_SIDE
from nada.errors import refuse_unknown
from nada.parameters import SPECS, Spec

LEVEL, MAPS, SIZE = 0.05, 30, 10
STEPS_PER_STATE = 250
"""The default experience: 100,000 steps on the standard Taxi."""

SETTINGS = {
    "seed": SPECS["seed"],
    "landmarks": Spec(
        int,
        "Landmarks",
        "How many places a passenger can wait at or ride to.",
        2,
        len(LANDMARKS),
        (2, 3, 4, 5, 6, 7, 8),
    ),
    "method": Spec(
        str,
        "Test",
        "bayes samples 100 models from one trace; runs compares 25 separate runs of Q-learning.",
        stops=("bayes", "runs"),
    ),
    "steps": Spec(
        int,
        "Experience",
        "How many steps the learner takes in each run.",
        100,
        5_000_000,
        (1_000, 3_000, 10_000, 20_000, 50_000, 100_000, 200_000, 400_000, 1_000_000),
    ),
    "level": Spec(
        float,
        "Significance level",
        "An action less plausible than this is ruled out, so a lower level finds more irrelevance.",
        0.001,
        0.5,
        (0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5),
    ),
    "behaviour": Spec(
        str,
        "Behaviour",
        "greedy learns the task as usual; explorer starts anywhere and acts at random.",
        stops=("greedy", "explorer"),
    ),
    "maps": Spec(int, "Maps", "How many random maps each learner is tried on.", 1, 300, (5, 10, 20, 30)),
    "size": Spec(int, "Size", "How many cells a side of each random map has.", 3, LARGEST_SIDE),
    "threads": Spec(int, "Threads", "How many maps are learned at once.", 1, 64),
    "discount": Spec(float, "Discount", "How much a reward one step later is worth.", 0, 0.999),
    "tolerance": Spec(float, "Tolerance", "An action this close to the best in value counts as optimal.", 0, 1_000),
}


def checked(**values: Any) -> dict[str, Any]:
    """Each value in its proper type, from a number or from the text of a flag."""
    return {name: SETTINGS[name].parse(name, value) for name, value in values.items()}


def known(settings: dict[str, Any], to: Callable[..., Any]) -> dict[str, Any]:
    """These keywords, refusing any that the function does not take."""
    refuse_unknown("setting", settings, signature(to).parameters)
    return settings
