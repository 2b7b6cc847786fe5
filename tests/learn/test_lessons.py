from itertools import combinations, product

import numpy as np
import pytest

from nada.experiments.truth import brute_force, checker, solutions
from nada.learn import climb, duel, look_alikes, neighbourhoods, noise, payoff, puzzle, refinement
from nada.learn.systems import COFFEE, LABYRINTH, MAZE, RING, nada_result, worst

LEFT, UP, RIGHT, DOWN = range(4)


def subsets(names):
    return [members for size in range(len(names) + 1) for members in combinations(names, size)]


@pytest.mark.parametrize(("system", "names"), [(LABYRINTH, MAZE.measurables), (COFFEE, tuple(noise.FACTS))])
def test_exact_ambiguity_is_a_plain_count(system, names):
    data = system.environment.exhaustive()
    for members in subsets(names):
        now, after = (table[:, data.indices(members)].tolist() for table in (data.now, data.after))
        outcomes = {}
        for seen, action, reward, then in zip(now, data.actions[:, 0], data.reward, after, strict=True):
            outcomes.setdefault((*seen, action), set()).add((reward, *then))
        assert worst(system, members).ambiguity == max(map(len, outcomes.values())) - 1


def test_the_worst_fork_is_where_it_is_said_to_be():
    for members in climb.SETS:
        found = worst(LABYRINTH, members)
        assert len(look_alikes.fork(members, found.state, found.action)) == found.ambiguity + 1


def test_example_3_4_1():
    verdict = look_alikes.check(("x",), (20, 21), RIGHT)
    assert verdict.right
    assert "(2, 0) the agent gets −1 and sees x = 3. From (2, 1) it gets −5 and sees x = 2" in verdict.text
    assert not look_alikes.check(("x",), (21, 22), RIGHT).right
    assert not look_alikes.check(("x",), (21, 30), RIGHT).right
    assert [look_alikes.pick(("x",), (20,), state) for state in (20, 21, 30)] == [(20,), (20, 21), (30,)]


def test_only_the_opposite_room_is_a_twin():
    assert [state for state in range(1, 8) if refinement.check(state).right] == [4]
    assert "play STEP, DIG, and room 1 gets 0 but room 3 gets +1" in refinement.check(2).text


def test_a_partition_is_called_what_it_is():
    preserves = checker(RING.environment)
    for members in subsets(RING.environment.measurables):
        said = refinement.describe(RING, RING.blocks(members))
        assert ("not a bisimulation" not in said) == preserves(members)
        assert ("coarsest" in said) == (preserves(members) and "room" not in members)
    assert len({refinement.letter(block) for block in range(99)}) == 99


def test_the_game_names_waste_wins_and_their_absence():
    def said(*actions):
        return duel.comment(LABYRINTH, LABYRINTH.game.play((55, 64), actions))

    assert said(LEFT) == (True, "LEFT paid −1 in both. A win is 2 moves away.")
    assert said(LEFT, DOWN) == (False, "DOWN wasted a step. A win was 2 moves away, and it is 2 away now.")
    assert "No win is shorter" in said(LEFT, LEFT, LEFT).text
    assert "It can be done in 3" in said(DOWN, LEFT, LEFT, LEFT).text
    assert "LEFT, LEFT, LEFT" in duel.reveal(LABYRINTH, (55, 64))
    assert "1 & 5, 2 & 6, 3 & 7 and 4 & 8" in duel.check_claim(RING, (1, 5)).text
    assert not duel.check_claim(RING, (1, 4)).right


def test_only_the_true_solutions_end_the_climb():
    assert {members for members in climb.SETS if climb.check(members, ()).right} == set(solutions("labyrinth"))
    dead_ends = [members for members in climb.SETS if "dead end" in climb.check(members, ()).text]
    assert dead_ends == [("x", "d", "m"), ("y", "d", "m")]
    assert "**raised** A from 2 to 9" in climb.describe((("x",), ("x", "m")))
    assert tuple(nada_result().selected) in solutions("labyrinth")


def test_a_jump_in_the_lattice_is_walked_along_its_edges():
    for start, end in product(climb.SETS, repeat=2):
        way = [start, *climb.walk(start, end)]
        assert way[-1] == end
        assert len(way) - 1 == len({*start} ^ {*end})


def groups(epsilon, theta, count, centre=(2.5, 5.0)):
    return [neighbourhoods.neighbourhood(members, centre, epsilon, theta, count) for members in neighbourhoods.SETS]


def test_the_estimate_settles_on_the_share_of_the_strip_that_has_no_wall():
    strip, square = groups(0.5, 0.5, neighbourhoods.MOST_SAMPLES)
    assert strip.estimates[-1] == pytest.approx(0.3, abs=3 * np.sqrt(0.21 / strip.inside.sum()))
    assert square.estimates[-1] == 0
    assert neighbourhoods.check(strip, square).right


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ((1, 1, 4000), "Lower ε"),
        ((0.5, 0.2, 4000), "Raise θ"),
        ((0.05, 0.5, 200), "0 samples"),
        ((0.5, 20, 4000), "lower θ"),
        ((0.5, 0.5, 4000, (5.5, 5.0)), "click by a wall"),
    ],
)
def test_each_bad_setting_gets_its_own_advice(settings, advice):
    verdict = neighbourhoods.check(*groups(*settings))
    assert not verdict.right
    assert advice in verdict.text


def test_an_empty_group_is_no_evidence():
    _, square = groups(0.05, 0.5, 200)
    assert np.isnan(square.estimates[-1])
    assert "no evidence" in str(square)


def test_examples_6_3_1_and_6_4_1():
    assert neighbourhoods.worked_example() == {("x",): [1], ("x", "y"): [0, 0, 1]}


def test_noise_is_all_that_a_true_solution_leaves():
    preserves = checker(COFFEE.environment)
    for members in subsets(tuple(noise.FACTS)):
        assert noise.check(members).right == preserves(members)
        assert all(sum(row.values()) == pytest.approx(1) for row in noise.telling_group(members).kinds.values())
    assert [noise.ambiguity(members) for members in noise.CHOICES] == [1, 3, 3]
    assert [noise.check(members).right for members in noise.CHOICES] == [False, False, True]
    assert noise.telling_group(("SW",)).kinds["rain, no umbrella"] == {"wet, reward 0": 0.95, "dry, reward 0.1": 0.05}


def test_the_puzzle_accepts_the_smallest_covers_and_defeats_greed():
    accepted = [chosen for chosen in subsets(puzzle.PUZZLE.measurables) if puzzle.check(chosen).right]
    assert accepted == list(brute_force(puzzle.PUZZLE))
    assert len(puzzle.PUZZLE.greedy_cover()) > len(accepted[0])


def test_the_right_set_learns_best():
    best, noisy = payoff.curve(("x", "y")), payoff.curve(MAZE.measurables, 2)
    assert (best.rows, noisy.rows) == (99, 396)
    assert payoff.time_to_learn(noisy) > 2 * payoff.time_to_learn(best)
    for members in payoff.TOO_FEW:
        assert climb.ambiguity(members) > 0
        assert payoff.curve(members).goals[:, -5:].mean() < 0.8 * best.goals[:, -5:].mean()
    assert [growth for growth in payoff.GROWTHS if payoff.check(growth).right] == [2.0]
