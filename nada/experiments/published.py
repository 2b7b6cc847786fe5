"""What Tables 5.1 to 7.10 of Papis (2015) report, and the parameters that they state.

Each run is written as its resulting sets, with `|` between them. Where a table leaves a parameter unstated, the
environment's preset supplies it.
"""

from dataclasses import dataclass, field
from typing import Any

from nada.presets import published
from nada.transitions import Members

UNFINISHED = "not finished"


@dataclass(frozen=True)
class Experiment:
    """Some runs at one setting."""

    parameters: dict[str, Any]
    printed: list[str]
    ticks: int
    """How many of the runs the thesis marks as correct."""
    coverage: str
    preset: dict[str, Any] = field(default_factory=dict)
    """What the experiment is about, and so keeps when our preset takes the place of its parameters."""
    label: str = ""

    def sets(self, run: int) -> list[Members]:
        """The sets that one published run ended with."""
        printed = self.printed[run]
        return [] if printed == UNFINISHED else [tuple(members.split()) for members in printed.split("|")]


@dataclass(frozen=True)
class Table:
    number: str
    title: str
    environment: str
    experiments: tuple[Experiment, ...]
    time: str = ""


def _table(
    number: str, title: str, name: str, stated: dict[str, Any], printed: list[str] | str, ticks: int = 10, **more: Any
) -> Table:
    runs = [run.strip() for run in printed.split(",")] if isinstance(printed, str) else printed
    experiment = Experiment(stated, runs, ticks, more.pop("coverage", ""), more.pop("preset", {}))
    return Table(number, title, name, (experiment,), **more)


def _chapter_7(number: str, title: str, name: str, printed: list[str] | str, **more: Any) -> Table:
    return _table(number, title, name, published(name), printed, **more)


_EXACT = {"algorithm": "1-printed", "sampling": "exact", "ambiguity": "count"}
_SAMPLED = published("labyrinth")
_TWO_PHASE = {"algorithm": "3", "sampling": "simulator", "group_count": 3, "neighbour_count": 5, "rho": 3}
_SPEED_UPS = {"algorithm": "9", "sampling": "simulator", "group_count": 20, "neighbour_count": 20, "rho": 3, "kappa": 1}
_DISTANCE = {"ambiguity": "distance"}
_AWAITED = {"sampling": "trajectories", "samples": 200_000, "group_count": 5, "neighbour_count": 3, "n_max": 1_000}
_KAPPAS = (
    (6.0, "", "0%"),
    (5.0, "c | j", "5%"),
    (4.0, "c | j", "5%"),
    (3.0, "c | v c | c h", "17%"),
    (1.0, "c a j | s a j | s c a | a j k | s a k", "37%"),  # Printed for all of [0.4, 2).
    (0.2, "s c a k | s a j k", "37%"),  # Printed for all of [0, 0.4).
)

