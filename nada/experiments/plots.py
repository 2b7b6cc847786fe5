"""The figures of Papis (2015) that have something to compute, each with what the thesis concludes from it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, product
from typing import TypeAlias

from nada.ambiguity.judgement import Judgement
from nada.experiments import timings
from nada.experiments.curves import REPAIRED, Curves, cost_ratio
from nada.experiments.published import TABLES
from nada.experiments.runs import Trial
from nada.experiments.tables import trials
from nada.experiments.workers import Workers
from nada.explain import braces
from nada.search.steps import Kind, Step
from nada.theory.costs import Prior, Strategy, bisection, possible_sizes
from nada.transitions import Members


@dataclass(frozen=True)
class Bisection:
    measurables: int
    tried: dict[int, list[int]]
    """The sizes that binary search tries, for each true size."""


@dataclass(frozen=True)
class Paths:
    measurables: Members
    steps: list[Step]
    ends: list[Members]


@dataclass(frozen=True)
class Drawing:
    """What a figure shows, and a sentence read off its numbers."""

    data: Curves | Bisection | Paths
    finding: str
    share_done: float = 1.0


Compute: TypeAlias = Callable[[Workers], Iterator[Drawing]]


@dataclass(frozen=True)
class Plot:
    number: str
    title: str
    claim: str
    compute: Compute
    """Yields the drawing so far."""
    why: str = ""


def _ratio(first: Strategy, second: Strategy, prior: Prior, most: int = 500) -> Compute:
    def compute(_: Workers) -> Iterator[Drawing]:
        curves = cost_ratio(first, second, prior, most)
        values = dict(zip(curves.x, curves.lines[REPAIRED], strict=True))
        wins = sum(value > 1 + 1e-9 for value in values.values())
        winner, count = (
            (second, wins) if 2 * wins > len(values) else (first, sum(v < 1 - 1e-9 for v in values.values()))
        )
        yield Drawing(
            curves,
            f"{winner.capitalize()} search is the cheaper at {count} of the {len(values)} values of n. "
            f"The ratio is {values[10]:.3g} at n = 10 and {values[most]:.3g} at n = {most}.",
        )

    return compute


def _tree(_: Workers, n: int = 15) -> Iterator[Drawing]:
    sizes = possible_sizes(n)
    tried = {size: list(filter(None, row)) for size, row in zip(sizes.tolist(), bisection(sizes).tolist(), strict=True)}
    rounds = max(map(len, tried.values()))
    yield Drawing(Bisection(n, tried), f"Among {n} measurables it settles the size in {rounds} rounds.")


def _example_paths(_: Workers) -> Iterator[Drawing]:
    """Eqs 5.4 and 5.5, with four measurables of the labyrinth for the thesis's x₁ to x₄."""
    study = Trial.of("labyrinth-100", estimator="thesis", sampling="exact", ambiguity="count").study()
    steps, ends = [Step("start", None, study.judge(()))], []
    for number, path in enumerate(["s, s F31, y s F31, y s", "y, x y, x y s, x y s F31, x s F31, x F31"]):
        sets = [(), *(tuple(members.split()) for members in path.split(","))]
        for before, after in pairwise(sets):
            kind: Kind = "extension" if len(after) > len(before) else "reduction"
            steps.append(Step(kind, before, study.judge(after), number))
        ends.append(steps[-1].judgement)
    finding = " and ".join(f"{braces(end.members)} with A = {end.ambiguity:g}" for end in ends)
    yield Drawing(
        Paths(("x", "y", "s", "F31"), steps, [end.members for end in ends]),
        f"With the labyrinth's x, y, s = x + y and F31 = y + y² as the four measurables, the paths end at {finding}.",
    )


def _paths_to_a_solution(_: Workers, goal: Members = ("x", "s")) -> Iterator[Drawing]:
    """The search judges a set once, so the other moves into it are read off the judgements on either side."""
    table = next(table for table in TABLES if table.number == "5.4")
    result = trials(table, table.experiments[0], "published", 1)[0].study().result()
    judged = {step.members: step.judgement for step in result.path if len(step.members) <= len(goal) + 1}
    moves = [move for before, after in product(judged.values(), repeat=2) if (move := _move(before, after))]
    leading = {goal}
    while sources := {move.parent or () for move in moves if move.members in leading} - leading:
        leading |= sources
    steps = sorted((move for move in moves if move.members in leading), key=lambda move: (move.path, len(move.members)))
    yield Drawing(
        Paths(tuple(result.measurables), [result.path[0], *steps], [goal]),
        f"In our first run, {len(steps)} moves among {len(leading)} sets of up to three lead to {braces(goal)}.",
    )


def _move(before: Judgement, after: Judgement) -> Step | None:
    """The step of Algorithm 2 from one set to another, if their judgements allow one."""
    if any({*before.members, extension.name} == set(after.members) for extension in before.extensions):
        return Step("extension", before.members, after)
    if (
        before.stable
        and after.stable
        and any(set(before.members) - {name} == set(after.members) for name in before.members)
    ):
        return Step("reduction", before.members, after, path=1)
    return None


