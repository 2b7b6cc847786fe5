"""A labyrinth that a student has built, and its JSON and link."""

import base64
import re
import zlib
from functools import partial
from itertools import count
from math import dist
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from nada.environments.labyrinth import Cell, Labyrinth
from nada.errors import NadaError
from nada.learn.formulas import tabulate
from nada.transitions import Array

SIDES = range(2, 21)
MOST_SLIP = 0.5
MOST_FORMULAS = 8
LARGEST_JSON = 100_000
SAMPLES_PER_CELL = 100
_TAKEN = ("x", "y", "action", "reward")

Side = Annotated[int, Field(ge=SIDES[0], le=SIDES[-1])]


class Sandbox(BaseModel):
    """The fields are those of `Labyrinth`, with formulas as text. x and y are always measurables too."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal["nada-sandbox"]
    version: Literal[1]
    width: Side
    height: Side
    east_walls: tuple[Cell, ...]
    north_walls: tuple[Cell, ...]
    goal: Cell
    slip: Annotated[float, Field(ge=0, le=MOST_SLIP)]
    formulas: dict[str, str]

    @model_validator(mode="after")
    def _check(self) -> Self:
        for what, cells, width, height in (
            ("goal", (self.goal,), self.width, self.height),
            ("east wall", self.east_walls, self.width - 1, self.height),
            ("north wall", self.north_walls, self.width, self.height - 1),
        ):
            if outside := set(cells).difference(_inside(cells, width, height)):
                raise NadaError(f"The {what} at {min(outside)} is not inside the grid. Move it, or enlarge the grid.")
        if len(self.formulas) > MOST_FORMULAS:
            raise NadaError(f"A sandbox holds at most {MOST_FORMULAS} formulas. Remove one first.")
        for name, formula in self.formulas.items():
            if name in _TAKEN or not re.fullmatch(r"[A-Za-z][A-Za-z0-9]{0,11}", name):
                rule = f"Use up to 12 letters and digits, starting with a letter, and not {', '.join(_TAKEN)}"
                raise NadaError(f"{name[:20]!r} cannot name a measurable. {rule}.")
            tabulate(formula, self.width, self.height)
        return self

    def changed(self, **fields: Any) -> "Sandbox":
        """A checked copy."""
        try:
            return Sandbox(**(dict(self) | fields))
        except ValidationError as error:
            raise _refusal(error) from None

    def resized(self, width: int, height: int) -> "Sandbox":
        """Walls that no longer fit are dropped, and the goal moves to the nearest cell."""
        return self.changed(
            width=width,
            height=height,
            east_walls=_inside(self.east_walls, width - 1, height),
            north_walls=_inside(self.north_walls, width, height - 1),
            goal=(min(self.goal[0], width - 1), min(self.goal[1], height - 1)),
        )

    def wall_toggled(self, x: float, y: float) -> "Sandbox":
        """Add or remove the wall between the two cells whose common edge is nearest to this point."""
        east = (_nearest(x - 0.5, self.width - 1), _nearest(y, self.height))
        north = (_nearest(x, self.width), _nearest(y - 0.5, self.height - 1))
        upright = dist((x - 0.5, y), east) <= dist((x, y - 0.5), north)
        side, cell = ("east_walls", east) if upright else ("north_walls", north)
        return self.changed(**{side: sorted({*getattr(self, side)} ^ {cell})})

    def with_formula(self, line: str) -> "Sandbox":
        """Add or replace a measurable, typed as `name = formula` or as the formula alone."""
        if named := re.match(r"\s*(\w+)\s*=(?!=)", line):
            name, line = named[1], line[named.end() :]
        else:
            name = next(name for number in count(1) if (name := f"f{number}") not in self.formulas)
        return self.changed(formulas=self.formulas | {name: line.strip()})

    def without(self, name: str) -> "Sandbox":
        return self.changed(formulas={other: text for other, text in self.formulas.items() if other != name})

    def labyrinth(self) -> Labyrinth:
        formulas = {"x": "x", "y": "y"} | self.formulas
        tables = {name: tabulate(formula, self.width, self.height) for name, formula in formulas.items()}
        return Labyrinth(
            title="Sandbox",
            summary="A labyrinth of your own.",
            width=self.width,
            height=self.height,
            east_walls=frozenset(self.east_walls),
            north_walls=frozenset(self.north_walls),
            goal=self.goal,
            slip=self.slip,
            formulas={name: partial(_look_up, table) for name, table in tables.items()},
            samples=max(Labyrinth.samples, SAMPLES_PER_CELL * self.width * self.height),
        )

    def to_json(self) -> str:
        return self.model_dump_json()

    @classmethod
    def from_json(cls, text: str | bytes) -> "Sandbox":
        if len(text) > LARGEST_JSON:
            raise NadaError(f"A sandbox is at most {LARGEST_JSON:,} bytes. Open a file that the sandbox saved.")
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            raise _refusal(error) from None

    def to_link(self) -> str:
        """The JSON, version and all, compressed into characters that a URL keeps."""
        return base64.urlsafe_b64encode(zlib.compress(self.to_json().encode())).decode().rstrip("=")

    @classmethod
    def from_link(cls, code: str) -> "Sandbox":
        unpacker = zlib.decompressobj()
        try:
            text = unpacker.decompress(base64.urlsafe_b64decode(code + "=="), LARGEST_JSON)
            if not unpacker.eof:
                raise ValueError
        except (ValueError, zlib.error):
            raise NadaError("This link's sandbox is damaged or cut short. Copy the whole link again.") from None
        return cls.from_json(text)


def _nearest(value: float, count: int) -> int:
    return min(max(round(value), 0), count - 1)


def _inside(cells: tuple[Cell, ...], width: int, height: int) -> list[Cell]:
    return [(x, y) for x, y in cells if 0 <= x < width and 0 <= y < height]


def _look_up(table: Array, x: Array, y: Array) -> Array:
    return table[x.astype(int), y.astype(int)]


def _refusal(error: ValidationError) -> NadaError:
    problems = sorted(error.errors(), key=lambda problem: problem["type"] == "extra_forbidden")
    if isinstance(cause := problems[0].get("ctx", {}).get("error"), NadaError):
        return cause
    if problems[0]["loc"] == ("version",) and isinstance(version := problems[0]["input"], int) and version > 1:
        return NadaError("This sandbox was saved by a later version of NADA. Upgrade to open it.")
    where = repr(str(problems[0]["loc"][0])[:20]) if problems[0]["loc"] else "the file"
    return NadaError(f"This is not a sandbox ({where}: {problems[0]['msg']}). Open a file that the sandbox saved.")


def starter() -> Sandbox:
    """The thesis's labyrinth, with three of its derived measurables."""
    maze = Labyrinth()
    return Sandbox(
        format="nada-sandbox",
        version=1,
        width=maze.width,
        height=maze.height,
        east_walls=tuple(sorted(maze.east_walls)),
        north_walls=tuple(sorted(maze.north_walls)),
        goal=maze.goal,
        slip=maze.slip,
        formulas={"s": "x + y", "d": "abs(x - y)", "m": "x*y"},
    )