TABLES = (
    _table(
        "5.1",
        "Exact ambiguity, 100 measurables",
        "labyrinth-100",
        _EXACT,
        "F42 F93, F9 F93, F46 F88, F66 F93, F62 F66, F93 F97, y F93, F31 F46, F46 F58, F46 F67",
        preset={"algorithm": "1"},
    ),
    _table("5.2", "One measurable that numbers the cells", "labyrinth-universal", _EXACT, ["o"] * 10),
    _table(
        "5.3",
        "Ambiguity from 25 sampled states",
        "labyrinth",
        _SAMPLED | {"algorithm": "1-printed", "max_failure_count": 5},
        "x y, x y m, y s, y s, x s, y s, x s, y d m, x y, y s",
        ticks=8,
    ),
    _table(
        "5.4",
        "Inserting and removing measurables",
        "labyrinth",
        _SAMPLED | {"algorithm": "2"},
        ["x s | x y | y s"] * 10,
        coverage="49–50%",
    ),
    _table("5.5", "Order estimation", "labyrinth", _SAMPLED, ["x s | x y | y s"] * 10, coverage="20–23%"),
    _table(
        "6.1",
        "Continuous labyrinth, one phase",
        "continuous-labyrinth",
        {"sampling": "simulator", "collection": "one-phase", "group_count": 500, "thresholds": "mean", "rho": 3},
        [UNFINISHED] * 3,
        ticks=0,
    ),
    _table(
        "6.2",
        "Continuous labyrinth, two phases",
        "continuous-labyrinth",
        _TWO_PHASE | {"thresholds": "mean", "max_failure_count": 10},
        [
            "x y vx vy | x vx vy s | x vx vy m | vx vy s qy",
            "x vx vy m | x vx vy s | y vx vy s | vx vy d qy",
            "vx vy d qx | vx vy m qy | x vx vy m | x vx vy s",
            "x vx vy d | y vx vy d | vx vy d qy | x vx vy s",
            "vx vy m qx | vx vy m qy | x vx vy m | x vx vy d",
            "x vx vy s | y vx vy s | x y vx vy | vx vy d qy",
            "vx vy s qy | vx vy s qx | x vx vy qy | x vx vy m",
            "y vx vy qx | vx vy qx qy | vx vy m qy | vx vy d qy",
            "vx vy s qy | vx vy m qx | x vx vy m | x vx vy s",
            "y vx vy qx | vx vy s qy | x vx vy m | x vx vy qy",
        ],
        coverage="32–38%",
    ),
    _table(
        "6.3",
        "Cart-pole, mean thresholds",
        "cartpole-simple",
        _TWO_PHASE | {"thresholds": "mean", "max_failure_count": 10},
        "s a j, c a j, s c a, c a j | s a j, s c a, c a j, s c a, s a j, v s c a | v c a j | s c a k | s a j k, s a j",
        ticks=9,
        coverage="37–62%",
    ),
    Table(
        "6.4",
        "Cart-pole, as κ varies",
        "cartpole-simple",
        tuple(
            Experiment(
                _TWO_PHASE | {"kappa": kappa},
                [sets] * 10,
                10 * (kappa == 1),
                coverage,
                {"kappa": kappa},
                f"κ = {kappa:g}",
            )
            for kappa, sets, coverage in _KAPPAS
        ),
        time="3 hours",
    ),
    _table(
        "6.5",
        "Cart-pole, with the speed-ups",
        "cartpole-simple",
        _SPEED_UPS,
        ["s c a | c a j" + ("" if run in (3, 9) else " | c a k") for run in range(1, 11)],
        coverage="1.1%",
    ),
    _table(
        "6.6",
        "Complex cart-pole, with the speed-ups",
        "cartpole-complex",
        _SPEED_UPS,
        [
            "x c a h k | v c a h k | c a h k l",
            "x v c a j | x c a h j | v c a h j",
            "v c a k l | c a h k l | x c a h j",
            "v c a j l | c a h j l",
            "x v s c a | x s c a h | v s c a h",
            "x s c h l | x c a h l | x c h j l",
            "v c a j l",
            "x c a h k | v c a h k | c a h k l",
            "x v c a l | x c a h l",
            "x c a h k | v c a h k | c a h k l",
        ],
        coverage="2.8–4.8%",
    ),
    _chapter_7(
        "7.1",
        "Labyrinth, 500 × 500",
        "labyrinth-500",
        ["y s | x s"] + ["x s | x y"] * 9,
        coverage="2.2–3.8%",
        time="2 hours",
    ),
    _chapter_7(
        "7.2",
        "Coffee Task",
        "coffee",
        ["SW SC SR SL S9" if run in (4, 7, 8, 10) else "SW SC SR SU SL" for run in range(1, 11)],
        coverage="10–22%",
    ),
    _chapter_7(
        "7.3",
        "Continuous labyrinth",
        "continuous-labyrinth",
        ["x y vx vy"] * 10,
        coverage="11–15%",
        time="under a minute",
    ),
    _chapter_7(
        "7.4",
        "Cart-pole",
        "cartpole-simple",
        ["c a j" if run in (2, 4, 6) else "s c a" for run in range(1, 11)],
        coverage="1.0–2.8%",
        time="8 hours",
    ),
    _chapter_7(
        "7.5",
        "Complex cart-pole",
        "cartpole-complex",
        "x s h k l, x s c h l, x s a h k, x s c h l, x s h j l, x h j k l, x h j k l, x s h j l, x s c a h, x s h j l",
        coverage="1.3–7.9%",
        time="20 hours",
    ),
    _chapter_7(
        "7.6",
        "Mountain car",
        "mountain-car",
        "F16 F17, F7 F20, F16 F20, F17 F20, F8 F16, F7 F16, F15 F20, F15 F16, F14 F17, F7 F20",
        coverage="0.01%",
        time="20 minutes",
    ),
    _chapter_7(
        "7.7",
        "Stochastic mountain car",
        "mountain-car-stochastic",
        "F15 F16, F16 F17, F15 F16, F14 F15, F15 F16, F17 F20, F14 F15, F15 F16, F15 F16, F15 F16",
        coverage="0.01%",
        time="8 hours",
    ),
    _chapter_7(
        "7.8",
        "Pinball",
        "pinball",
        "x y vy F9, x y vx F10, x y vx F10, x y vx F10, x y vx F8, x vx vy F6, x y vx F8, x vx F6 F10, x vx F6 F10, "
        "x y vy F5",
        coverage="2.2–6.8%",
        time="2 hours",
    ),
    _table(
        "7.9",
        "Cart-pole, distance Λ",
        "cartpole-simple",
        _AWAITED | _DISTANCE,
        "c a j, s a j, s c a, c a j, s a j, s a j, c a j, c a j, s c a, c a j",
        preset=_DISTANCE,
        coverage="25–29%",
    ),
    _table(
        "7.10",
        "Complex cart-pole, distance Λ",
        "cartpole-complex",
        _AWAITED | _DISTANCE,
        "v s a h j, v s a h j, x s h j l, x s a h j, x v s a j, x v c j l, v c h j l, v s h j l, x c a h j, v c h j l",
        preset=_DISTANCE,
        coverage="25–33%",
    ),
)
