"""Results in which the audit had something to say, for the tests of the front ends."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

import nada
from nada.audit.report import Dropped, Errors


def expert_log():
    """The policy never explores, so its action gives `gust` away."""
    rng, rows = np.random.default_rng(0), 6_000
    (gust, hum), (x, push) = rng.normal(size=(2, rows)), np.zeros((2, rows))
    for t in range(rows - 1):
        push[t] = gust[t] - 0.5 * x[t]
        x[t + 1] = 0.8 * x[t] + 0.3 * push[t] + 0.02 * rng.normal()
    return pd.DataFrame({"x": x, "gust": gust, "hum": hum, "action": push, "reward": -(x**2)})[:-1]


@cache
def unresolved():
    return nada.select(expert_log())


@cache
def refuted():
    return nada.run("pinball", rho=0.01)


@cache
def wide():
    """Made up, for its size: 45 outcomes, of which the past helps with the last, and 300 dropped columns."""
    base = unresolved()
    members, others = [f"m{i}" for i in range(44)], [f"d{i}" for i in range(300)]
    errors = dict.fromkeys(["reward", *members], Errors(0.1, 0.1, 0.1)) | {"m43": Errors(0.5, 0.5, 0.4)}
    dropped = {name: Dropped("irrelevant", (), 1.0, i / 100_000) for i, name in enumerate(others)}
    dropped |= {name: Dropped("redundant", (member,), 0.001) for name, member in zip(others, members, strict=False)}
    start = base.path[0]
    step = replace(base.path[-1], parent=(), judgement=replace(start.judgement, members=tuple(members)))
    return replace(
        base,
        selected=members,
        solutions=[members, [*members[:-1], "d43"]],
        measurables=members + others,
        path=[start, step],
        audit=replace(base.audit, errors=errors),
        evidence=dict.fromkeys(members, base.evidence["x"]),
        dropped=dropped,
    )
