"""Sweeps: how the answer depends on one or two parameters."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from importlib.resources import files
from statistics import fmean
from typing import Any, Literal

import pandas as pd
from pydantic import TypeAdapter

from nada.environments import environment
from nada.experiments.plan import Cell, Plan, Setting, label
from nada.experiments.runs import Memory, Outcome, Trial, outcomes
from nada.experiments.truth import GRADES, Grade, tally
from nada.experiments.workers import Workers
from nada.saved import parse
from nada.words import many


@dataclass(frozen=True)
class Run:
    cell: Cell
    seed: int
    outcome: Outcome


@dataclass(frozen=True)
class Tally:
    """The finished runs of one setting, summed up."""

    runs: int
    grades: dict[Grade, int]
    size: float
    """The mean number of measurables selected. The two costs are means as well."""
    chosen: dict[str, int]
    """How many runs selected each measurable."""
    sets_scored: float
    seconds: float

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Tally":
        return cls(
            runs=len(outcomes),
            grades={grade: sum(outcome.grade == grade for outcome in outcomes) for grade in GRADES},
            size=fmean(len(outcome.selected) for outcome in outcomes),
            chosen=Counter(name for outcome in outcomes for name in outcome.selected),
            sets_scored=fmean(outcome.sets_scored for outcome in outcomes),
            seconds=fmean(outcome.seconds for outcome in outcomes),
        )

    @property
    def usual(self) -> Grade:
        """The commonest grade. A tie goes against `right`."""
        return max(reversed(GRADES), key=self.grades.__getitem__)

    def __str__(self) -> str:
        return tally(self.grades)


@dataclass(frozen=True, kw_only=True)
class Sweep:
    """A plan and those of its runs that have finished."""

    format: Literal["nada-sweep"] = "nada-sweep"
    version: Literal[1] = 1
    plan: Plan
    held: dict[str, dict[str, Setting]]
    """Each estimator's other parameters, so that the file still says what was run after the presets change."""
    runs: tuple[Run, ...] = ()

    @classmethod
    def of(cls, plan: Plan) -> "Sweep":
        """A sweep with no runs yet."""
        first, varied = next(plan.cells()).values, ("estimator", "seed", *plan.vary)
        used = {name: plan.trial(Cell(name, first), plan.seeds[0]).parameters.used() for name in plan.estimators}
        held = {name: {key: values[key] for key in values if key not in varied} for name, values in used.items()}
        return cls(plan=plan, held=held)

    @property
    def finished(self) -> bool:
        return len(self.runs) == len(self.plan)

    @cached_property
    def by_cell(self) -> dict[Cell, list[Run]]:
        """The runs of each cell that has any, in the plan's order."""
        cells: dict[Cell, list[Run]] = {cell: [] for cell in self.plan.cells()}
        for run in sorted(self.runs, key=lambda run: run.seed):
            cells[run.cell].append(run)
        return {cell: runs for cell, runs in cells.items() if runs}

    @cached_property
    def tallies(self) -> dict[Cell, Tally]:
        return {cell: Tally.of([run.outcome for run in runs]) for cell, runs in self.by_cell.items()}

    def answers(self, plan: Plan) -> bool:
        """Whether a plan asks for these very runs, whether or not it spells out their presets."""
        return replace(plan, fixed=self.plan.fixed) == self.plan and Sweep.of(plan).held == self.held

    def typical(self, cell: Cell) -> Run:
        """The first run of a cell that has its commonest grade."""
        return next(run for run in self.by_cell[cell] if run.outcome.grade == self.tallies[cell].usual)

    def headline(self) -> str:
        """How often each estimator was right, and where always."""
        return " ".join(filter(None, map(self._record, self.plan.estimators)))

    def to_frame(self) -> pd.DataFrame:
        """One row for each run, with a column of 0 and 1 for each measurable."""
        measurables = environment(self.plan.environment).measurables
        return pd.DataFrame(
            {
                "environment": self.plan.environment,
                "estimator": run.cell.estimator,
                **dict(zip(self.plan.vary, run.cell.values, strict=True)),
                "seed": run.seed,
                **{
                    name: value
                    for name, value in asdict(run.outcome).items()
                    if name not in ("solutions", "advice", "moves")
                },
                "selected": " ".join(run.outcome.selected),
                "size": len(run.outcome.selected),
                **{f"has_{name}": int(name in run.outcome.selected) for name in measurables},
            }
            for run in self._ordered()
        )

    def to_csv(self) -> str:
        return self.to_frame().to_csv(index=False, lineterminator="\n")

    def to_json(self) -> str:
        return TypeAdapter(Sweep).dump_json(replace(self, runs=self._ordered()), indent=1).decode()

    @staticmethod
    def from_json(text: str | bytes) -> "Sweep":
        return parse(TypeAdapter(Sweep), text, "sweep")

    def _record(self, estimator: str) -> str:
        own = {cell: each for cell, each in self.tallies.items() if cell.estimator == estimator}
        right, runs = sum(each.grades["right"] for each in own.values()), sum(each.runs for each in own.values())
        sure = [cell for cell, each in own.items() if each.grades["right"] == len(self.plan.seeds)]
        where = ""
        if self.finished and 0 < len(sure) < len(own):
            values = ", ".join(label(cell.values[0]) for cell in sure[1:])
            listed = ", ".join(filter(None, [self.plan.describe(sure[0]), values]))
            few = len(self.plan.vary) == 1 and len(sure) <= 6
            where = f", and on every seed at {listed if few else f'{len(sure)} of the {len(own)} settings'}"
        answers = {tuple(run.outcome.selected for run in self.by_cell[cell]) for cell in own}
        if self.finished and len(answers) == 1 < len(own):
            where = ", with the same answers at every setting"
        record = f"The {estimator} estimator is right in {right} of {runs} runs{where}." if runs else ""
        return record + _warnings([run.outcome for cell in own for run in self.by_cell[cell]])

    def _ordered(self) -> tuple[Run, ...]:
        return tuple(run for runs in self.by_cell.values() for run in runs)


