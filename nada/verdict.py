"""From an audited set to what can be claimed of it: the verdict, with what limits it and what to try next."""

from typing import Literal, TypeAlias

import numpy as np

from nada.advice import Advice, Remedy
from nada.audit.report import History, Obstacle, Review
from nada.parameters import SPECS
from nada.transitions import Members, Transitions
from nada.words import many, percent, series

Verdict: TypeAlias = Literal["sufficient", "needs-history", "undecided"]

OBSTACLES: dict[Obstacle, str] = {
    "action": "the action gives it away, so their effects cannot be told apart",
    "collinear": "it keeps too close to the selected measurables for their effects to be told apart",
    "seldom": "it moved too seldom to show what it does",
    "shocks": "it is jolted by the same events that the set cannot predict",
    "weak": "its effect cannot be bounded closely enough",
}


def decide(data: Transitions, review: Review, doubt: str, blamed: tuple[Remedy, ...]) -> tuple[Verdict, list[Advice]]:
    """`doubt` is the search's own, and `blamed` the settings that held it back."""
    if flat := _flat(data):
        return "undecided", [flat]
    doubts = [Advice(text) for text in (doubt or review.doubt,) if text]
    if review.audit.missing:
        return "undecided", [*doubts, _refuted(review, blamed)]
    if doubts:
        return "undecided", doubts
    history = review.audit.history
    if history and history.hidden and history.outcome not in review.events:
        return "needs-history", [_past(history)]
    if thin := _thin(data, review):
        return "undecided", [thin]
    return "sufficient", [_past(history)] if history else []


def set_aside(leaks: Members, target: str) -> Advice:
    """On columns that go with their row's random action."""
    one = len(leaks) == 1
    fate = "The target is one of them." if target in leaks and not one else ""
    return Advice(
        f"{series(leaks)} {'goes' if one else 'go'} with the random action of the same row, so "
        f"{'it was' if one else 'they were'} written after it, and cannot be part of a state. {fate}".strip(),
        (Remedy("shift"),),
    )


def _flat(data: Transitions) -> Advice | None:
    values = (data.outcome(name)[1] for name in data.outcome_names(()))
    if any(np.fmax.reduce(column) > np.fmin.reduce(column) for column in values):
        return None
    return Advice(
        f"{data.target.name} never varies, so nothing is needed to predict it. "
        "Choose another target, or log situations in which it changes."
    )


def _refuted(review: Review, blamed: tuple[Remedy, ...]) -> Advice:
    settings = series(SPECS[remedy.name].label for remedy in blamed if remedy.name != "estimator")
    cause = (
        f" The estimator missed that with this {settings}."
        if settings
        else " The estimator missed that." * bool(blamed)
    )
    return Advice(f"The audit refutes this set. {review.audit.refutation}{cause}", blamed)


def _thin(data: Transitions, review: Review) -> Advice | None:
    """Why a log that refutes nothing shows too little."""
    history = review.audit.history
    for name, count in review.events.items():
        return Advice(f"{name} surprises only about {many(count, 'time')}, too few to find why. Log more such events.")
    if review.wanted:
        return Advice(
            f"{many(review.audit.samples, 'sample')} cannot rule out that something else matters. "
            f"Use more samples, about {float(f'{review.wanted:.1g}'):,.0f}."
        )
    if history and history.cause == "unclear":
        return _past(history)
    for name, obstacle in review.obstacles.items():
        return Advice(f"{series([name])} cannot be ruled out: {OBSTACLES[obstacle]}. Keep it, or explore more.")
    if review.by_action:
        return Advice(
            f"Only the action is seen to move {data.target.name}, so the task may never have happened in this log. "
            "Log a policy that gets further."
        )
    if review.unsearched:
        return Advice(
            f"Nothing is seen to move {data.target.name}, but the parity of more than {review.audit.jointly} "
            "two-valued measurables could. Ignore some of them."
        )
    return None


def _past(history: History) -> Advice:
    reach = "Earlier steps of the episode remove" if history.lag is None else f"The last {history.lag} steps remove"
    reach = "The last step removes" if history.lag == 1 else reach
    fact = f"{percent(history.share)} of the held-out error in {series([history.outcome])}"
    match history.cause:
        case "clock":
            text = f"The time since the episode began removes {fact}, and no measurable does."
            return Advice(text, (Remedy("clock"),))
        case "state":
            remedies = () if history.lag is None else (Remedy("lags", history.lag),)
            return Advice(
                f"{reach} {fact}, and no present measurable does. A variable is missing from the log.", remedies
            )
        case "noise":
            return Advice(f"{reach} {fact}, but only by averaging out the noise of a sensor.")
        case "saturation":
            return Advice(f"{reach} {fact}, but only while a measurable sits at the limit of its range.")
    return Advice(
        f"{reach} {fact}. The log visits too few situations to tell whether a variable is missing. "
        "Use more samples, from more varied runs."
    )
