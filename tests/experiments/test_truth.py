import pytest

from nada.environments import ENVIRONMENTS, environment
from nada.errors import NadaError
from nada.experiments.truth import brute_force, grade, solutions


@pytest.mark.parametrize("name", ["labyrinth", "coffee"])
def test_brute_force_finds_the_listed_solutions(name):
    assert set(brute_force(environment(name))) == set(solutions(name))


def test_the_wide_labyrinths():
    assert len(solutions("labyrinth-100")) == 46
    assert solutions("labyrinth-universal") == (("o",),)


@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_every_environment_has_solutions_of_one_size_in_column_order(name):
    measurables = environment(name).measurables
    assert len({len(members) for members in solutions(name)}) == 1
    assert all(list(members) == sorted(members, key=measurables.index) for members in solutions(name))


@pytest.mark.parametrize(
    ("name", "members", "expected"),
    [
        ("labyrinth", "s y", "right"),
        ("labyrinth", "", "too small"),
        ("labyrinth", "x y m", "too large"),
        ("labyrinth", "y d m", "too large"),
        ("labyrinth", "x d", "wrong"),
        ("labyrinth", "x qx qy", "wrong"),
        ("labyrinth-100", "F93 F42", "wrong"),
        ("coffee", "SW SC SL S6 S9", "right"),
        ("cartpole-simple", "c v", "too small"),
        ("cartpole-simple", "s c a k", "too large"),
        ("pinball", "x y vy F5", "wrong"),
    ],
)
def test_grades(name, members, expected):
    assert grade(name, members.split()) == expected


def test_an_unknown_measurable_is_refused():
    with pytest.raises(NadaError, match="'z' is not a measurable of labyrinth"):
        grade("labyrinth", ["x", "z"])
