"""Lesson 6: in the Coffee Task, chance forks even the right abstraction (thesis §7.2)."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from nada.explain import braces
from nada.learn.systems import COFFEE, worst
from nada.learn.words import Feedback
from nada.theory.bisimulation import OVER, Odds, odds
from nada.transitions import Members

FACTS = {
    "SW": ("wet", "dry", "wet"),
    "SC": ("coffee", "no coffee", "coffee"),
    "SR": ("rain", "no rain", "rain"),
    "SU": ("umbrella", "no umbrella", "umbrella"),
    "SL": ("office", "at the shop", "in the office"),
}
"""A plain name for each measurable, and for its two values."""
DEEDS = {"GO": "cross the street", "BUY": "buy coffee", "GIVE": "hand over coffee", "TAKE": "take the umbrella"}
CHOICES: tuple[Members, ...] = (("SW",), ("SW", "SR", "SU"), tuple(FACTS))


@dataclass(frozen=True)
class Group:
    """One abstract state and one action."""

    sight: str
    action: str
    kinds: dict[str, dict[str, float]]
    """For each kind of state in the group, the probability of each outcome. One kind means noise alone."""


def name(members: Members) -> str:
    return braces(FACTS[member][0] for member in members)


def ambiguity(members: Members) -> int:
    return worst(COFFEE, members).ambiguity


def _value(state: int, member: str) -> int:
    return int(COFFEE.model.states[state, COFFEE.environment.measurables.index(member)])


def _facts(state: int, members: Members) -> str:
    return ", ".join(FACTS[member][1 + _value(state, member)] for member in members)


def _gap(first: Odds, second: Odds) -> float:
    """The total variation distance."""
    return 1 - sum(min(chance, dict(second).get(outcome, 0)) for outcome, chance in first)


def _shared(states: list[int], among: Members) -> Members:
    return tuple(member for member in among if len({_value(state, member) for state in states}) == 1)


def _interest(kinds: dict[Odds, list[int]]) -> tuple[float, int]:
    return max((round(_gap(*pair), 6) for pair in combinations(kinds, 2)), default=0), max(map(len, kinds))


def _label(states: list[int], group: list[int], hidden: Members) -> str:
    """What these states have in common, and whether that singles them out of their group."""
    shared = _shared(states, hidden)
    facts = _facts(states[0], shared)
    if not hidden:
        return "nothing is unseen"
    if sum(_facts(state, shared) == facts for state in group) == len(states):
        return facts
    return f"{facts}, otherwise" if facts else "otherwise"


@cache  # Bounded by the 32 sets.
def telling_group(members: Members) -> Group:
    """The group whose states' odds differ most or, if none differ, the one with most outcomes."""
    blocks = COFFEE.blocks(members).tolist()
    groups: dict[tuple[int, int], dict[Odds, list[int]]] = defaultdict(lambda: defaultdict(list))
    for state, results in enumerate(odds(COFFEE.model, COFFEE.blocks(members))):
        for action, result in enumerate(results):
            groups[blocks[state], action][result].append(state)
    (_, action), kinds = max(groups.items(), key=lambda item: _interest(item[1]))
    group = [state for states in kinds.values() for state in states]
    ends = [blocks.index(block) for result in kinds for (_, block), _ in result if block != OVER]
    changing = tuple(member for member in members if member not in _shared(ends, members))
    hidden = tuple(member for member in FACTS if member not in members)

    def outcome(reward: float, block: int) -> str:
        after = "delivered" if block == OVER else _facts(blocks.index(block), changing)
        return ", ".join(filter(None, (after, f"reward {reward:g}")))

    rows = {
        _label(states, group, hidden): {outcome(*end): chance for end, chance in result}
        for result, states in sorted(kinds.items(), key=lambda kind: len(kind[1]))
    }
    return Group(_facts(group[0], members) or "nothing", DEEDS[COFFEE.environment.actions[action]], rows)


def describe(members: Members) -> str:
    start = f"{name(members)} has **A = {ambiguity(members)}**."
    if len(telling_group(members).kinds) > 1:
        return f"{start} The bars differ, so something unseen changes the odds: **real ambiguity**."
    return f"{start} Nothing unseen changes these odds: **only noise**."


def check(members: Members) -> Feedback:
    group = telling_group(members)
    if len(group.kinds) > 1:
        return Feedback(
            False,
            f"When it tries to {group.action}, “{next(iter(group.kinds))}” changes the odds, and the robot cannot "
            "see that. So A alone, however low, does not tell a good set from a bad one.",
        )
    return Feedback(
        True,
        f"Its {ambiguity(members) + 1} outcomes come from chance alone, and no measurable can explain a coin flip. "
        "So NADA does not wait for A = 0. It stops when no measurable changes the odds.",
    )
