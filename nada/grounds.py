"""Why each measurable is in the set or out of it, with the figure that says so. All of it is plain text."""

from dataclasses import dataclass

from nada.audit.report import Dropped
from nada.result import Evidence, Result
from nada.transitions import Members
from nada.verdict import OBSTACLES
from nada.words import ceiling, listing, percent

MOST_GIVENS = 5
"""Redundant measurables are grouped by what fixes them. Beyond this many groups, the rest share one."""

_UNPROVEN = "kept only because it cannot be ruled out"
_ORDER = ("unresolved", "after-action", "redundant", "irrelevant", "constant")


@dataclass(frozen=True)
class Ground:
    """One reason, and the measurables that it holds for."""

    reason: str
    figure: str
    """What holds for every one of them. Empty if there is no figure."""
    names: list[str]
    doubtful: bool = False
    """Whether the reason is a warning."""

    def __str__(self) -> str:
        return f"{listing(self.names)}: {self.reason}" + f" ({self.figure})" * bool(self.figure)


def role(why: Evidence) -> str:
    """Why a member is in the set."""
    if why.unresolved:
        return f"{_UNPROVEN} ({OBSTACLES[why.unresolved]})"
    if why.kept:
        return "always kept"
    return f"needed for {listing(why.predicts, 6)}" if why.predicts else "chosen by the search"


def unproven(result: Result) -> list[Ground]:
    """The members that are not shown to be needed."""
    groups: dict[str, list[str]] = {}
    for name, why in result.evidence.items():
        if why.unresolved:
            groups.setdefault(OBSTACLES[why.unresolved], []).append(name)
    return [Ground(_UNPROVEN, obstacle, names, doubtful=True) for obstacle, names in groups.items()]


def left_out(result: Result) -> list[Ground]:
    """Each measurable that is not selected, by reason. What a reader should worry about comes first."""
    grounds, reasons = _missing(result), list(_ORDER)
    if grounds:
        # The audit stops at the first family of tests that refutes a set, so its bounds cover only that family.
        reasons = [reason for reason in reasons if reason not in ("unresolved", "irrelevant")]
        if untested := [name for name, why in result.dropped.items() if why.reason not in reasons]:
            grounds.append(Ground("not ruled out", "the audit stopped once it had refuted the set", untested))
    for reason in reasons:
        dropped = {name: why for name, why in result.dropped.items() if why.reason == reason}
        if reason == "redundant":
            grounds += _redundant(dropped)
        elif dropped:
            grounds.append(_ground(reason, dropped, result.verdict == "undecided"))
    return grounds


def _missing(result: Result) -> list[Ground]:
    missing = result.audit.missing if result.audit else ()
    names = list(dict.fromkeys(name for item in missing for name in (item.name, *item.partners)))
    share = max((share for item in missing for share in item.resolves.values()), default=0)
    figure = f"{'the best ' * (len(names) > 1)}removes {percent(share)} of an outcome's held-out error"
    return [Ground("missing from the set", figure, names, doubtful=True)] * bool(names)


def _redundant(dropped: dict[str, Dropped]) -> list[Ground]:
    groups: dict[Members, list[str]] = {}
    for name, why in dropped.items():
        groups.setdefault(why.given, []).append(name)
    named = list(groups)
    if len(groups) > MOST_GIVENS + 1:
        shared = (given for given, names in groups.items() if len(names) > 1)
        named = sorted(shared, key=lambda given: -len(groups[given]))[:MOST_GIVENS]
    parts = {f"redundant given {listing(given, 6) or 'the set'}": groups[given] for given in named}
    rest = [name for name, why in dropped.items() if why.given not in named]
    return [
        Ground(reason, _unexplained([dropped[name].unexplained for name in names]), names)
        for reason, names in [*parts.items(), ("redundant given various members", rest)]
        if names
    ]


def _unexplained(shares: list[float | None]) -> str:
    if (worst := _worst(shares)) is None:
        return ""
    return f"at most {ceiling(worst)} unexplained" if worst else "0% unexplained"


def _ground(reason: str, dropped: dict[str, Dropped], undecided: bool) -> Ground:
    names, worst = list(dropped), _worst([why.bound for why in dropped.values()])
    each = "each " * (len(names) > 1)
    match reason:
        case "constant":
            return Ground("constant", "the same in every row", names)
        case "after-action":
            return Ground("written after the action", "so no part of a state", names, doubtful=True)
        case "unresolved":
            figure = f"{each}may explain up to {ceiling(worst)} of an outcome" if worst else ""
            return Ground("not ruled out", figure, names, doubtful=True)
    # The set may grow, and its outcomes with it. A bound of 0 here means that no outcome could be tested.
    if undecided:
        figure = f"{each}explains at most {ceiling(worst)} of this set's outcomes" if worst else ""
        return Ground("not seen to help", figure, names)
    return Ground(
        "irrelevant", "" if worst is None else f"{each}explains at most {ceiling(worst)} of any outcome", names
    )


def _worst(shares: list[float | None]) -> float | None:
    """A result of version 1 has no figures."""
    return max((share for share in shares if share is not None), default=None)
