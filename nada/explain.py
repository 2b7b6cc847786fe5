"""A result, a step and a witness in plain words. These are plain text: whoever shows them escapes them."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from nada.ambiguity.judgement import Case, Judgement, Value, Witness
from nada.result import Result
from nada.search.steps import Step
from nada.transitions import TERMINATED
from nada.words import listing, many, series

Namer: TypeAlias = Callable[[Case], str]
"""Says which sample a case is, such as "(2, 0)" or "row 17"."""

LONGEST_SET = 8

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
    if result.verdict == "undecided":
        # Once the audit has moved the search on, the estimator's objections are no longer why it stopped.
        if not result.judgement.stable and not any(step.kind == "audit" and step.adopted for step in result.path):
            return f"The search stopped at {chosen} with ambiguity left."
        if refuted(result):
            return f"The estimator chose {chosen if result.selected else 'the empty set'}, but that is not the state."
        return "Undecided: this run cannot name the state." + f" The best guess is {chosen}." * bool(result.selected)
    if result.verdict == "needs-history":
        return f"No set of these measurables is a state: earlier rows matter too. The nearest is {chosen}."
    if _unresolved(result):
        return f"The state is within {chosen}."
    return f"The state is {chosen}." if result.selected else "No measurable is needed."


def refuted(result: Result) -> bool:
    """Whether the audit found a left-out measurable that the selected set needs."""
    return bool(result.audit and result.audit.missing)


def support(result: Result, most: int = 3) -> str:
    """What the answer means, whether it is smallest, and which other sets do as well."""
    size, total, target = len(result.selected), len(result.measurables), _target(result.source.target)
    others = solutions(result)[1:]
    named = series(others[:most] + ([f"{len(others) - most} more"] if len(others) > most else []))
    verb = "do" if len(others) > 1 else "does"
    alternatives = f" {named[:1].upper()}{named[1:]} {verb} just as well." if others else ""
    if result.verdict != "sufficient":
        if refuted(result):  # The audit has seen only this set, and says nothing of the others.
            alternatives = f" The estimator rates {named} as highly." if others else ""
        if result.audit and (result.verdict == "needs-history" or result.judgement.stable):
            return f"The audit tested it on {many(result.audit.samples, 'sample')}.{alternatives}"
        return f"It rests on {result.judgement.support:,} samples that had look-alikes.{alternatives}"
    if not size:
        return f"None of the {total} helps to predict {target}."
    claim = f"These {size} of the {total} measurables predict {target} and their own next values"
    if size == total:
        claim = f"All {total} measurables together predict {target} and their own next values"
    if size == 1:
        which = f"Of the {total} measurables, this one" if total > 1 else "The only measurable"
        claim = f"{which} predicts {target} and its own next value"
    return f"{claim}{_proof(result)}{alternatives}{_SCANNED.get(result.listing, '')}"


def solutions(result: Result) -> list[str]:
    """Each solution's name. Long sets would all be cut short alike, so the others are named by how they differ."""
    first, *others = result.solutions
    if len(first) <= LONGEST_SET:
        return [braces(members) for members in result.solutions]
    changes = (([n for n in other if n not in first], [n for n in first if n not in other]) for other in others)
    return [braces(first), *(f"the set with {series(added)} for {series(removed)}" for added, removed in changes)]


def _proof(result: Result) -> str:
    if doubtful := _unresolved(result):
        subject = "is kept only because it" if len(doubtful) == 1 else "are kept only because they"
        return f". {series(doubtful)} {subject} cannot be ruled out, so a smaller set may do."
    kept = series(name for name, why in result.evidence.items() if why.kept and name != result.source.target)
    if result.minimality == "smallest":
        return f", and no smaller set {f'with {kept} ' if kept else ''}does."
    return f", and none can be removed{f' unless you stop keeping {kept}' if kept else ''}."


def _unresolved(result: Result) -> list[str]:
    return [name for name, why in result.evidence.items() if why.unresolved]


def explain(step: Step, name: Namer = by_row) -> str:
    """What the search did at this step, and what it found there."""
    return f"{move(step)} {_found(step, name)}"


def outcome(result: Result, index: int, name: Namer = by_row) -> str:
    """What was found at a step of a finished search, and what the audit then made of the estimator's view."""
    step = result.path[index]
    for later, audit in enumerate(result.path[index + 1 :], index + 2):
        if audit.kind != "audit" or audit.parent != step.members or not audit.added:
            continue
        if step.kind == "audit" and (back := [member for member in audit.added if member in step.removed]):
            return f"{step.note} But a closer look brings {series(back)} back at step {later}."
        if step.judgement.sufficient:
            asked = f"the audit asks for {series(audit.added)} at step {later}"
            return f"{step.note} The estimator sees nothing to add, but {asked}.".strip()
    rival = step.judgement.sufficient and step.kind != "audit" and len(step.members) <= len(result.selected)
    if rival and result.audit and result.verdict == "sufficient" and list(step.members) not in result.solutions:
        return f"The estimator sees nothing to add, but this set is not confirmed as an answer. {step.note}".strip()
    return _found(step, name)


def picked(result: Result, judgement: Judgement, name: Namer = by_row) -> str:
    """What was found at a set that a reader chose. Exact counts need no second opinion."""
    unchecked = judgement.sufficient and judgement.count is None and list(judgement.members) != result.selected
    return finding(judgement, name) + " That is the estimator's view, and not the audit's." * unchecked


def _found(step: Step, name: Namer) -> str:
    """At the audit's step its reason comes first, and the estimator's view is named as the estimator's."""
    if step.kind != "audit":
        return f"{finding(step.judgement, name)} {step.note}".strip()
    if not step.adopted:
        return f"{step.note} The search does not follow, so that you can see the estimator's own choice."
    if step.judgement.stable:
        return f"{step.note} The estimator sees nothing more to add."
    wanted = step.judgement.extensions[0].name
    if wanted in step.removed:
        return f"{step.note} The estimator would keep {series([wanted])}, but the audit has the last word."
    return f"{step.note} From here, the estimator would add {series([wanted])}."


def move(step: Step) -> str:
    """How the search reached this step's set."""
    here, added, removed = braces(step.members), series(step.added), series(step.removed)
    if step.parent is None or not (added or removed):
        if step.kind == "start":
            return f"Start from {here}." if step.members else "Start with no measurables."
        return f"Try {here}."
    verbs = ("Swap", "Add", "Remove") if step.adopted else ("Try swapping", "Try adding", "Try removing")
    if step.kind == "audit":
        if not step.adopted:
            return f"The audit refutes {braces(step.parent)}, and asks for {added}."
        verbs = ("The audit swaps", "The audit adds", "The audit removes")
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
    if judgement.count is None:  # Real numbers never match exactly, so it is the settings that say what is alike.
        return "At these settings, the estimator sees no difference in how look-alikes end."
    return "Samples that look alike now always end alike: these samples show no ambiguity."


def describe(witness: Witness, name: Namer = by_row) -> str:
    """Two samples that look alike and end differently, and what tells them apart."""
    first, second, separator = witness.first, witness.second, witness.separator
    members = [member for member in first.values if member != separator]
    one, other = name(first), name(second)
    pair = f"{one[:1].upper()}{one[1:]} and {other}"
    if one == other:
        pair = f"Two visits to {one}"
    alike = f"{pair} look alike under {braces(members)}" if members else f"{pair} look alike if nothing is measured"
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
