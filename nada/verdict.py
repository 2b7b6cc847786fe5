"""From a finished search to what can be claimed: the verdict, and the reason for each measurable's fate."""

import numpy as np

from nada.ambiguity.auto import Auto
from nada.ambiguity.auto.association import TESTS
from nada.ambiguity.auto.significance import threshold
from nada.ambiguity.judgement import Extension, Judgement
from nada.result import Dropped, Evidence, Verdict
from nada.transitions import Members, Transitions

RARE = 20
"""An outcome that departs from its usual value fewer times than this cannot show what it depends on."""
ENOUGH_UNDER_NOISE = 2_000


def decide(data: Transitions, judgement: Judgement, stalled: str, auto: Auto | None) -> tuple[Verdict, list[str]]:
    """The verdict on a set, with sentences on what limits it and what to try next."""
    if doubt := _flat(data) or stalled or judgement.doubt or _unsupported(judgement) or _rare(data, judgement):
        return "undecided", [doubt]
    if not auto or not (echo := auto.history(judgement.members)):
        return "sufficient", []
    fact = f"Earlier steps explain {echo.share:.0%} of the ambiguity of {echo.outcome}"
    if echo.hidden_state and not echo.lag:
        remedy = "Keep a clock (--keep), or log the variable that changes with it."
        return "needs-history", [f"{echo.outcome} depends on the time since the episode began. {remedy}"]
    if echo.hidden_state:
        remedy = f"Add lags (--lags {echo.lag} or more), keep a clock if time matters, or log what is missing."
        return "needs-history", [f"{fact}, and no present measurable does. {remedy}"]
    if judgement.support < ENOUGH_UNDER_NOISE:
        return "undecided", [
            f"{fact}. In so few samples, sensor noise cannot be told from a state that is not logged. "
            "Log a longer run, and try --lags 1 or a larger --stride."
        ]
    return "sufficient", [f"{fact}, as they do when sensors are noisy."]


def detectable(data: Transitions, judgement: Judgement) -> float | None:
    """The smallest share of an outcome's leftover variance that a steady effect needs, to be seen half the time."""
    if not judgement.support:
        return None
    evidence = threshold(TESTS * len(data.names) * len(judgement.outcomes))
    return min(float(f"{max(evidence**2 / judgement.support, 0.001):.2g}"), 1.0)


def evidence(data: Transitions, members: Members, without: dict[str, Judgement]) -> dict[str, Evidence]:
    """Why each member is needed, from the judgement of the set without it."""
    found = {}
    for name in members:
        rest = without.get(name)
        helps = rest.extensions if rest else ()
        own = next((item for item in helps if item.name == name), helps[0] if helps else Extension(name, {}, 0.0))
        shown = rest.witness if rest and rest.witness and rest.witness.separator == name else None
        found[name] = Evidence(own.resolves, own.evidence, shown, kept=name in data.kept)
    return found


def dropped(data: Transitions, judgement: Judgement, without: dict[str, Judgement]) -> dict[str, Dropped]:
    """Why each other measurable is left out: the members fix it or do its job, or it has no job.

    One that a stalled search should still have added has no such reason.
    """
    reasons = {}
    for name, values in zip(data.names, data.now.T, strict=True):
        if name in judgement.members or any(item.name == name for item in judgement.extensions):
            continue
        if name not in judgement.determined:
            given = tuple(member for member, rest in without.items() if name in rest.stand_ins(member))
            reasons[name] = Dropped("redundant", given) if given else Dropped("irrelevant")
        elif np.fmax.reduce(values) > np.fmin.reduce(values):
            given = tuple(member for member, rest in without.items() if name not in rest.determined)
            reasons[name] = Dropped("redundant", given or data.kept or judgement.members)
        else:
            reasons[name] = Dropped("constant")
    return reasons


def _flat(data: Transitions) -> str:
    if any(_events(data.outcome(name)[1]) for name in data.outcome_names(())):
        return ""
    return (
        f"{data.target.name} never varies, so nothing is needed to predict it. "
        "Choose another target, or log situations in which it changes."
    )


def _rare(data: Transitions, judgement: Judgement) -> str:
    if len(judgement.members) + len(judgement.determined) == len(data.names):
        return ""  # Nothing is left out that more events could show to matter.
    for name in data.outcome_names(()):
        explained = judgement.members and judgement.outcomes.get(name, 1) < 1e-4
        if not explained and 0 < (count := _events(data.outcome(name)[1])) < RARE:
            times = "once" if count == 1 else f"{count} times"
            return f"{name} departs from its usual value only {times}. Log at least {RARE} such events."
    return ""


def _events(values: np.ndarray) -> int:
    """How many values differ from the commonest, if most are equal."""
    known = values[np.isfinite(values)]
    return int(np.count_nonzero(known != np.sort(known)[len(known) // 2])) if len(known) else 0


def _unsupported(judgement: Judgement) -> str:
    return "" if judgement.support else "No two samples look alike under this set. Use more samples."
