"""Each case with its expected answer."""

from tests.foreign import Case, obs
from tests.foreign.plants import dead_time, drive, fermenter, four_tanks, goals, house, motor, reactor, slow_sum
from tests.foreign.simulators import ROWS, dm_control, gym, popgym, swing_up

POSITION = {"exclude_current_positions_from_observation": False}
BARE = {f"include_{part}_in_observation": False for part in ("cinert", "cvel", "qfrc_actuator", "cfrc_ext")}
DEVELOPED = {
    "inverted-pendulum": Case(gym("InvertedPendulum-v5", distractors=20), obs(1, 3), obs(0, 2)),
    "swimmer": Case(gym("Swimmer-v5", distractors=20), obs(range(4), 5, 6, 7), obs(4)),
    "hopper": Case(gym("Hopper-v5", distractors=20), obs(range(11))),
    "hopper with its position": Case(gym("Hopper-v5", **POSITION), obs(range(1, 12))),
    "half-cheetah": Case(gym("HalfCheetah-v5", distractors=20), obs(range(17))),
    "ant": Case(gym("Ant-v5", include_cfrc_ext_in_observation=False), obs(0, range(2, 27)), obs(1)),
    "humanoid": Case(gym("Humanoid-v5", **BARE), obs(0, range(2, 45)), obs(1)),
    "reacher": Case(gym("Reacher-v5"), ["o4|o8", "o5|o9", "o1|o3", "o6", "o7"], obs(range(4), 8, 9)),
    "lunar-lander": Case(gym("LunarLander-v3", distractors=20), obs(range(6)), obs(6, 7), may_abstain=True),
    "expert pendulum": Case(gym("Pendulum-v1", policy=swing_up), obs(range(3)), may_abstain=True),
    "mountain car that never arrives": Case(gym("MountainCarContinuous-v0"), obs(0, 1), may_abstain=True),
    "goals, 50 episodes": Case(goals(50), ["x", "y", "gx", "gy"]),
    "goals, 1,000 episodes": Case(goals(1000), ["x", "y", "gx", "gy"]),
    "sum of 8": Case(slow_sum(8, 4000), obs(range(8))),
    "sum of 40": Case(slow_sum(40, ROWS), obs(range(40))),
    "one drive": Case(drive, ["x", "heading", "speed", "turn"], options={"target": "x"}, may_abstain=True),
    "dead time of 25 steps": Case(dead_time(25), None, options={"target": "y", "action": "u"}),
    "hopper without speeds": Case(gym("Hopper-v5", hide=range(5, 11)), None),
    "half-cheetah without one leg": Case(gym("HalfCheetah-v5", hide=(2, 3, 4, 11, 12, 13)), None),
    "noisy positions of a cart-pole": Case(popgym("NoisyPositionOnlyCartPoleEasy"), None),
    "bandit": Case(popgym("MultiarmedBanditEasy"), None, may_abstain=True),
}
"""The engine was developed on seeds 0 to 2 of these."""


def _predicting(target, *action):
    return {"target": target, "action": list(action)}


FURTHER = {
    "double pendulum": Case(gym("InvertedDoublePendulum-v5", distractors=10), obs(0, 1, 2, 5, 6, 7), obs(3, 4, 8)),
    "ant with its contact forces": Case(gym("Ant-v5"), obs(0, range(2, 27)), obs(1)),
    "half-cheetah with its position": Case(gym("HalfCheetah-v5", **POSITION), obs(range(1, 18))),
    "swimmer with its position": Case(gym("Swimmer-v5", **POSITION), obs(range(2, 6), 7, 8, 9), obs(6)),
    "pendulum without its speed": Case(gym("Pendulum-v1", hide=[2], distractors=5), None),
    # Random pushes hardly ever lift these poles past the horizontal, so each sine fixes its cosine.
    "dm_control cart-pole": Case(dm_control("cartpole", "swingup", distractors=10), obs(0, 2, 3, 4), obs(1)),
    "dm_control two poles": Case(dm_control("cartpole", "two_poles"), obs(0, 2, range(4, 8)), obs(1, 3)),
    "dm_control acrobot": Case(dm_control("acrobot", "swingup", distractors=10), obs(range(6))),
    "dm_control cheetah": Case(dm_control("cheetah", "run", distractors=10), obs(range(17))),
    "dm_control reacher": Case(dm_control("reacher", "easy"), obs(range(6)), may_abstain=True),
    "dm_control point mass": Case(dm_control("point_mass", "easy"), obs(range(4)), may_abstain=True),
    "dm_control ball in cup": Case(dm_control("ball_in_cup", "catch"), obs(range(8)), may_abstain=True),
    "dm_control cart-pole without speeds": Case(dm_control("cartpole", "swingup", hide=(3, 4)), None),
    "dm_control acrobot without one speed": Case(dm_control("acrobot", "swingup", hide=[5]), None),
    "dm_control cheetah without speeds": Case(dm_control("cheetah", "run", hide=range(8, 17)), None),
    "noisy positions of a pendulum": Case(popgym("NoisyPositionOnlyPendulumMedium"), None),
    "speeds of a cart-pole": Case(popgym("VelocityOnlyCartpoleEasy"), None),
    "repeat the previous card": Case(popgym("RepeatPreviousEasy"), None),
    "repeat the first card": Case(popgym("RepeatFirstEasy"), None),
    "higher or lower": Case(popgym("HigherLowerEasy"), None, may_abstain=True),
    "dead time of 60 steps": Case(dead_time(60), None, options=_predicting("y", "u")),
    "reactor": Case(reactor(), ["temperature", "concentration"], options=_predicting("temperature", "jacket")),
    "reactor without its concentration": Case(
        reactor(hide=["concentration"]), None, options=_predicting("temperature", "jacket")
    ),
    "four tanks": Case(four_tanks(), ["h1", "h3"], options=_predicting("h1", "left", "right")),
    "four tanks without the upper ones": Case(
        four_tanks(hide=["h3", "h4"]), None, options=_predicting("h1", "left", "right")
    ),
    "motor": Case(motor(), ["current", "rotor", "twist", "load"], options=_predicting("load", "volts")),
    "motor without its twist": Case(motor(hide=["twist"]), None, options=_predicting("load", "volts")),
    "house": Case(house(), ["air", "wall", "radiator"], options=_predicting("air", "power")),
    "house without its wall": Case(house(hide=["wall"]), None, options=_predicting("air", "power")),
    "fermenter": Case(fermenter(), ["cells", "substrate"], options=_predicting("cells", "dilution")),
}
"""Systems in no list of known failures."""

HUMANOID = Case(gym("Humanoid-v5"), obs(0, range(2, 45)), obs(1))
"""With all its 348 columns."""
