"""Finding no extension is not always evidence that there is none. The thesis takes it to be."""

from nada.ambiguity.judgement import Extension, Judgement
from nada.ambiguity.thesis.comparison import EVIDENCE, Tally
from nada.ambiguity.thesis.lens import Lens

NEARLY_ALL, FEW, NOTICEABLE = 0.9, 0.1, 0.02
ENOUGH_EVENTS = 10
ENOUGH_CONFLICTS = 200
"""With this many, a candidate that resolves a quarter of them passes the test about half the time."""

_FILL = "Lower ρ, or raise N_max or the number of samples."
_REPEAT = "Raise GroupCount, NeighbourCount or MaxFailureCount."


def doubt(lens: Lens, judgement: Judgement, tally: Tally, places: int | None) -> str:
    """Why a set that was not extended may be insufficient all the same, or "".

    `places` is how many look-alikes were wanted, or None if groups were not meant to fill.
    """
    if judgement.support < EVIDENCE**2:
        remedy = _REPEAT if judgement.support == places else _FILL
        return f"Only {judgement.support} look-alikes were found, too few to show any ambiguity. {remedy}"
    return _thresholds(lens, judgement) or (
        _power(lens, judgement, tally, places) if places and lens.candidates else ""
    )


def masked(by_count: tuple[Extension, ...]) -> str:
    """The doubt if counting conflicts shows extensions where the distance Λ shows none, or "".

    A measurable that sets the size of a move, but not its direction, leaves fewer conflicts and longer ones.
    """
    if not by_count:
        return ""
    return f"Adding {by_count[0].name} leaves fewer conflicts, but they lie further apart. Choose the box Λ."


def _thresholds(lens: Lens, judgement: Judgement) -> str:
    limits = lens.limits
    for name, channel, theta in zip(lens.names, lens.channels, lens.theta, strict=True):
        if 0 < (spread := limits.spread[channel]) <= theta:
            return (
                f"The threshold θ of {name} ({theta:.3g}) exceeds every difference in it ({spread:.3g}), "
                "so it can never look ambiguous. Lower κ or raise ρ."
            )
        if judgement.outcomes[name] > NEARLY_ALL and lens.candidates and not limits.discrete[channel]:
            return (
                f"The threshold θ of {name} ({theta:.3g}) is so small that nearly all look-alikes end differently, "
                "whichever measurable is added. Raise κ or lower ρ."
            )
    return ""


def _power(lens: Lens, judgement: Judgement, tally: Tally, places: int) -> str:
    if judgement.support < FEW * places:
        return f"The groups did not fill: {judgement.support:,} of {places:,} look-alikes were found. {_FILL}"
    if 0 < lens.limits.eventful * judgement.support < ENOUGH_EVENTS:
        return f"{lens.names[0]} changes too seldom for {judgement.support:,} look-alikes to show why. {_REPEAT}"
    if (FEW * tally.unfilled > tally.conflict + 1).any():
        return f"Ambiguity remains, but the finer groups did not fill, so some extensions went untried. {_FILL}"
    for name, conflicts in zip(lens.names, tally.count.max(axis=0), strict=True):
        if judgement.outcomes[name] > NOTICEABLE and conflicts < ENOUGH_CONFLICTS:
            return f"Ambiguity remains in {name}, with too few samples to tell what resolves it. {_REPEAT}"
    if ((tally.evidence >= EVIDENCE - 1.5) & (tally.shares >= 0.5)).any():
        return f"An extension seemed to help, but on too few samples to tell. {_REPEAT}"
    return ""