def _warnings(outcomes: list[Outcome]) -> str:
    """How often a user would have been told that a set lacks something. One that is too large is still sufficient."""
    lacking = [outcome for outcome in outcomes if outcome.grade in ("too small", "wrong")]
    warned = sum(outcome.verdict != "sufficient" for outcome in lacking)
    return f" The verdict warns in {warned} of the {many(len(lacking), 'run')} whose set falls short." * bool(lacking)


def sweep(
    name: str,
    vary: Mapping[str, str | Iterable[Setting]],
    *,
    jobs: int = -1,
    on_run: Callable[[Sweep], object] | None = None,
    **options: Any,
) -> Sweep:
    """Run an environment at every combination of the values in `vary`, and grade each run against the truth.

    `options` are `estimator` ("auto", "thesis" or "both"), `seeds`, `max_runs` and any parameter to hold fixed.
    `on_run` is shown the sweep so far after each run.
    """
    for latest in fill(Plan.of(name, vary, **options), Workers(jobs), {}):
        if on_run:
            on_run(latest)
    return latest


def fill(plan: Plan, workers: Workers, known: Memory) -> Iterator[Sweep]:
    """Yield the sweep so far after each run."""
    cells: dict[Trial, list[Cell]] = {}
    for seed in plan.seeds:
        for cell in plan.cells():
            cells.setdefault(plan.trial(cell, seed), []).append(cell)
    latest = Sweep.of(plan)
    for trial, outcome in outcomes(cells, workers, known):
        runs = (Run(cell, trial.parameters.seed, outcome) for cell in cells[trial])
        latest = replace(latest, runs=(*latest.runs, *runs))
        yield latest


@cache
def opening() -> Sweep:
    """The stored sweep of κ on the cart-pole. docs/experiments.md gives the command that writes it."""
    return Sweep.from_json(files(__package__).joinpath("opening.json").read_bytes())
