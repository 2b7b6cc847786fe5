"""Baseline: greedy forward selection with gradient boosting, closed over next states.

Select for the reward, then for the change of every selected variable until nothing is
added, then drop each variable the rest can do without. The action is always an input.

As a script, it reads a CSV with `action`, `reward` and `next_` columns, and prints its selection.
"""

import sys
from functools import cache

import numpy as np
from scipy.stats import rankdata
from sklearn.ensemble import HistGradientBoostingRegressor

REWARD = -1  # Target id of the reward; any other target id is a column index.


def select(X, U, Xn, R, names, *, target="rank-change", relative=0.3, absolute=0.005, look_ahead=True):
    """Return the names of the selected columns of X.

    A column counts when it lowers a target's hold-out error by more than `relative` of
    that error and by more than `absolute` of the target's variance. With `look_ahead`, selection
    also goes on while a model given every column is that much better, which finds columns
    that only help in pairs.
    """
    loss = holdout_loss(X, U, targets(X, Xn, R, target))
    chosen = close(loss, distinct(X), relative, absolute, look_ahead)
    return [names[i] for i in prune(loss, chosen, relative, absolute)]


def select_from(data, relative, absolute):
    """The selection for NADA's `Transitions`."""
    return select(data.now, data.actions, data.after, data.reward, data.names, relative=relative, absolute=absolute)


def distinct(X):
    """Column indices left after removing exact duplicates."""
    return [j for j in range(X.shape[1]) if not any(np.array_equal(X[:, i], X[:, j]) for i in range(j))]


def targets(X, Xn, R, kind):
    """One target per column ("next", "change" or "rank-change"), then the reward."""
    Y = np.c_[Xn if kind == "next" else Xn - X, R]
    return rankdata(Y.round(12), axis=0) if kind == "rank-change" else Y


def holdout_loss(X, U, Y):
    """Return loss(target, columns): hold-out squared error over the target's variance."""
    test, train = np.split(np.random.default_rng(0).permutation(len(X)), [len(X) // 4])

    @cache
    def loss(target, columns):
        Z, y = np.c_[U, X[:, sorted(columns)]], Y[:, target]
        model = HistGradientBoostingRegressor(
            max_iter=30, learning_rate=0.3, min_samples_leaf=10, early_stopping=False, random_state=0
        ).fit(Z[train], y[train])
        return np.mean((model.predict(Z[test]) - y[test]) ** 2) / (y[test].var() or 1.0)

    return loss


def matters(without, with_, relative, absolute):
    return without - with_ > max(relative * without, absolute)


def close(loss, candidates, relative, absolute, look_ahead):
    """Forward selection for the reward and then for each selected column, in order of entry."""
    chosen, queue = [], [REWARD]
    while queue:
        target = queue.pop(0)
        while rest := [j for j in candidates if j not in chosen]:
            now = loss(target, frozenset(chosen))
            if now <= absolute:
                break
            best = min(rest, key=lambda j: loss(target, frozenset([*chosen, j])))
            gained = loss(target, frozenset([*chosen, best]))
            if look_ahead:
                gained = min(gained, loss(target, frozenset(candidates)))
            # The first column enters on any gain: one column alone may explain little of the reward.
            if not (matters(now, gained, relative, absolute) if chosen else gained < now):
                break
            chosen.append(best)
            queue.append(best)
    return chosen


def prune(loss, chosen, relative, absolute):
    """Repeatedly drop the least missed column that neither the reward nor another column needs."""
    chosen = frozenset(chosen)
    while len(chosen) > 1:
        spare = {}
        for j in sorted(chosen):
            rest = chosen - {j}
            kept = [REWARD, *sorted(rest)]
            if not any(matters(loss(t, rest), loss(t, chosen), relative, absolute) for t in kept):
                spare[j] = max(loss(t, rest) - loss(t, chosen) for t in kept)
        if not spare:
            break
        chosen -= {min(spare, key=spare.get)}
    return sorted(chosen)


if __name__ == "__main__":
    import pandas as pd

    log = pd.read_csv(sys.argv[1])
    names = [name for name in log if f"next_{name}" in log]
    now, after = log[names].to_numpy(), log[[f"next_{name}" for name in names]].to_numpy()
    print(*select(now, pd.factorize(log["action"], sort=True)[0], after, log["reward"].to_numpy(), names))
