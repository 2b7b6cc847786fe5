"""How often a default run gives a smallest correct set, over fresh seeds of each environment."""

from collections import Counter

import nada
from nada.environments import ENVIRONMENTS
from nada.experiments.truth import grade
from tests.benchmarks import Row


def rows(bench):
    seeds = range(bench.seed, bench.seed + bench.size(50, 2))
    for name in bench.size(ENVIRONMENTS, ["labyrinth", "mountain-car"]):
        chosen, misses = Counter(), []
        for seed in seeds:
            result = nada.run(name, seed=seed)
            members, mark = ", ".join(result.selected), grade(name, result.selected)
            chosen[members] += 1
            if (mark, result.verdict) != ("right", "sufficient"):
                misses.append(f"seed {seed} gave {{{members}}}: {mark}, {result.verdict}")
        [(usual, count)] = chosen.most_common(1)
        note = "; ".join([f"{{{usual}}} in {count}", *misses])
        yield Row("library", name, len(seeds) - len(misses), f"of {len(seeds)} right", note)
