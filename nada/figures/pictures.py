"""Each environment's own picture of a scene. A new one is a function and a line in `PICTURES`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nada.ambiguity.judgement import Case, Witness
from nada.environments import Environment, cartpole, continuous_labyrinth, mountain_car, pinball
from nada.environments.coffee import Coffee
from nada.environments.labyrinth import Labyrinth
from nada.environments.taxi import Taxi
from nada.explain import Namer, by_row
from nada.figures.cells import Cells
from nada.figures.coffee import coffee
from nada.figures.plane import Plane, rectangle, row_numbers
from nada.figures.scene import Scene
from nada.figures.taxi import floor_plan, map_axes
from nada.figures.theme import (
    BLUE,
    FAINT,
    GREEN,
    GRID,
    INK,
    MUTED,
    PANEL,
    PAPER,
    Figure,
    Trace,
    arrows,
    axis,
    dots,
    strokes,
    words,
)
from nada.transitions import Array, Transitions

PAIR = ["<b>A</b>", "<b>B</b>"]
WIDEST_GRID = 40
"""In a wider labyrinth a cell is too small to draw."""


def picture(scene: Scene, environment: Environment | None) -> Figure:
    """The environment's picture or, with none, the plane of two measurables."""
    if draw := _drawing(environment):
        return draw(scene, environment)
    x, y = scene.axes or (scene.data.names[0], scene.data.names[-1])
    return Plane(scene, x, y, namer=row_numbers).figure([])


def has_picture(environment: Environment | None) -> bool:
    return _drawing(environment) is not None


def namer(data: Transitions, environment: Environment, witness: Witness | None) -> Namer:
    """Calls a witness's samples what the picture calls them."""
    if witness is None or not has_picture(environment):
        return by_row

    def name(case: Case) -> str:
        if isinstance(environment, Labyrinth) and 0 <= case.sample < len(data):
            return _cell_names(data, np.array([case.sample]))[0]
        return "A" if case is witness.first else "B"

    return name


def _drawing(environment: Environment | None) -> Callable[[Scene, Any], Figure] | None:
    return next((draw for kind, draw in PICTURES.items() if isinstance(environment, kind)), None)


def _cell_names(data: Transitions, samples: Array) -> list[str]:
    return [f"({x:.0f}, {y:.0f})" for x, y in data.now[samples][:, data.indices("xy")].tolist()]


def _square(width: float, height: float, low: float = 0.0, **ticks: Any) -> dict[str, Any]:
    """Axes for a floor plan, with equal scales."""
    pad = 0.012 * max(width, height)
    common = {"showgrid": False, "showline": False, "constrain": "domain", "ticks": ""} | ticks
    return {
        "xaxis": axis("Position x", range=[low - pad, low + width + pad], **common),
        "yaxis": axis("Position y", range=[low - pad, low + height + pad], scaleanchor="x", **common),
        "uirevision": f"floor {width} {height}",
    }


def _goal(x: float, y: float, size: float = 18) -> Trace:
    return dots([x], [y], {"symbol": "star", "size": size, "color": GREEN}, hoverinfo="text", hovertext="Goal")


def labyrinth_plan(maze: Labyrinth) -> tuple[list[Trace], dict[str, Any]]:
    """The border, walls and goal, and the layout's axes. Cells are centred on whole numbers."""
    side = max(maze.width, maze.height)
    walls = [[(x + 0.5, y - 0.5), (x + 0.5, y + 0.5)] for x, y in sorted(maze.east_walls)]
    walls += [[(x - 0.5, y + 0.5), (x + 0.5, y + 0.5)] for x, y in sorted(maze.north_walls)]
    border = strokes([rectangle(-0.5, -0.5, maze.width - 0.5, maze.height - 0.5)], color=INK, width=2)
    plan = [border, strokes(walls, color=INK, width=4), _goal(*maze.goal, 20 if side <= 15 else 13)]
    return plan, _square(maze.width, maze.height, -0.5, **({"dtick": 1} if side <= 12 else {}))


