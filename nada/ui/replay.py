"""A finished search, ready to be shown at any step. What it draws is kept for the next visitor to the same study."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from cachetools import LRUCache

from nada import explain
from nada.ambiguity.judgement import Case, Judgement
from nada.figures import pictures, scene
from nada.figures.ambiguity import ambiguity
from nada.figures.lattice import lattice, lineage
from nada.figures.witness import witness_table
from nada.result import Result
from nada.study import Study
from nada.transitions import Members
from nada.ui.chart import serialise

T = TypeVar("T")

KEPT_FIGURES = 90
"""For each study. A figure is some 30 kB."""


@dataclass(frozen=True)
class Cursor:
    """Where a visitor is looking."""

    step: int
    """An index into the path."""
    members: Members | None = None
    """A set picked by hand, which takes the place of the step's."""


@dataclass(eq=False)
class Replay:
    """Methods that need samples take the study, or None for a saved result that comes without."""

    result: Result
    token: str = field(default_factory=secrets.token_hex)
    _kept: LRUCache[Any, Any] = field(default_factory=lambda: LRUCache(KEPT_FIGURES))
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def opening(self) -> int:
        """The step to show first: the last on the way to the answer that still has a witness for an extension."""
        path = self.result.path
        first = {item.members: i for i, item in reversed(list(enumerate(path)))}
        line = [first[members] for members in lineage(path, tuple(self.result.selected)) if members in first]
        return next((i for i in line if path[i].judgement.extensions), line[0] if line else len(path) - 1)

    def judgement(self, study: Study | None, cursor: Cursor) -> Judgement:
        path = self.result.path
        if cursor.members is None:
            return path[cursor.step].judgement
        visited = next((item.judgement for item in path if item.members == cursor.members), None)
        return visited or (study.judge(cursor.members) if study else path[cursor.step].judgement)

    def story(self, study: Study | None, cursor: Cursor) -> tuple[str, str]:
        """What happened at this step, and what was found there."""
        judgement, step = self.judgement(study, cursor), self.result.path[cursor.step]
        name: explain.Namer = self._by_row
        if study and study.environment:
            name = pictures.namer(study.data, study.environment, judgement.witness)
        if cursor.members is not None:
            return f"Your pick, {explain.braces(judgement.members)}.", explain.picked(self.result, judgement, name)
        return explain.move(step), explain.outcome(self.result, cursor.step, name)

    def lattice(self, study: Study | None, cursor: Cursor) -> str:
        result, picked = self.result, self._picked(study, cursor)
        solutions = result.solutions if result.verdict == "sufficient" else []
        return self._keep(
            ("lattice", cursor),
            lambda: serialise(lattice(result.path, result.measurables, solutions, cursor.step, picked)),
        )

    def ambiguity(self, study: Study | None, cursor: Cursor) -> str:
        result, picked = self.result, self._picked(study, cursor)
        return self._keep(("ambiguity", cursor), lambda: serialise(ambiguity(result, cursor.step, picked)))

    def actions(self, study: Study) -> dict[float, str]:
        return self._keep("actions", lambda: scene.actions(study.data))

    def map(self, study: Study | None, judgement: Judgement, *view: Any) -> str:
        """The picture of a set's groups. `view` is a `Scene`'s action, clicked point and axes."""

        def draw() -> str:
            if study is None:
                return serialise(witness_table(judgement.witness))
            groups = study.groups(judgement.members)  # First, since an estimator may add samples to make them.
            return serialise(pictures.picture(scene.Scene(study.data, judgement, groups, *view), study.environment))

        return self._keep(("map", judgement.members, judgement.ambiguity, *view), draw)

    def _by_row(self, case: Case) -> str:
        """Row numbers repeat in a log of several files."""
        if not self.result.source.details.get("files"):
            return explain.by_row(case)
        from nada.logs.reading import file_of  # It brings pandas, which the first page must not wait for.

        file = file_of(self.result.source, case.sample)
        return explain.by_row(case) + (f" of {file}" if file else "")

    def _picked(self, study: Study | None, cursor: Cursor) -> Judgement | None:
        return None if cursor.members is None else self.judgement(study, cursor)

    def _keep(self, key: object, make: Callable[[], T]) -> T:
        with self._lock:
            kept = self._kept.get(key)
        if kept is None:
            kept = make()
            with self._lock:
                self._kept[key] = kept
        return kept
