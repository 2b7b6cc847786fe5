"""A table of the thesis beside the same experiment run again, with both graded by the true solutions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, mode
from typing import Literal, TypeAlias

from nada.environments import environment
from nada.experiments.plan import VARIABLE
from nada.experiments.published import UNFINISHED, Experiment, Table
from nada.experiments.reasons import ALWAYS, IF_WORSE
from nada.experiments.runs import Memory, Outcome, Trial, outcomes
from nada.experiments.truth import Grade, grade, tally
from nada.experiments.workers import Workers
from nada.explain import braces
from nada.parameters import SPECS, Spec
from nada.transitions import Members

Origin: TypeAlias = Literal["thesis", "published", "trajectories", "preset"]
ORIGINS: dict[Origin, str] = {
    "thesis": "Printed in the thesis",
    "published": "Rerun on its parameters",
    "trajectories": "Rerun on ours, no simulator",
    "preset": "Rerun on our preset",
}
NOTABLE = 0.25
"""Shares of ten runs that lie closer than this may well differ by chance."""
RUNS = Spec(int, "Runs", "How many seeds each experiment is run with. The thesis uses ten.", 1, 10)


@dataclass(frozen=True)
class Entry:
    """One run, printed or recomputed. It is graded by its first set; a run that never finished has none."""

    sets: Sequence[Members]
    grade: Grade | None
    trial: Trial | None = None
    outcome: Outcome | None = None

    def __str__(self) -> str:
        if not self.sets:
            return UNFINISHED
        return braces(self.sets[0]) if self.sets[0] else "the empty set"


@dataclass(frozen=True)
class Series:
    """The runs of one experiment from one origin. A run that is still to come is None."""

    experiment: Experiment
    origin: Origin
    entries: tuple[Entry | None, ...]

    @property
    def finished(self) -> list[Entry]:
        return [entry for entry in self.entries if entry]

    @property
    def grades(self) -> Counter[Grade]:
        return Counter(entry.grade for entry in self.finished if entry.grade)

    @property
    def gap(self) -> float:
        """The share of runs that are right, less the share that the thesis marks correct."""
        return self.grades["right"] / len(self.entries) - self.experiment.ticks / len(self.experiment.printed)

    @property
    def usual_size(self) -> int:
        return mode(len(entry.sets[0]) for entry in self.finished)

    def __str__(self) -> str:
        return tally(self.grades) or (UNFINISHED if self.finished else "waiting")


@dataclass(frozen=True)
class Reproduction:
    table: Table
    series: tuple[Series, ...]

    @property
    def progress(self) -> tuple[int, int]:
        """How many reruns have finished, and how many there are."""
        reruns = [series for series in self.series if series.origin != "thesis"]
        return sum(len(series.finished) for series in reruns), sum(len(series.entries) for series in reruns)

    def of(self, origin: Origin) -> list[Series]:
        return [series for series in self.series if series.origin == origin]

    def findings(self) -> list[str]:
        """Where the printed ticks, the truth and the reruns agree and differ, in plain sentences."""
        done, total = self.progress
        if done < total:
            return [self._ticks()]
        return [self._ticks(), *map(self._differences, origins(self.table)[1:])]

    def reasons(self) -> list[str]:
        """Why we differ. The cause of a failed rerun is given only if it did fail, with a run's own advice."""
        done, total = self.progress
        number, rerun = self.table.number, self.of("published")[0]
        reasons = [ALWAYS.get(number, "")]
        if done == total and len(self.table.experiments) == 1 and rerun.gap <= -NOTABLE:
            said = [entry.outcome.advice for entry in rerun.finished if entry.outcome and entry.outcome.advice]
            reasons += [f"A rerun itself says: “{mode(said)}”" if said else "", IF_WORSE.get(number, "")]
        return list(filter(None, reasons))

    def summary(self) -> list[dict[str, str]]:
        """One row for each series: its grades, the distinct sets that it names, and its cost."""
        return [
            ({"Setting": series.experiment.label} if series.experiment.label else {})
            | {"Source": ORIGINS[series.origin], "Runs": str(series), "Distinct sets": self._distinct(series)}
            | self._cost(series)
            for series in self.series
        ]

    def _ticks(self) -> str:
        printed = self.of("thesis")
        ticks, runs = sum(series.experiment.ticks for series in printed), sum(len(s.entries) for s in printed)
        right = sum(
            all(grade(self.table.environment, members) == "right" for members in entry.sets)
            for series in printed
            for entry in series.finished
            if entry.sets
        )
        claim = f"The thesis marks {ticks or 'none'} of its {runs} runs correct"
        if right == ticks:
            return f"{claim}, and the true solutions agree."
        return f"{claim}, but in {ticks - right} of those it lists a set that is no solution."

    def _differences(self, origin: Origin) -> str:
        lead, pairs = f"{ORIGINS[origin]},", list(zip(self.of("thesis"), self.of(origin), strict=True))
        if len(pairs) == 1:
            rerun, gap = pairs[0][1], pairs[0][1].gap
            verdict = "much as reported" if abs(gap) < NOTABLE else f"{'better' if gap > 0 else 'worse'} than reported"
            return f"{lead} it gives {rerun}: {verdict}."
        ours, theirs = (", ".join(str(pair[side].usual_size) for pair in pairs) for side in (1, 0))
        return f"{lead} the usual sizes are {ours}" + (", as printed." if ours == theirs else f", and not {theirs}.")

    def _distinct(self, series: Series) -> str:
        distinct = {frozenset(members) for entry in series.finished for members in entry.sets}
        return tally(Counter(grade(self.table.environment, members) for members in distinct))

    def _cost(self, series: Series) -> dict[str, str]:
        made = [entry.outcome for entry in series.finished if entry.outcome]
        if not made:
            printed = series.origin == "thesis"
            return {"Coverage": series.experiment.coverage * printed, "Time per run": self.table.time * printed}
        scored = fmean(outcome.sets_scored for outcome in made)
        share = 100 * scored / 2 ** len(environment(self.table.environment).measurables)
        return {
            "Coverage": f"{f'{share:.2g}' if share >= 0.01 else '< 0.01'}% ({scored:,.1f} sets)",
            "Time per run": f"{fmean(outcome.seconds for outcome in made):.2f} s",
        }


