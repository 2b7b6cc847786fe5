"""The planted answer is true of the step function, and shows in a log of the default size."""

import numpy as np
import pytest

from nada.environments.planted import TWISTS, planted

SEEDS = range(25)


def inputs_of(system, seed, episodes=400):
    """The states and actions of a fresh walk, one row each, and what followed: the next states and the reward."""
    states, actions, rewards = system.walk(episodes, 50, np.random.default_rng(seed))
    now, after = (part.reshape(len(states), -1) for part in (states[..., :-1], states[..., 1:]))
    return np.vstack([now, actions.ravel()]), np.vstack([after, rewards.ravel()])


def moved_by(system, inputs, j):
    """The outcomes that change when variable j alone is shuffled, with all noise held fixed. The reward is last."""
    changed = inputs.copy()
    changed[j] = np.random.default_rng(0).permutation(inputs[j])
    first, second = (np.vstack(system.step(x[:-1], x[-1], np.random.default_rng(1))) for x in (inputs, changed))
    return set(np.flatnonzero((first != second).any(axis=1)).tolist())


def visibility(system, size, inputs, outcomes, j):
    """How many standard errors variable j adds to the reward or an earlier variable, for one who knows the rules.

    The rival knows every other needed variable, the action, and the best noisy sensor of j that a log can hold.
    """
    rng = np.random.default_rng(j)
    count = inputs.shape[1]
    sensor = inputs[j] + 0.6 * rng.normal(size=count)
    known = np.vstack([np.delete(inputs[:size], j, axis=0), inputs[-1], sensor, np.ones(count)]).T
    order = np.argsort(known @ np.linalg.lstsq(known, inputs[j])[0])
    guesses = [inputs[j, np.roll(order, shift)][np.argsort(order)] for shift in (-4, -3, -2, -1, 1, 2, 3, 4)]
    best = 0
    for rule, outcome in [(system.reward, outcomes[-1]), *zip(system.rules[:j], outcomes, strict=False)]:
        rival = np.mean([rule.mean([*inputs[:j], guess, *inputs[j + 1 :]]) for guess in guesses], axis=0)
        gain = (rule.mean(inputs) - rival) * (outcome - rival)
        best = max(best, gain.sum() / np.sqrt((gain**2).sum() + 1e-12))
    return best


@pytest.mark.parametrize("seed", SEEDS)
def test_interventions_give_the_planted_answer(seed):
    case = planted(seed, samples=10)
    system, size = case.system, len(case.needed)
    inputs, _ = inputs_of(system, seed, episodes=40)
    reward = len(system.rules)
    moves = {j: moved_by(system, inputs, j) for j in range(min(reward, size + 6))}
    closure = {reward}
    while found := {j for j, moved in moves.items() if moved & closure} - closure:
        closure |= found
    assert closure == {*range(size), reward}
    assert all(moves[j] <= {j} for j in moves if j >= size)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_needed_variable_shows_in_20_000_samples(seed):
    case = planted(seed, samples=10)
    size = len(case.needed)
    inputs, outcomes = inputs_of(case.system, seed)
    assert min(visibility(case.system, size, inputs, outcomes, j) for j in range(size)) > 5


@pytest.mark.parametrize("seed", SEEDS)
def test_copies_and_only_copies_are_one_to_one(seed):
    case = planted(seed, samples=2_000)
    data = case.transitions
    # Two columns are one-to-one if they tie in the same rows and, where they never tie, rank alike or in reverse.
    ranks = {name: np.unique(data.now[:, j], return_inverse=True)[1] for j, name in enumerate(data.names)}

    def twins(a, b):
        if a.max() > 20:
            return np.array_equal(a, b) or np.array_equal(a, b.max() - b)
        return len(set(zip(a, b, strict=True))) == a.max() + 1 == b.max() + 1

    for copies in filter(None, case.needed):
        assert {name for name in data.names if twins(ranks[copies[0]], ranks[name])} == set(copies)


def test_a_log_is_seeded_and_in_time_order():
    data, again = planted(3, samples=1_234).transitions, planted(3, samples=1_234).transitions
    assert len(data) == 1_234
    assert np.array_equal(data.now, again.now) and np.array_equal(data.reward, again.reward)
    follows = data.previous >= 0
    assert follows.mean() > 0.9
    assert np.array_equal(data.now[follows], data.after[data.previous[follows]])


def test_the_systems_cover_what_is_claimed():
    cases = [planted(seed, samples=10) for seed in range(60)]
    widths = [len(case.transitions.names) for case in cases]
    sizes = {len(case.needed) for case in cases}
    assert set(range(2, 9)) < sizes and 30 < max(sizes) <= 40
    assert 10 <= min(widths) < 15 and 150 < max(widths) <= 200
    for words in (*TWISTS, "1 derived", "goal-seeking", "random", "continuous actions", "3 actions"):
        assert any(words in case.description for case in cases)


def test_only_needs_history_is_accepted_where_some_state_is_not_logged():
    cases = {case.twist: case for seed in range(60) if (case := planted(seed, samples=10))}
    for twist, case in cases.items():
        names = [copies[0] for copies in case.needed if copies]
        hidden = twist in ("hidden", "delay")
        verdicts = [case.accepts(verdict, names) for verdict in ("sufficient", "needs-history", "undecided")]
        assert verdicts == [not hidden, hidden, twist == "short"]


def test_grades():
    case = next(case for seed in SEEDS if len((case := planted(seed, samples=10)).needed[0]) > 1)
    first, last = ([copies[end] for copies in case.needed] for end in (0, -1))
    assert case.grade(first) == case.grade(last) == "exact"
    assert case.grade({*first, *last}) == case.grade(case.transitions.names) == "too-large"
    assert case.grade(first[1:]) == case.grade([*first[:-1], last[0]]) == case.grade([]) == "insufficient"
