"""A Gymnasium environment under random actions, as a log. Sensors that it does not need are added on request."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from nada.errors import NadaError
from nada.logs.limits import COLUMNS, Limits
from nada.logs.table import Field, Table, table_of
from nada.parameters import SPECS, Spec
from nada.transitions import Array

EXTRAS = {
    "distractors": Spec(int, "Distractors", "Added sensors that drift by themselves and affect nothing.", 0, 1_000),
    "redundant": Spec(int, "Redundant sensors", "Added sensors that repeat a real one in another form.", 0, 1_000),
}
MEMORIES = (0.0, 0.9, 0.99)
"""How much of its last value each distractor keeps, in turn: from white noise to a slow drift."""
FORMS = {"1000 × {} + 5": lambda x: 1000 * x + 5, "{}³": lambda x: x**3, "−{} / 2": lambda x: -x / 2}


def gymnasium() -> Any:
    try:
        import gymnasium
    except ImportError:
        raise NadaError("This needs Gymnasium. Install NADA's gymnasium extra, or run pip install gymnasium.") from None
    return gymnasium


@dataclass(frozen=True)
class Part:
    """One number of an observation or an action."""

    name: str
    low: float
    high: float
    discrete: bool


def parts(space: Any, name: str) -> list[Part]:
    """The numbers of a space, in the order of `numbers`."""
    spaces = gymnasium().spaces
    if isinstance(space, spaces.Discrete):
        return [Part(name, space.start, space.start + space.n - 1, True)]
    if isinstance(space, spaces.Dict):
        return [part for key, inner in space.items() for part in parts(inner, f"{name}.{key}")]
    if isinstance(space, spaces.Tuple):
        return [part for j, inner in enumerate(space) for part in parts(inner, f"{name}[{j}]")]
    if isinstance(space, spaces.Box):
        low, high = space.low, space.high
    elif isinstance(space, spaces.MultiDiscrete):
        low, high = space.start, space.start + space.nvec - 1
    elif isinstance(space, spaces.MultiBinary):
        low, high = np.zeros(space.shape), np.ones(space.shape)
    else:
        raise NadaError(f"A {type(space).__name__} space is not a list of numbers. Wrap the environment so that it is.")
    if low.size > COLUMNS:
        raise NadaError(f"{name} has {low.size:,} numbers, and the limit is {COLUMNS:,}. Use features, not images.")
    bounds = enumerate(zip(low.ravel(), high.ravel(), strict=True))
    return [Part(f"{name}[{j}]", a, b, not isinstance(space, spaces.Box)) for j, (a, b) in bounds]


def numbers(space: Any, value: Any) -> list[float]:
    """An observation or an action as a flat list. A dict's keys may come in any order, so the space's is taken."""
    inner = getattr(space, "spaces", None)
    if inner is None:
        return np.asarray(value, float).ravel().tolist()
    keys = inner if isinstance(inner, Mapping) else range(len(inner))
    return [number for key in keys for number in numbers(inner[key], value[key])]


@dataclass(frozen=True)
class Recording:
    """An environment, by its Gymnasium id or as an object, and how to run it."""

    environment: Any
    samples: int = 20_000
    seed: int = 0
    distractors: int = 0
    redundant: int = 0

    def __post_init__(self) -> None:
        for name in ("samples", "seed", *EXTRAS):
            object.__setattr__(self, name, (SPECS | EXTRAS)[name].parse(name, getattr(self, name)))

    def table(self, limits: Limits) -> Table:
        *_, table = self.progress(limits)
        assert isinstance(table, Table)
        return table

    def progress(self, limits: Limits) -> Iterator[int | Table]:
        """The number of steps so far, now and then, and at last the log."""
        env = _made(self.environment) if isinstance(self.environment, str) else self.environment
        several, baselines = (
            hasattr(env, "single_observation_space"),
            hasattr(env, "step_async") and hasattr(env, "env_method"),
        )
        stream_of = _baselines_streams if baselines else _streams if several else _stream
        seen = parts(env.single_observation_space if several else env.observation_space, "obs")
        acted = parts(env.single_action_space if several else env.action_space, "action")
        limits.check_shape(self.samples, 2 * (len(seen) + self.distractors + self.redundant) + len(acted) + 4)
        env.action_space.seed(self.seed + 1)
        grid = np.empty((self.samples, 2 * len(seen) + len(acted) + 4))
        try:
            for count, row in zip(range(self.samples), stream_of(env, self.seed), strict=False):
                grid[count] = row
                if count % 2_000 == 0:
                    yield count
        finally:
            if env is not self.environment:
                env.close()
        stream, reward, terminated, truncated, *rest = grid[np.argsort(grid[:, 0], kind="stable")].T.copy()
        starts = np.r_[True, np.diff(stream) != 0]
        now, after = _fields(seen, rest, ""), _fields(seen, rest[len(seen) :], "next_")
        sensors = self._sensors(now, after, starts | np.roll(terminated + truncated > 0, 1))
        outcomes = {"reward": reward, "terminated": terminated, "truncated": truncated}
        fields = [
            *now,
            *(present for present, _ in sensors),
            *_fields(acted, rest[2 * len(seen) :], ""),
            *(Field(name, name, values) for name, values in outcomes.items()),
            *after,
            *(following for _, following in sensors),
        ]
        yield replace(
            table_of(fields, np.arange(self.samples)),
            starts=starts,
            name=env.spec.id if getattr(env, "spec", None) else type(env.unwrapped).__name__,
            details={"seed": self.seed, "added": [present.name for present, _ in sensors]},
        )

    def _sensors(self, now: list[Field], after: list[Field], starts: Array) -> list[tuple[Field, Field]]:
        """Each added sensor, and its next values."""
        rng = np.random.default_rng(self.seed)
        sensors = []
        for k in range(self.redundant):
            j, turn = k % len(now), k // len(now)
            name, form = list(FORMS.items())[(j + turn) % len(FORMS)]
            name = name.format(now[j].name) + (f" ({turn // len(FORMS) + 1})" if turn >= len(FORMS) else "")
            pair = _pair(name, form(now[j].cells().astype(float)), form(after[j].cells().astype(float)))
            sensors.append((pair[0].as_category(), pair[1].as_category()) if now[j].labels else pair)
        if self.distractors:
            memory = np.resize(MEMORIES, self.distractors)
            present, following = rng.normal(size=(2, len(starts), self.distractors))
            following *= np.sqrt(1 - memory**2)
            for i, fresh in enumerate(starts):
                if not fresh:
                    present[i] = following[i - 1]
                following[i] += memory * present[i]
            sensors += [_pair(f"distractor {k + 1}", present[:, k], following[:, k]) for k in range(self.distractors)]
        return sensors


def _pair(name: str, present: Array, following: Array) -> tuple[Field, Field]:
    return Field(name, name, present), Field(f"next_{name}", f"next_{name}", following)


def _made(name: str) -> Any:
    module = gymnasium()
    try:
        with warnings.catch_warnings(action="ignore"):
            return module.make(name, disable_env_checker=True)
    except (module.error.Error, ImportError, TypeError, ValueError) as error:
        raise NadaError(f"Gymnasium cannot make {name!r}: {' '.join(str(error).split())}") from None


def _fields(described: list[Part], values: list[Array], prefix: str) -> list[Field]:
    fields = (
        Field(prefix + p.name, prefix + p.name.partition("[")[0], v) for p, v in zip(described, values, strict=False)
    )
    return [item.as_category() if part.discrete else item for item, part in zip(fields, described, strict=True)]


def _stream(env: Any, seed: int) -> Iterator[list[float]]:
    """Rows of (stream, reward, terminated, truncated, observation, next observation, action), without end."""
    observed, acted = partial(numbers, env.observation_space), partial(numbers, env.action_space)
    now = observed(env.reset(seed=seed)[0])
    while True:
        action = env.action_space.sample()
        seen, reward, terminated, truncated, _ = env.step(action)
        after = observed(seen)
        yield [0, float(reward), terminated, truncated, *now, *after, *acted(action)]
        now = observed(env.reset()[0]) if terminated or truncated else after


def _streams(env: Any, seed: int) -> Iterator[list[float]]:
    """The same from a vector environment, in any of its three ways of resetting."""
    iterate = gymnasium().vector.utils.iterate
    mode = getattr(env.metadata.get("autoreset_mode"), "value", "NextStep")

    observed, acted = partial(numbers, env.single_observation_space), partial(numbers, env.single_action_space)

    def split(batch: Any) -> list[list[float]]:
        return [observed(one) for one in iterate(env.observation_space, batch)]

    now, resetting = split(env.reset(seed=seed)[0]), np.zeros(env.num_envs, bool)
    while True:
        batch = env.action_space.sample()
        seen, rewards, terminated, truncated, info = env.step(batch)
        after, ended = split(seen), terminated | truncated
        actions = [acted(one) for one in iterate(env.action_space, batch)]
        for k in np.flatnonzero(~resetting).tolist():
            real = observed(info["final_obs"][k]) if ended[k] and mode == "SameStep" else after[k]
            yield [k, rewards[k], terminated[k], truncated[k], *now[k], *real, *actions[k]]
        if mode == "Disabled" and ended.any():
            after = split(env.reset(options={"reset_mask": ended})[0])
        now, resetting = after, ended & (mode == "NextStep")


def _baselines_streams(env: Any, seed: int) -> Iterator[list[float]]:
    """The same from a `VecEnv` of Stable-Baselines3, which has the spaces of one environment and one flag for ends."""
    vector, space = gymnasium().vector.utils, env.observation_space
    stacked = vector.batch_space(space, env.num_envs)
    env.seed(seed)
    now = [numbers(space, one) for one in vector.iterate(stacked, env.reset())]
    while True:
        actions = np.array([env.action_space.sample() for _ in now])
        seen, rewards, ended, infos = env.step(actions)
        after = [numbers(space, one) for one in vector.iterate(stacked, seen)]
        for k, info in enumerate(infos):
            real = numbers(space, info["terminal_observation"]) if ended[k] else after[k]
            truncated = ended[k] and info.get("TimeLimit.truncated", False)
            acted = numbers(env.action_space, actions[k])
            yield [k, rewards[k], ended[k] and not truncated, truncated, *now[k], *real, *acted]
        now = after
