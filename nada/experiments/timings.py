"""Figures 6.2 to 6.5: the thesis's neighbour structures, timed beside two library trees on cart-pole samples."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from timeit import timeit
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from nada.ambiguity.neighbours import ApproximateLog, Log, StoragelessLog
from nada.environments import environment
from nada.transitions import Array

DIMENSIONS, QUERIES, PROJECTIONS = 12, 1_000, 32
RESOLUTION = 10
"""ε is the median step over this. The mean step of eq. 5.2 would put most points near each other in tan θ."""

Projection = tuple[int, ...]


class Growing:
    """One of the thesis's structures. It serves every projection, so it needs no list of them."""

    def __init__(self, kind: type[StoragelessLog], projections: Iterable[Projection]) -> None:
        self.structure = kind([1.0] * DIMENSIONS)
        self.query = self.structure.query

    def grow(self, points: Array) -> None:
        for row in points[len(self.structure.rows) :].tolist():
            self.structure.add(row)


class Forest:
    """One library tree for each projection. These trees cannot take new points, so growing rebuilds them all."""

    def __init__(self, index: Callable[[Array], Callable[[int], Any]], projections: Iterable[Projection]) -> None:
        self.index, self.projections = index, set(projections)

    def grow(self, points: Array) -> None:
        self.trees = {projection: self.index(points[:, projection]) for projection in self.projections}

    def query(self, point: int, projection: Projection) -> Any:
        return self.trees[projection](point)


def _kd_tree(points: Array) -> Callable[[int], Any]:
    tree = KDTree(points)
    return lambda point: tree.query_ball_point(points[point], 1.0, p=np.inf)


def _ball_tree(points: Array) -> Callable[[int], Any]:
    from sklearn.neighbors import BallTree  # Takes a second to import, and only these figures need it.

    tree = BallTree(points, metric="chebyshev")
    return lambda point: tree.query_radius(points[point : point + 1], 1.0)[0]


STRUCTURES: dict[str, Callable[[Iterable[Projection]], Growing | Forest]] = {
    "Log": partial(Growing, Log),
    "StoragelessLog": partial(Growing, StoragelessLog),
    "ApproximateLog": partial(Growing, ApproximateLog),
    "k-d tree": partial(Forest, _kd_tree),
    "ball tree": partial(Forest, _ball_tree),
}


def cartpole_points(count: int) -> Array:
    """The ten measurables and the next x and v, in units of ε, so that the radius is 1 on every axis."""
    data = environment("cartpole-simple").sample(count)
    step = np.median(abs(data.after - data.now), axis=0)
    return np.hstack([data.now / step, (data.after / step)[:, :2]]) * RESOLUTION


def query_by_points(counts: Sequence[int], name: str) -> list[float]:
    """Fig. 6.2: milliseconds for 1,000 queries on all twelve axes, as the points grow in number."""
    return _as_points_grow(name, counts, [tuple(range(DIMENSIONS))])[1]


def query_by_dimensions(dimensions: Sequence[int], name: str, count: int = 10_000) -> list[float]:
    """Fig. 6.3: milliseconds for 1,000 queries among 10,000 points, on the first few axes."""
    projections = [tuple(range(size)) for size in dimensions]
    structure = STRUCTURES[name](projections)
    structure.grow(cartpole_points(count))
    return [_milliseconds(_ask, structure, count, [projection]) for projection in projections]


def updates(counts: Sequence[int], name: str) -> list[float]:
    """Fig. 6.4: milliseconds to grow from each count to the next, while serving 32 random projections."""
    return _as_points_grow(name, counts, _random_projections())[0]


def random_queries(counts: Sequence[int], name: str) -> list[float]:
    """Fig. 6.5: milliseconds for 1,000 queries, each on one of those projections."""
    return _as_points_grow(name, counts, _random_projections())[1]


def _as_points_grow(name: str, counts: Sequence[int], projections: list[Projection]) -> tuple[list[float], list[float]]:
    points = cartpole_points(max(counts))
    STRUCTURES[name](projections).grow(points[:2])  # So that no import is timed.
    structure, growing, asking = STRUCTURES[name](projections), [], []
    for count in counts:
        growing.append(_milliseconds(structure.grow, points[:count]))
        asking.append(_milliseconds(_ask, structure, count, projections))
    return growing, asking


def _random_projections() -> list[Projection]:
    rng = np.random.default_rng(0)
    sizes = rng.integers(1, DIMENSIONS + 1, PROJECTIONS)
    return [tuple(sorted(rng.choice(DIMENSIONS, size, replace=False).tolist())) for size in sizes]


def _ask(structure: Growing | Forest, count: int, projections: Sequence[Projection]) -> None:
    for turn in range(QUERIES):
        structure.query(turn * count // QUERIES, projections[turn % len(projections)])


def _milliseconds(work: Callable[..., None], *arguments: Any) -> float:
    return 1_000 * timeit(partial(work, *arguments), timer=time.thread_time, number=1)