def _labyrinth(scene: Scene, maze: Labyrinth) -> Figure:
    (plan, axes), side = labyrinth_plan(maze), max(maze.width, maze.height)
    if side > WIDEST_GRID:
        return Plane(scene, "x", "y", side // 20, _cell_names).figure(plan, **axes)
    columns = scene.data.indices("xy")
    cells = Cells(scene, maze, (maze.width, maze.height), lambda values: values[:, columns])
    moves = cells.moves(cells.focus.samples, BLUE, 1.2 if side <= 15 else 0.7)
    traces = [*cells.floor(), *plan, cells.odd((-0.24, 0.24), min(9, 3 + 60 / side)), *moves]
    return cells.figure(traces, _cell_names(scene.data, cells.focus.pair), **axes)


def continuous_plan() -> tuple[list[Trace], dict[str, Any]]:
    """The continuous labyrinth's border, wall and goal, and the layout's axes."""
    maze = continuous_labyrinth
    wall = [(maze.WALL_X, maze.WALL_START), (maze.WALL_X, maze.WALL_Y), (maze.WALL_START, maze.WALL_Y)]
    plan = [
        strokes([rectangle(0, 0, maze.SIZE, maze.SIZE)], color=INK, width=2),
        strokes([wall], color=INK, width=4),
        strokes([rectangle(maze.GOAL, maze.GOAL, maze.GOAL + 1, maze.GOAL + 1)], color=GREEN, width=1.5),
        _goal(maze.GOAL + 0.5, maze.GOAL + 0.5, 15),
    ]
    return plan, _square(maze.SIZE, maze.SIZE)


def _continuous_labyrinth(scene: Scene, _: Environment) -> Figure:
    plan, axes = continuous_plan()
    return Plane(scene, "x", "y").figure(plan, **axes)


def _pinball(scene: Scene, _: Environment) -> Figure:
    rim = complex(*pinball.TARGET) + pinball.TARGET_RADIUS * np.exp(1j * np.linspace(0, 2 * np.pi, 25))
    obstacles = strokes([(*polygon, polygon[0]) for polygon in pinball.OBSTACLES], color=MUTED, width=1.5)
    plan = [
        strokes([(*pinball.TABLE, pinball.TABLE[0])], color=INK, width=2),
        obstacles | {"fill": "toself", "fillcolor": FAINT},
        strokes([np.c_[rim.real, rim.imag].tolist()], color=GREEN, width=1.5),
        _goal(*pinball.TARGET, 14),
    ]
    return Plane(scene, "x", "y", stretch=8).figure(plan, **_square(1, 1))


def _taxi(scene: Scene, taxi: Taxi) -> Figure:
    return Plane(scene, "x", "y").figure(floor_plan(taxi), uirevision="taxi", **map_axes(taxi))


def _under(strip: list[Trace], below: Figure, xaxis: dict[str, Any], yaxis: dict[str, Any]) -> Figure:
    """A phase plane with a view of the machine itself above it."""
    bare: dict[str, Any] = {
        "showgrid": False,
        "showline": False,
        "showticklabels": False,
        "ticks": "",
        "fixedrange": True,
    }
    layout = below["layout"] | {
        "yaxis": below["layout"]["yaxis"] | {"domain": [0, 0.58]},
        "xaxis2": axis(anchor="y2", domain=below["layout"]["xaxis"].get("domain", [0, 1]), **(bare | xaxis)),
        "yaxis2": axis(anchor="x2", domain=[0.6, 1], **(bare | yaxis)),
    }
    return {"data": below["data"] + [trace | {"xaxis": "x2", "yaxis": "y2"} for trace in strip], "layout": layout}


def _mountain_car(scene: Scene, _: Environment) -> Figure:
    plane, car = Plane(scene, "x", "v"), mountain_car
    road = np.linspace(car.LEFT_END, car.RIGHT_END, 61)
    hill = [(car.LEFT_END, -1.3), *np.c_[road, np.sin(3 * road)].tolist(), (car.RIGHT_END, -1.3)]
    group, (x, v) = plane.place(plane.focus.samples[:60])[:, 0], plane.place(plane.focus.pair).T
    ahead = np.clip(x + 4 * v, car.LEFT_END, car.RIGHT_END)
    strip = [
        strokes([hill], color=GRID, width=0) | {"fill": "toself", "fillcolor": GRID},
        strokes([hill[1:-1]], color=MUTED, width=2),
        _goal(car.GOAL, np.sin(3 * car.GOAL) + 0.4, 15),
        dots(group, np.sin(3 * group) + 0.15, {"size": 6, "color": BLUE}),
        arrows(
            np.array([(x, np.sin(3 * x) + 0.4), (ahead, np.sin(3 * ahead) + 0.4)]).transpose(2, 0, 1).tolist(), INK, 2
        ),
        dots(x, np.sin(3 * x) + 0.4, {"size": 13, "color": PAPER, "line": {"color": INK, "width": 2}}),
        words(ahead, np.sin(3 * ahead) + 0.9, PAIR[: len(x)]),
    ]
    finish = strokes([[(car.GOAL, -car.TOP_SPEED), (car.GOAL, car.TOP_SPEED)]], color=GREEN, width=1.5, dash="dot")
    across = axis("Position x", range=[car.LEFT_END - 0.03, car.RIGHT_END], showgrid=False)
    below = plane.figure([finish], ("Position x", "Speed v"), xaxis=across)
    return _under(strip, below, {"matches": "x"}, {"range": [-1.3, 1.9]})


def _cartpole(scene: Scene, _: Environment) -> Figure:
    plane, data, track = Plane(scene, "c", "a"), scene.data, cartpole.TRACK

    def poses(table: Array, samples: Array) -> list[Any]:
        return [[(x, 0), (x + s, c)] for x, s, c in table[samples][:, data.indices("xsc")].tolist()]

    pair = plane.focus.pair
    x, s, c = data.now[pair][:, data.indices("xsc")].T
    strip = [
        strokes([rectangle(-track, -0.06, track, 0.06)], color=FAINT, width=1) | {"fill": "toself", "fillcolor": PANEL},
        strokes(poses(data.now, plane.focus.samples[:16]), color=BLUE, width=1) | {"opacity": 0.45},
        strokes(poses(data.after, pair), color=INK, width=1.5, dash="dot"),
        strokes(poses(data.now, pair), color=INK, width=3.5),
        dots(x, 0 * x, {"symbol": "square", "size": 15, "color": MUTED, "line": {"color": PAPER, "width": 1}}),
        words(x + 1.2 * s, 1.2 * c, PAIR[: len(pair)]),
        words([-3.3], [1.1], ["dotted: one step later"], MUTED, 11, textposition="middle right"),
    ]
    below = plane.figure([], ("Height of the pole c", "Spin a"))
    return _under(strip, below, {"range": [-3.5, 3.5]}, {"range": [-1.3, 1.3], "scaleanchor": "x2"})


PICTURES: dict[type, Callable[[Scene, Any], Figure]] = {
    Labyrinth: _labyrinth,
    Coffee: coffee,
    continuous_labyrinth.ContinuousLabyrinth: _continuous_labyrinth,
    cartpole.CartPole: _cartpole,
    mountain_car.MountainCar: _mountain_car,
    pinball.Pinball: _pinball,
    Taxi: _taxi,
}
