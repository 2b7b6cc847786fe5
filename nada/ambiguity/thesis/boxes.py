"""The range query behind eq. 5.3."""

import numpy as np

from nada.transitions import Array


class Boxes:
    """Finds the rows of a table inside a box, on any projection, by scanning the thinnest slab that holds the box."""

    def __init__(self, table: Array) -> None:
        self._columns = np.ascontiguousarray(table.T)
        self._sorted: dict[int, tuple[Array, Array]] = {}

    def inside(self, centres: Array, columns: Array, epsilon: Array) -> list[Array]:
        """For each centre, the rows within ε of it on its row of `columns`. A gap is inside no box."""
        if not columns.size:
            return [np.arange(self._columns.shape[1])] * len(centres)
        values = np.take_along_axis(centres, columns, axis=1)
        low, high = values - epsilon[columns], values + epsilon[columns]
        first, last = np.zeros((2, *columns.shape), int)
        for j in np.unique(columns):
            here, ordered = columns == j, self._order(j)[1]
            first[here], last[here] = ordered.searchsorted(low[here]), ordered.searchsorted(high[here], "right")
        last = np.where(np.isnan(values), first, last)
        found = []
        for box, (thinnest, *others) in enumerate(np.argsort(last - first, axis=1, kind="stable").tolist()):
            rows = self._order(columns[box, thinnest])[0][first[box, thinnest] : last[box, thinnest]]
            for k in others:
                values = self._columns[columns[box, k]][rows]
                rows = rows[(values >= low[box, k]) & (values <= high[box, k])]
            found.append(rows)
        return found

    def _order(self, column: int) -> tuple[Array, Array]:
        if column not in self._sorted:
            order = np.argsort(self._columns[column], kind="stable")
            self._sorted[column] = order, self._columns[column][order]
        return self._sorted[column]
