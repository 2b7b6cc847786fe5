from itertools import combinations, product

import pytest

from nada.environments import environment
from nada.theory.game import Game


def trace(model, state, actions):
    seen = []
    for action in actions:
        if state == len(model.states):
            break
        reward, state = model.rewards[state, action, 0], model.successors[state, action, 0]
        seen.append((reward, state == len(model.states)))
    return seen


def shortest(model, pair, start=()):
    """By trying every sequence. n states that differ at all differ within n moves."""
    for length in range(len(model.states) + 1):
        for rest in product(range(model.successors.shape[1]), repeat=length):
            if trace(model, pair[0], start + rest) != trace(model, pair[1], start + rest):
                return len(start + rest)
    return None


def test_the_game_agrees_with_trying_every_sequence(random_model):
    lengths = set()
    for seed in range(150):
        model = random_model(seed)
        game = Game(model)
        for pair in combinations(range(len(model.states)), 2):
            best, win = shortest(model, pair), game.shortest_win(pair)
            lengths.add(best)
            assert game.distance(pair) == best
            if best is None:
                assert win is None
                assert all(shortest(model, safe) is None for safe in game.safe_pairs(pair))
            else:
                actions = [turn.action for turn in win]
                assert len(actions) == best
                assert trace(model, pair[0], actions) != trace(model, pair[1], actions)
                assert game.play(pair, [*actions, 0]) == win
            for action in range(model.successors.shape[1]):
                assert game.turn(pair, action).wasted == (shortest(model, pair, (action,)) != best)
    assert lengths >= {None, 1, 2, 3}


def test_example_3_4_1_is_won_by_going_right():
    turn = Game(environment("labyrinth").model()).turn((20, 21), 2)
    assert (turn.rewards, turn.after, turn.left) == ((-1, -5), (30, 21), 0)


def test_chance_is_refused():
    with pytest.raises(ValueError, match="deterministic"):
        Game(environment("coffee").model())
