"""Each parameter of a run, declared once. Sliders, flags, links and the JSON all derive from here."""

from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from nada.errors import NadaError, refuse_unknown


@dataclass(frozen=True)
class Spec:
    """What a parameter is called, what it does and which values it takes."""

    kind: type
    label: str
    help: str
    low: float = 0
    high: float = 0
    stops: tuple[Any, ...] = ()
    """A slider's positions. For text, the only values allowed."""
    estimators: tuple[str, ...] = ("auto", "thesis")
    captions: tuple[str, ...] = ()
    """For text, what to show for each of the stops."""
    finer: int = 0
    """1 if a larger value makes an estimator see more, and -1 if a smaller one does."""

    def caption(self, value: Any) -> str:
        """A value as a menu shows it."""
        return self.captions[self.stops.index(value)] if self.captions else str(value)

    def parse(self, name: str, value: Any) -> Any:
        """The value in its proper type, from a number or from the text of a flag or link."""
        if self.kind is str:
            if str(value) not in self.stops:
                raise NadaError(f"{name} must be one of {', '.join(self.stops)}, not {value!r}.")
            return str(value)
        try:
            number = self.kind(value) if isinstance(value, str) else value
            fits = isinstance(number, Real) and not isinstance(number, bool) and self.low <= float(number) <= self.high
        except (ValueError, OverflowError):
            fits = False
        if not fits or (self.kind is int and not isinstance(number, Integral) and number % 1):
            noun = "a whole number" if self.kind is int else "a number"
            raise NadaError(f"{name} must be {noun} from {self.low:,} to {self.high:,}, not {value!r}.")
        return self.kind(number)


def _declare(default: Any, label: str, help: str, *limits: Any, **options: Any) -> Any:
    return field(default=default, metadata={"spec": Spec(type(default), label, help, *limits, **options)})


THESIS = ("thesis",)


def _variant(label: str, help: str, captions: dict[str, str]) -> Any:
    """A choice that only the thesis's estimator has. The first is the default."""
    stops = tuple(captions)
    return _declare(stops[0], label, help, stops=stops, captions=tuple(captions.values()), estimators=THESIS)


@dataclass(frozen=True)
class Parameters:
    """The settings of one run. The defaults are those of `auto`, and they are the same for all data."""

    estimator: str = _declare(
        "auto", "Estimator", "auto is ours and needs no tuning; thesis is the published one.", stops=("auto", "thesis")
    )
    seed: int = _declare(0, "Seed", "Another seed draws other samples.", 0, 2**32 - 1)
    samples: int = _declare(
        20_000,
        "Samples",
        "How many random moves the simulator records.",
        10,
        1_000_000,
        stops=(100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000, 200_000),
    )
    rho: float = _declare(
        10.0,
        "Resolution ρ",
        "Larger is finer: smaller differences between outcomes count as ambiguity.",
        0.001,
        10_000,
        stops=(0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1.0, 2.0, 3.0, 5.0, 10.0, 30.0, 100.0),
        finer=1,
    )
    group_count: int = _declare(
        100,
        "GroupCount",
        "How many groups of look-alike samples are examined, at most.",
        1,
        10_000,
        stops=(3, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000),
        finer=1,
    )
    neighbour_count: int = _declare(
        32,
        "NeighbourCount",
        "How many look-alike samples make one group.",
        2,
        256,
        stops=(3, 5, 10, 16, 20, 32, 50, 100),
        finer=1,
    )
    kappa: float = _declare(
        1.0,
        "Tolerance κ",
        "Larger forgives more: the threshold lies this many deviations above a typical step.",
        -10,
        20,
        stops=(0.0, 0.3, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 4.5, 5.0, 6.0),
        finer=-1,
        estimators=THESIS,
    )
    max_failure_count: int = _declare(
        5,
        "MaxFailureCount",
        "How many fruitless attempts in a row end the search at a set.",
        1,
        100,
        stops=(1, 2, 3, 5, 10, 20, 30),
        finer=1,
        estimators=THESIS,
    )
    n_max: int = _declare(
        200_000,
        "N_max",
        "How many steps of a trajectory to wait for a group's next member.",
        10,
        2_000_000,
        stops=(1_000, 10_000, 50_000, 200_000, 1_000_000),
        finer=1,
        estimators=THESIS,
    )
    algorithm: str = _variant(
        "Algorithm",
        "Which of the thesis's searches walks through the sets of measurables.",
        {
            "9": "9: NADA, best extensions only",
            "3": "3: with order estimation",
            "2": "2: insert and remove",
            "1": "1: insert only",
            "1-printed": "1 as printed, which stalls",
            "top-down": "Top-down",
            "binary": "Binary search on size",
        },
    )
    sampling: str = _variant(
        "Sampling",
        "Whether look-alikes are made on demand, awaited in random trajectories, or all listed.",
        {"simulator": "Simulator on demand", "trajectories": "Random trajectories", "exact": "Exact: every state"},
    )
    ambiguity: str = _variant(
        "Ambiguity function Λ",
        "Whether a group scores its outcomes outside a box, its distinct outcomes, or how far apart they lie.",
        {"box": "Box (6.2)", "count": "Count (5.1)", "distance": "Distance (7.2)"},
    )
    thresholds: str = _variant(
        "Thresholds θ",
        "Whether a threshold is a typical step widened by κ, or the mean step, which ignores κ.",
        {"log": "Logarithmic (6.9)", "mean": "Mean (6.4)"},
    )
    collection: str = _variant(
        "Collection",
        "Two phases compare groups of equal size; one phase just sorts GroupCount random states into groups.",
        {"two-phase": "Two phases (§6.6)", "one-phase": "One phase (§5.4)"},
    )

    def __post_init__(self) -> None:
        for name, spec in SPECS.items():
            object.__setattr__(self, name, spec.parse(name, getattr(self, name)))

    @classmethod
    def of(cls, **values: Any) -> "Parameters":
        """Parameters from a user's keywords, refusing any unknown name."""
        refuse_unknown("parameter", values, SPECS)
        return cls(**values)

    def used(self) -> dict[str, Any]:
        """The values that the chosen estimator reads."""
        return {name: getattr(self, name) for name, spec in SPECS.items() if self.estimator in spec.estimators}


SPECS: dict[str, Spec] = {item.name: item.metadata["spec"] for item in fields(Parameters)}
