"""Why our tables differ from the printed ones, by table number."""

ALWAYS = {
    "5.1": "With the twelve functions as the thesis prints them, each of its ten pairs leaves some cells alike that "
    "end differently. It does not print its other 81 functions, so ours stand in for them.",
    "5.4": "Our Algorithm 2 follows every extension that resolves a conflict, not only the tied best, so its coverage "
    "is higher.",
    "6.1": "The printed runs kept adding measurables and never ended. Ours judge each set once, so they do end.",
    "6.2": "Four of the printed sets pair d = |x − y| with one coordinate. That is no rare ambiguity: (4, 3) and "
    "(4, 5) share x and d, and half of all positions have such a twin.",
    "6.4": "A threshold grows with the steps that the samples take, and the thesis does not give its start states. So "
    "the trend carries over, from too many measurables down to none, and the values of κ at which it turns do not. "
    "The thesis gives one row for κ in [0.4, 2) and one for [0, 0.4); we run 1 and 0.2.",
    "7.8": "Run 10 ends at {x, y, vy, F5}, and F5 = xy says nothing of vx.",
}
"""What a reader should know, whatever the reruns give."""

_FEW = (
    "We add a measurable only when its help stands above chance, where the thesis takes any fall in A, and "
    "{groups} seldom show that much."
)
_WIDE = (
    "On our samples κ = {kappa} makes a threshold wider than any step that the {body} takes, so its position never "
    "looks ambiguous and its velocity is not missed. N_max = 1,000 also leaves most groups unfilled."
)
_DISTANCE = _FEW.format(groups="5 groups of 3") + " The thesis states no ρ or κ for this table, so those are ours."

IF_WORSE = {
    "5.1": "Our preset here is Algorithm 1 with the outcome held fixed while an extension is judged.",
    "6.2": _FEW.format(groups="3 groups of 5") + " With GroupCount = 20 it succeeds.",
    "7.1": "There are a million pairs of cell and action, so a wait of N_max = 1,000 steps almost never brings a "
    "look-alike in both coordinates. We also shuffle the steps, so a walker's return to its own cell does not help. "
    "With the simulator, the same parameters succeed.",
    "7.3": "The reward is −1 on 94% of steps. " + _FEW.format(groups="10 groups of 5"),
    "7.4": _FEW.format(groups="5 groups of 10"),
    "7.5": "On our samples ρ = 0.2 makes groups and thresholds so wide that the cart's and the pole's effects vanish "
    "inside them. With ρ = 0.5 it succeeds.",
    "7.6": _WIDE.format(kappa=3, body="car"),
    "7.7": _WIDE.format(kappa=3, body="car"),
    "7.8": _WIDE.format(kappa=4.5, body="ball"),
    "7.9": _DISTANCE,
    "7.10": _DISTANCE,
}
"""Why the rerun on the published parameters falls short. It is shown only if it does."""