def origins(table: Table) -> list[Origin]:
    """Chapter 7 does without the simulator, which our presets use, so its tables get our preset for that as well."""
    awaited = table.experiments[0].parameters.get("sampling") == "trajectories"
    return [origin for origin in ORIGINS if awaited or origin != "trajectories"]


def trials(table: Table, experiment: Experiment, origin: Origin, runs: int) -> list[Trial]:
    """The reruns of one experiment: as many as were printed, at most, from seed 0 up."""
    chosen = {"estimator": "thesis"} | (experiment.parameters if origin == "published" else experiment.preset)
    if origin == "trajectories":
        chosen["sampling"] = "trajectories"
    return [Trial.of(table.environment, **chosen, seed=seed) for seed in range(min(runs, len(experiment.printed)))]


def settings(table: Table) -> list[dict[str, str]]:
    """One row for each parameter of the reruns."""

    def values(name: str, origin: Origin) -> str:
        used = (getattr(trials(table, each, origin, 1)[0].parameters, name) for each in table.experiments)
        return ", ".join(dict.fromkeys(map(SPECS[name].caption, used)))

    return [
        {"Parameter": SPECS[name].label} | {ORIGINS[origin]: values(name, origin) for origin in origins(table)[1:]}
        for name in VARIABLE
    ]


def compare(table: Table, runs: int, known: Memory) -> Reproduction:
    """The printed runs, beside those of the reruns that are known."""

    def printed(experiment: Experiment, run: int) -> Entry:
        sets = experiment.sets(run)
        return Entry(sets, grade(table.environment, sets[0]) if sets else None)

    def rerun(trial: Trial) -> Entry | None:
        outcome = known.get(trial)
        return Entry(outcome.solutions, outcome.grade, trial, outcome) if outcome else None

    def entries(experiment: Experiment, origin: Origin) -> tuple[Entry | None, ...]:
        if origin == "thesis":
            return tuple(printed(experiment, run) for run in range(len(experiment.printed)))
        return tuple(map(rerun, trials(table, experiment, origin, runs)))

    return Reproduction(
        table,
        tuple(Series(each, origin, entries(each, origin)) for each in table.experiments for origin in origins(table)),
    )


def reproduce(table: Table, runs: int, workers: Workers, known: Memory) -> Iterator[Memory]:
    """Rerun a table, yielding its outcomes so far for `compare`. Tables of one environment share their preset's."""
    runs = RUNS.parse("runs", runs)
    wanted = [
        trial
        for each in table.experiments
        for origin in origins(table)[1:]
        for trial in trials(table, each, origin, runs)
    ]
    made: Memory = {}
    for trial, outcome in outcomes(wanted, workers, known):
        made = made | {trial: outcome}
        yield made
