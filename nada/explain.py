"""A result, a step and a witness in plain words. These are plain text: whoever shows them escapes them."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from nada.ambiguity.judgement import Case, Judgement, Value, Witness
from nada.result import Result
from nada.search.steps import Step
from nada.transitions import TERMINATED
from nada.words import listing, series

Namer: TypeAlias = Callable[[Case], str]
"""Says which sample a case is, such as "(2, 0)" or "row 17"."""

_SCANNED = {
    "all": " A scan of every set of this size found no others.",
    "well-conditioned": " Every set of this size was tried, but an ill-conditioned one may be missing.",
    "partial": " The scan stopped at its limit, so there may be more.",
}


def braces(members: Iterable[str]) -> str:
    """A set of measurables, such as {x, y}."""
    return f"{{{listing(members)}}}"


def number(value: Value, digits: int = 3) -> str:
    """A value as a reader would write it."""
    if value is None or isinstance(value, str):
        return "blank" if value is None else listing([value])
    whole = abs(value) < 1e15 and (value == round(value) or abs(value) >= 10**digits)
    return (f"{round(value)}" if whole else f"{value:.{digits}g}").replace("-", "−")


def change(before: float, after: float) -> str:
    """A difference with its sign."""
    return "+" * (after > before) + number(after - before)


def by_row(case: Case) -> str:
    return f"row {case.row}"


def answer(result: Result) -> str:
    """The answer with its alternatives, and how far it is proven. `result.advice` is not included."""
    return f"{headline(result)} {support(result)}"


def headline(result: Result) -> str:
    """The verdict in one short sentence."""
    chosen = braces(result.selected)
    if result.verdict == "undecided" and not result.judgement.stable:
        return f"The search stopped at {chosen} with ambiguity left."
    if result.verdict == "undecided":
        return "Undecided: this run cannot name the state." + (
            f" The best guess is {chosen}." if result.selected else ""
        )
    if result.verdict == "needs-history":
        return f"No set of these measurables is a state: earlier rows matter too. The nearest is {chosen}."
    return f"The state is {chosen}." if result.selected else "No measurable is needed."


def support(result: Result, most: int = 3) -> str:
    """What the answer means, whether it is smallest, and which other sets do as well."""
    size, total, target = len(result.selected), len(result.measurables), _target(result.source.target)
    others = [braces(members) for members in result.solutions[1:]]
    named = series(others[:most] + ([f"{len(others) - most} more"] if len(others) > most else []))
    alternatives = f" {named} {'do' if len(others) > 1 else 'does'} just as well." if others else ""
    if result.verdict != "sufficient":
        return f"It rests on {result.judgement.support:,} samples that had look-alikes.{alternatives}"
    if not size:
        return f"None of the {total} helps to predict {target}."
    claim = f"These {size} of the {total} measurables predict {target} and their own next values"
    if size == total:
        claim = f"All {total} measurables together predict {target} and their own next values"
    if size == 1:
        claim = f"This 1 of the {total} measurables predicts {target} and its own next value"
    proof = "and no smaller set does" if result.minimality == "smallest" else "and none can be removed"
    return f"{claim}, {proof}.{alternatives}{_SCANNED.get(result.listing, '')}"


def explain(step: Step, name: Namer = by_row) -> str:
    """What the search did at this step, and what it found there."""
    return " ".join(filter(None, (move(step), finding(step.judgement, name), step.note)))


def move(step: Step) -> str:
    """How the search reached this step's set."""
    here, added, removed = braces(step.members), series(step.added), series(step.removed)
    if step.parent is None or not (added or removed):
        if step.kind == "start":
            return f"Start from {here}." if step.members else "Start with no measurables."
        return f"Try {here}."
    verbs = ("Swap", "Add", "Remove") if step.adopted else ("Try swapping", "Try adding", "Try removing")
    if added and removed:
        return f"{verbs[0]} {removed} for {added}, giving {here}."
    return f"{verbs[1]} {added}, giving {here}." if added else f"{verbs[2]} {removed}, leaving {here}."


def finding(judgement: Judgement, name: Namer = by_row) -> str:
    """What is wrong with a set, by its witness, or that nothing is."""
    if not judgement.support:
        return "No two samples look alike under this set, so there is no evidence for it or against it."
    if judgement.extensions:
        best = judgement.extensions[0]
        shown = describe(judgement.witness, name) if judgement.witness else f"{series([best.name])} would help."
        return shown + (f" It helps only together with {series(best.partners)}." if best.partners else "")
    if judgement.doubt:
        return f"No addition is seen to help, but that cannot be trusted. {judgement.doubt}"
    if judgement.witness and judgement.ambiguity > 0:
        return f"No addition is seen to help. {describe(judgement.witness, name)}"
    if judgement.ambiguity > 0:
        return "No addition is seen to help with the ambiguity that remains."
    return "Samples that look alike now always end alike: these samples show no ambiguity."


def describe(witness: Witness, name: Namer = by_row) -> str:
    """Two samples that look alike and end differently, and what tells them apart."""
    first, second, separator = witness.first, witness.second, witness.separator
    members = [member for member in first.values if member != separator]
    one, other = name(first), name(second)
    pair = f"{one[:1].upper()}{one[1:]} and {other}"
    if one == other:
        pair = f"Two visits to {one}"
    alike = f"{pair} look alike under {braces(members)}" if members else f"{pair} then look alike"
    if separator is None:
        verdict = "No measurable left out accounts for that."
    else:
        values = " against ".join(_contrast(first.values.get(separator), second.values.get(separator)))
        verdict = f"{series([separator])} tells them apart ({values})."
    return f"{alike}, but {_difference(witness, members)}. {verdict}"


def _difference(witness: Witness, members: list[str]) -> str:
    one, other = _contrast(witness.first.outcome, witness.second.outcome)
    action, outcome = _action(witness.action), series([witness.outcome])
    if witness.outcome in members:
        starts = witness.first.values[witness.outcome], witness.second.values[witness.outcome]
        match (*starts, witness.first.outcome, witness.second.outcome):
            case (float(start), float(other_start), float(end), float(other_end)):
                one, other = change(start, end), change(other_start, other_end)
                if one != other:
                    return f"{action} moves {outcome} by {one} in one and by {other} in the other"
        one, other = _contrast(witness.first.outcome, witness.second.outcome)
        return f"{action} takes {outcome} to {one} in one and to {other} in the other"
    if witness.outcome == TERMINATED:
        return f"{action} ends the episode from only one of them"
    verb = "pays" if witness.outcome.lower() == "reward" else f"makes {outcome}"
    return f"{action} {verb} {one} from one and {other} from the other"


def _action(action: dict[str, Value]) -> str:
    values = list(action.values())
    if len(values) == 1 and isinstance(values[0], str) and values[0][:1].isalpha():
        return number(values[0])
    return listing([f"{name} = {number(value)}" for name, value in action.items()], 3) or "the next step"


def _contrast(one: Value, other: Value) -> tuple[str, str]:
    """Two values with as many digits as it takes to see that they differ."""
    digits = next((n for n in range(3, 16) if number(one, n) != number(other, n)), 3)
    return number(one, digits), number(other, digits)


def _target(name: str) -> str:
    return "the reward" if name.lower() == "reward" else series([name])