def _timed(measure: Callable[..., list[float]], x_title: str, y_title: str, x: Sequence[int]) -> Compute:
    def compute(workers: Workers) -> Iterator[Drawing]:
        frame, times = Curves(x_title, y_title, tuple(x), {}, log=True), {}
        for name, values in workers.each(partial(measure, x), timings.STRUCTURES):
            times[name] = values
            lines = {each: times[each] for each in timings.STRUCTURES if each in times}
            ranked = ", ".join(f"{each} {lines[each][-1]:.0f} ms" for each in sorted(lines, key=lambda n: lines[n][-1]))
            finding = f"At {x[-1]:,} {x_title.lower()}, fastest first: {ranked}."
            yield Drawing(replace(frame, lines={**lines}), finding, len(times) / len(timings.STRUCTURES))

    return compute


_ROUNDED = (
    "Eqs 4.23 to 4.27 give whole sizes and depths only if n is a power of two, so we play the bisection out for every "
    "true size. The printed line rounds both down."
)
_LANGUAGES = (
    "The thesis's code is C#. Here its three structures are Python and the two trees are compiled library "
    "code, with a ball tree as the metric tree, so compare how the lines grow and not their heights."
)
_QUERY_TIME = "Milliseconds for 1,000 queries"

PLOTS = (
    Plot(
        "4.4",
        "Top-down against bottom-up",
        "Bottom-up is cheaper on average, by a factor that tends to e.",
        _ratio("top-down", "bottom-up", "any"),
    ),
    Plot(
        "4.5",
        "Top-down against bottom-up, small solutions",
        "Bottom-up is cheaper if a solution has at most n/2 measurables.",
        _ratio("top-down", "bottom-up", "small"),
        "The conclusion holds, but not the equations: 4.21 and 4.22 sum up to n, which makes the cost of bottom-up "
        "negative and leaves no printed line to draw. We stop both sums at n/2.",
    ),
    Plot(
        "4.6",
        "Top-down against bottom-up, large solutions",
        "Top-down is cheaper if a solution has at least n/2 measurables.",
        _ratio("top-down", "bottom-up", "large"),
        "The conclusion holds, by a smaller margin. Eq. 4.19 counts the sets of size i a total of i times, but "
        "bottom-up reaches them in n − i + 1 cases.",
    ),
    Plot(
        "4.7",
        "The binary search tree",
        "If some set of a size has A = 0, go left to smaller sets; otherwise go right.",
        _tree,
        "As printed this can miss the smallest set, because a correct set need not have a correct superset one larger. "
        "It is sound when a solution fixes the whole state.",
    ),
    Plot(
        "4.8",
        "Bottom-up against binary search",
        "Binary search is cheaper when there are many measurables.",
        _ratio("bottom-up", "binary", "any"),
        _ROUNDED,
    ),
    Plot(
        "4.9",
        "Bottom-up against binary search, up to 60",
        "The two are comparable up to 20 measurables, and binary search mostly wins.",
        _ratio("bottom-up", "binary", "any", 60),
        _ROUNDED,
    ),
    Plot(
        "4.10",
        "Bottom-up against binary search, large solutions",
        "Binary search is cheaper if a solution has at least n/2 measurables.",
        _ratio("bottom-up", "binary", "large"),
        _ROUNDED,
    ),
    Plot(
        "4.11",
        "Bottom-up against binary search, small solutions",
        "Binary search is cheaper if a solution has at most n/2 measurables.",
        _ratio("bottom-up", "binary", "small"),
        "We find the opposite, narrowly. Below n/2 each size costs more than all smaller ones together, and a "
        "bisection overshoots the true size where bottom-up stops at it. Eq. 4.21 is negative as printed, so there is "
        "no printed line.",
    ),
    Plot(
        "5.1",
        "Two abstraction paths",
        "An extension goes up the lattice of sets and a reduction goes down; eqs 5.4 and 5.5 give two examples.",
        _example_paths,
    ),
    Plot(
        "5.2",
        "Every way to {x, s} in one run",
        "In the first run of Table 5.4, several paths lead to the solution {x, s}.",
        _paths_to_a_solution,
        "Which paths appear depends on the 25 states drawn at each step, and our draws are not the thesis's.",
    ),
    Plot(
        "6.2",
        "Query time against points",
        "In 12 dimensions, only ApproximateLog keeps up with the two trees.",
        _timed(timings.query_by_points, "Points", _QUERY_TIME, range(1_000, 10_001, 1_000)),
        _LANGUAGES,
    ),
    Plot(
        "6.3",
        "Query time against dimensions",
        "Among 10,000 points, the two trees and ApproximateLog are the fastest.",
        _timed(timings.query_by_dimensions, "Dimensions", _QUERY_TIME, range(1, timings.DIMENSIONS + 1)),
        _LANGUAGES,
    ),
    Plot(
        "6.4",
        "Update time",
        "StoragelessLog, ApproximateLog and the metric tree update fastest, and Log slows badly as points build up.",
        _timed(timings.updates, "Points", "Milliseconds for 1,000 updates", range(1_000, 5_001, 1_000)),
        f"{_LANGUAGES} Library trees cannot take one more point, so each of 32 projections has its tree rebuilt once "
        "per 1,000 points, which flatters them.",
    ),
    Plot(
        "6.5",
        "Query time on random projections",
        "ApproximateLog is the fastest.",
        _timed(timings.random_queries, "Points", _QUERY_TIME, range(1_000, 5_001, 1_000)),
        _LANGUAGES,
    ),
)
