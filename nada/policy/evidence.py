"""Jong and Stone's two ways to tell from experience how plausible it is that an action is optimal."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from nada.environments.base import Model
from nada.policy.irrelevance import near_best
from nada.policy.task import Task, solve
from nada.policy.tuning import Pace
from nada.transitions import Array

RUNS, MODELS, MODELS_AT_ONCE = 25, 100, 20
PRIOR_COUNT = 0.5
VISITS_PER_ACTION = 2
NEGLIGIBLE = 1e-6
INDIFFERENCE = 0.0005
"""A rival must lead by this share of the range of the states' values."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """What experience says of a task."""

    plausibility: Array
    """u(s, a): a p-value or a posterior probability that the action is optimal."""
    q: Array
    """The mean of the sampled action values."""
    visits: Array
    """How often a typical run visited each state."""
    unsettled: Array | bool = False
    """The states whose values were still being learned at the end."""

    @property
    def thin(self) -> Array:
        """The states with too little experience to judge."""
        return (self.visits < VISITS_PER_ACTION * self.q.shape[1]) | self.unsettled


def repeated_runs(task: Task, steps: int, behaviour: str, rng: np.random.Generator) -> Generator[float, None, Evidence]:
    """Method 1: learn the task 25 times, and test each action against each rival with Wilcoxon's signed ranks.

    Like method 2, it yields the share of the work that is done.
    """
    runs = []
    for done in range(RUNS):
        yield done / RUNS
        runs.append(_experience(task, steps, behaviour, rng))
    earlier, q, taken = (np.stack(part) for part in zip(*runs, strict=True))
    # Values start at zero and sink together, so undertrained runs make all actions look alike, however many visits
    # they have had. Such a state gives itself away by still sinking further than its best action leads.
    second, best = np.moveaxis(np.sort(q, axis=2)[..., -2:], 2, 0)
    fall = (earlier.max(axis=2) - best).mean(axis=0)
    unsettled = fall > np.maximum((best - second).mean(axis=0), best.std(axis=0) / 2) + NEGLIGIBLE
    return Evidence(not_worse(q), q.mean(axis=0), np.median(taken.sum(axis=(2, 3)), axis=0), unsettled)


def not_worse(q: Array) -> Array:
    """From values of shape (runs, states, actions), each action's least p-value for "a rival is better"."""
    from scipy.stats import wilcoxon

    # With no margin, the test would rule out the best action at one near-tie in twenty, however long the runs. The
    # margin also lets an action pass the comparison with itself.
    margin = INDIFFERENCE * np.ptp(q.mean(axis=0).max(axis=1)) + NEGLIGIBLE
    leads = q[..., :, None] - q[..., None, :] + margin
    return wilcoxon(leads, alternative="less", method="asymptotic", axis=0).pvalue.min(axis=-1)


def bayesian_model(
    task: Task, steps: int, behaviour: str, rng: np.random.Generator
) -> Generator[float, None, Evidence]:
    """Method 2: draw 100 models from the posterior of one trace, and count those in which each action is optimal."""
    yield 0.0
    *_, taken = _experience(task, steps, behaviour, rng)
    solved = []
    for done in range(0, MODELS, MODELS_AT_ONCE):
        yield (done + 1) / MODELS
        solved.append(solve(_posterior_models(task.model, taken, rng), residual=NEGLIGIBLE))
    q = np.concatenate(solved).reshape(MODELS, len(task), -1)
    return Evidence(near_best(q, 1e-4).mean(axis=0), q.mean(axis=0), taken.sum(axis=(1, 2)))


METHODS = {"bayes": bayesian_model, "runs": repeated_runs}


def _experience(task: Task, steps: int, behaviour: str, rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """Q-learning from zero: its values after three quarters of the run and at the end, and the branches it took."""
    from nada.policy.kernels import World, q_learning

    states, world, pace = np.arange(len(task)), World.of(task), Pace(epsilon=0.1, floor=0.25, half=1e-9)
    if behaviour == "explorer":
        world, pace = world._replace(starts=states), Pace(epsilon=1.0, floor=0.0, half=5.0)
    q, updates = np.zeros((2, *world.successors.shape[:2]))
    taken = q_learning(world, states, q, updates, steps - steps // 4, pace, rng)
    earlier = q.copy()
    return earlier, q, taken + q_learning(world, states, q, updates, steps // 4, pace, rng)


def _posterior_models(model: Model, taken: Array, rng: np.random.Generator) -> Model:
    """Several draws from the posterior, side by side as one model. Only branches that were taken are read.

    A tried action gets Dirichlet probabilities over the successors seen: prior mass on all the others would blur
    every difference. An untried one gets the commonest reward and one random successor.
    """
    count, shape = len(taken), (MODELS_AT_ONCE, *taken.shape)
    seen = taken > 0
    guessed = ~seen.any(axis=2, keepdims=True) & (np.arange(shape[-1]) == 0)
    weights = rng.standard_gamma(np.where(seen, taken + PRIOR_COUNT, guessed), shape)
    successors = np.where(seen, model.successors, rng.integers(count, size=shape))
    offsets = count * np.arange(MODELS_AT_ONCE)[:, None, None, None]
    paid, which = np.unique(model.rewards[seen], return_inverse=True)
    tables = (
        np.where(successors == count, MODELS_AT_ONCE * count, successors + offsets),
        weights / weights.sum(axis=-1, keepdims=True),
        np.broadcast_to(np.where(seen, model.rewards, paid[np.bincount(which, taken[seen]).argmax()]), shape),
    )
    return Model(np.tile(model.states, (MODELS_AT_ONCE, 1)), *(table.reshape(-1, *shape[2:]) for table in tables))
