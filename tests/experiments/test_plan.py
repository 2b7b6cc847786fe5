import pytest

from nada.errors import NadaError
from nada.experiments.plan import Cell, Plan


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("kappa", "0:6:7", (0, 1, 2, 3, 4, 5, 6)),
        ("kappa", "0:1:5", (0, 0.25, 0.5, 0.75, 1)),
        ("kappa", "0:0.5:5", (0, 0.125, 0.25, 0.375, 0.5)),
        ("kappa", "-1:1:4", (-1, -0.333, 0.333, 1)),
        ("rho", "0.1:10:5:log", (0.1, 0.32, 1, 3.2, 10)),
        ("rho", "10,1,3,1", (1, 3, 10)),
        ("neighbour_count", "2:4:10", (2, 3, 4)),
        ("algorithm", "9,1-printed", ("9", "1-printed")),
    ],
)
def test_values_are_read_from_text(name, text, values):
    assert Plan.of("labyrinth", {name: text}, "thesis").vary[name] == values


@pytest.mark.parametrize(
    ("vary", "options", "words"),
    [
        ({}, {}, "one or two parameters"),
        ({"rho": [1], "samples": [100], "group_count": [5]}, {}, "one or two parameters"),
        ({"seed": [1, 2]}, {}, "cannot be varied"),
        ({"kappa": [1, 2]}, {}, "auto estimator does not use kappa"),
        ({"rho": [1, 2]}, {"kappa": 2}, "auto estimator does not use kappa"),
        ({"rho": "5:1:3"}, {}, "must rise"),
        ({"rho": "0:1:3"}, {}, "rho must be a number from 0.001"),
        ({"rho": "nan,1"}, {}, "rho must be a number"),
        ({"rho": "1:2:1000000000000"}, {}, "from 2 to 100"),
        ({"rho": "1:2"}, {}, "Cannot read"),
        ({"rho": []}, {}, "1 to 100 values"),
        ({"rho": 3}, {}, "1 to 100 values"),
        ({"samples": range(10, 10**12)}, {}, "1 to 100 values"),
        ({"kappa": "0:6:4:log"}, {"estimator": "thesis"}, "above 0"),
        ({"algorithm": "1:9:3"}, {"estimator": "thesis"}, "has no range"),
        ({"rho": [1]}, {"rho": 2}, "both varied and fixed"),
        ({"rho": [1]}, {"seeds": 0}, "seeds must be"),
        ({"rho": [1]}, {"seed": 2**32 - 1}, "last seed"),
        ({"rho": [1]}, {"estimator": "best"}, "estimator must be"),
        ({"rho": [1]}, {"colour": 1}, "no parameter 'colour'"),
        ({"rho": "1:9:100", "samples": "100:10000:100"}, {}, "needs 30,000 runs"),
    ],
)
def test_bad_requests_are_refused(vary, options, words):
    with pytest.raises(NadaError, match=words):
        Plan.of("labyrinth", vary, **options)


def test_a_plan_counts_its_runs_and_shares_those_that_cannot_differ():
    plan = Plan.of("labyrinth", {"kappa": [0, 1, 2], "rho": [1, 3]}, "both", seeds=2, seed=7)
    assert len(plan) == 24
    assert plan.seeds == (7, 8)
    assert len({plan.trial(cell, 7) for cell in plan.cells()}) == 6 + 2
    assert plan.trial(Cell("thesis", (2.0, 3.0)), 8).arguments.items() >= {"kappa": 2, "rho": 3, "seed": 8}.items()
