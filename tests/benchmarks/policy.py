"""Policy irrelevance: how long discovery and transfer take, and how well they do. Each note states its target."""

import numpy as np

from nada.policy import DESTINATION_RULE, Rule, Taxi, Transfer, bad_rules, discover, transfer
from tests.benchmarks import Row

DYNAMICS = {"stochastic": True, "deterministic": False}
DISCOVERY_TARGETS = {
    ("stochastic", "bayes"): (0.85, 0.90, 0.98),
    ("stochastic", "runs"): (0.85, 0.90, 0.98),
    ("deterministic", "bayes"): (0.99, 0.99),
    ("deterministic", "runs"): (0.98, 0.80),
}


def rows(bench):
    yield from speed(bench)
    yield from discovery(bench)
    yield from races(bench)


def speed(bench):
    maps = bench.size(30, 1)
    for method in ("bayes", "runs"):
        yield bench.library(f"discovery, {method}", lambda seed, m=method: discover(method=m, seed=seed).rules)
    yield bench.library(f"transfer, {maps} maps", lambda seed: transfer(maps=maps, seed=seed), repeats=1)
    yield bench.command("policy", "policy", "--seed", bench.seed)
    yield bench.command(f"transfer, {maps} maps", "transfer", "--seed", bench.seed, "--maps", maps, repeats=1)
    yield bench.browser("first screen", lambda page: page.goto("/policy"))
    yield bench.browser(
        "switch to the estimate",
        lambda page: page.get_by_role("radio", name="From experience").click(),
        prepare=lambda page: page.goto("/policy"),
    )


def target(case, value, low=-np.inf, high=np.inf, unit="", note=""):
    bounds = " and ".join(f"{sign} {bound:g}" for sign, bound in (("≥", low), ("≤", high)) if np.isfinite(bound))
    return Row("library", case, value, unit, f"{note} Target {bounds}: {'met' if low <= value <= high else 'MISSED'}")


def accuracy(case, found, floors):
    for score, floor in zip(("precision", "recall", "tolerant_precision"), floors, strict=False):
        yield target(f"{case}: {score}", np.mean([getattr(one, score) for one in found]), floor)


def discovery(bench):
    seeds = range(bench.seed, bench.seed + bench.size(20, 1))
    for (dynamics, method), floors in DISCOVERY_TARGETS.items():
        found = [discover(Taxi(stochastic=DYNAMICS[dynamics]), method=method, seed=seed) for seed in seeds]
        yield from accuracy(f"{dynamics}, {method}", found[:10], floors)
        recovered = sum(DESTINATION_RULE in one.rules for one in found)
        yield target(f"{dynamics}, {method}: destination rule", recovered, len(seeds) - 1, unit=f"of {len(seeds)}")
    found = [discover(method="runs", steps=1_000_000, behaviour="explorer", seed=seed) for seed in seeds[:10]]
    yield from accuracy("stochastic, runs, 1M explorer steps", found, (0.97, 0.97))


def races(bench):
    maps = bench.size(30, 1)
    bad = list(bad_rules().values())
    cases = {
        "discovered, stochastic": {},
        "discovered, deterministic": {"stochastic": False},
        "destination rule": {"rules": [DESTINATION_RULE]},
        "slides' four rules": {"rules": [DESTINATION_RULE, *bad[:3]]},
        "destination and three harmful": {"rules": [DESTINATION_RULE, *bad[3:]]},
        "three harmful": {"rules": bad[3:]},
        "control": {"rules": [Rule((), DESTINATION_RULE.cases, trusted=True)], "learners": ()},
        "8 landmarks": {"rules": [DESTINATION_RULE], "landmarks": 8, "learners": (), "maps": bench.size(10, 1)},
    }
    outcomes = {case: transfer(**{"maps": maps, "seed": bench.seed} | settings) for case, settings in cases.items()}
    singles = (transfer(maps=1, learners=(), seed=bench.seed + 1 + i).races[0] for i in range(maps))
    outcomes["discovered anew for each map"] = Transfer((), {}, tuple(singles))
    scores = {}
    for case, outcome in outcomes.items():
        scores[case] = outcome.scores
        for learner, score in outcome.scores.items():
            note = f"{score.ratio}; reached {score.reached} of {outcome.maps}; final gap {score.final_gap:.1f}"
            wins = sum(race.steps(learner) < race.steps("plain") for race in outcome.races)
            note += f"; beat plain on {wins}" * (learner != "plain")
            yield Row("library", f"{case}: {learner}", score.steps, "steps", note)
    ours = {case: each["improved"] for case, each in scores.items()}
    floors = {"discovered, stochastic": 1.25, "discovered anew for each map": 1.25, "discovered, deterministic": 1.4}
    for case, floor in floors.items():
        yield target(f"{case}: speed-up", ours[case].speedup, floor)
        yield target(f"{case}: reached", ours[case].reached, maps - 1)
        yield target(f"{case}: final gap", ours[case].final_gap, high=1.5)
    yield target("8 landmarks: speed-up", ours["8 landmarks"].speedup, 1.7)
    yield target("slides' four rules: naive final gap", scores["slides' four rules"]["naive"].final_gap, 20)
    yield target("slides' four rules: final gap", ours["slides' four rules"].final_gap, high=1.5)
    yield target("destination and three harmful: reached", ours["destination and three harmful"].reached, 0.9 * maps)
    yield target("control: speed-up", ours["control"].speedup, 0.85, 1.1)
