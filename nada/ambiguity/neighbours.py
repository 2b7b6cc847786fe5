"""The thesis's three structures for fixed-radius queries on any projection (§6.3).

Each keeps one sorted list per axis, so that n lists serve all 2^n sets of measurables, where a tree serves one.
Two points are neighbours if they differ by at most ε on every axis asked for. On no axes, all points are.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence


class Axis:
    """Points in the order of one coordinate."""

    def __init__(self, epsilon: float) -> None:
        self.epsilon = epsilon
        self.values: list[float] = []
        self.points: list[int] = []

    def insert(self, value: float, point: int) -> None:
        place = bisect_right(self.values, value)
        self.values.insert(place, value)
        self.points.insert(place, point)

    def near(self, value: float) -> list[int]:
        """The points within ε of a value (Algorithm 7, with the upper index exclusive)."""
        first, last = bisect_left(self.values, value - self.epsilon), bisect_right(self.values, value + self.epsilon)
        return self.points[first:last]


class StoragelessLog:
    """Sorted axes and nothing else (Algorithms 6 and 7). Exact; cheap to update, and searches at each query."""

    def __init__(self, epsilon: Iterable[float]) -> None:
        self.axes = [Axis(float(radius)) for radius in epsilon]
        self.rows: list[Sequence[float]] = []

    def add(self, row: Sequence[float]) -> None:
        """Store a point. Points are numbered from 0 in the order added."""
        self._index(row, len(self.rows))
        self.rows.append(row)

    def query(self, point: int, projection: Sequence[int]) -> set[int]:
        """The neighbours of a stored point on these axes, itself included (Algorithm 5)."""
        lists = sorted((self._neighbourhood(point, axis) for axis in projection), key=len)
        return set(lists[0]).intersection(*lists[1:]) if lists else set(range(len(self.rows)))

    def _index(self, row: Sequence[float], point: int) -> None:
        for axis, value in zip(self.axes, row, strict=True):
            axis.insert(value, point)

    def _neighbourhood(self, point: int, axis: int) -> list[int]:
        return self.axes[axis].near(self.rows[point][axis])


class Log(StoragelessLog):
    """Also stores each point's neighbours on each axis (Algorithm 4). Exact; memory grows with the square."""

    def __init__(self, epsilon: Iterable[float]) -> None:
        super().__init__(epsilon)
        self.stored: list[dict[int, list[int]]] = [{} for _ in self.axes]

    def _index(self, row: Sequence[float], point: int) -> None:
        found = [axis.near(value) for axis, value in zip(self.axes, row, strict=True)]
        for stored, others in zip(self.stored, found, strict=True):
            for other in others:
                stored[other].append(point)
        self._file(row, point, found)

    def _file(self, row: Sequence[float], point: int, found: list[list[int]]) -> None:
        super()._index(row, point)
        for stored, others in zip(self.stored, found, strict=True):
            stored[point] = [*others, point]

    def _neighbourhood(self, point: int, axis: int) -> list[int]:
        return self.stored[axis][point]


class ApproximateLog(Log):
    """Stores neighbours for core points only (Algorithm 8). It may miss a neighbour, but reports no false one.

    A point with no core near it on some axis becomes a core on every axis, as the text says and the listing does
    not. The thesis leaves open how any other point is looked up: here it shares a nearby core's neighbours.
    """

    def query(self, point: int, projection: Sequence[int]) -> set[int]:
        found = super().query(point, projection) - {point}
        for axis in projection if found else ():
            centre, radius = self.rows[point][axis], self.axes[axis].epsilon
            found = {other for other in found if centre - radius <= self.rows[other][axis] <= centre + radius}
        return found | {point}

    def _file(self, row: Sequence[float], point: int, found: list[list[int]]) -> None:
        if not all(found):
            super()._file(row, point, found)
            return
        for stored, cores in zip(self.stored, found, strict=True):
            stored[point] = stored[cores[len(cores) // 2]]
