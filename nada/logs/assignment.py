"""Every column's role: guessed from its clues, settled against the others, and changed as the user says."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from nada.errors import NadaError, refuse_unknown
from nada.logs import clues, names, successors
from nada.logs.names import fold
from nada.logs.options import Options
from nada.logs.roles import FLAGS, MEASURABLE, ROLES, Role, Roles, having, paired
from nada.logs.table import Field, Table
from nada.transitions import TERMINATED

REFERENCE = "a reference, or else a reward"


def assign(table: Table, options: Options) -> tuple[Roles, str | None]:
    """Every column's role, and the target: a column, the episode's end, or None if the log suggests none."""
    chosen = _chosen(table, options)
    target = _named_target(table, options.target)
    roles = {item.name: clues.by_name(item) or clues.by_values(item) for item in table.fields}
    pairs = _pairs(table, roles, chosen)
    for later, earlier in pairs.items():
        if roles[earlier].kind not in ("action", "reward", "clock", "episode", *FLAGS) or _is_weak(table[earlier]):
            roles[earlier] = MEASURABLE
        roles[later] = Role("next", of=earlier)
    _settle_actions(table, roles, options.action is not None or "action" in chosen.values())
    _settle_reward(table, roles, target, chosen)
    roles |= {name: Role(kind, "as asked", roles[name].of) for name, kind in chosen.items()}
    for name in table.find(options.episode):
        if roles[name].kind not in ("clock", *FLAGS):
            roles[name] = Role("episode", "as asked")
    _set_aside(table, roles, spared={*chosen, *pairs.values(), target or ""})
    for name in table.find(options.ignore):
        # An ignored marker still keeps episodes apart: pairing rows across a reset is never wanted.
        kind = roles[name].kind
        if kind not in ("episode", "clock", "start", "truncated", "continues"):
            roles[name] = Role("truncated" if kind in FLAGS else "ignored", "as asked")
    target = _settle_target(roles, target)
    for name, role in roles.items():
        if role.kind == "next" and (role.of is None or roles[role.of].kind != "measurable"):
            if role.of is None:
                raise NadaError(f"It is not clear what {name!r} is the next value of. Name it next_<column>.")
            roles[name] = Role("ignored", f"the next value of {role.of}")
    return _with_categories(table, roles, options), target


def _chosen(table: Table, options: Options) -> dict[str, str]:
    """The roles that the user gave."""
    wanted: list[tuple[Sequence[str], str]] = [(options.keep, "measurable"), (options.action or (), "action")]
    wanted += [([name], kind) for name, kind in options.roles.items()]
    chosen: dict[str, str] = {}
    for columns, kind in wanted:
        refuse_unknown("role", [kind], ROLES)
        for name in table.find(column for column in columns if not re.search(r"\[t-\d+\]$", column) or column in table):
            if chosen.setdefault(name, kind) != kind:
                raise NadaError(f"Column {name!r} cannot be both {chosen[name]} and {kind}. Give it one role.")
    if both := [name for name in table.find(options.ignore) if chosen.get(name, "ignored") != "ignored"]:
        raise NadaError(f"Column {both[0]!r} cannot be both {chosen[both[0]]} and ignored. Give it one role.")
    return chosen


def _named_target(table: Table, target: str | None) -> str | None:
    if target is None:
        return None
    if not table.match(target) and fold(target) in (fold(TERMINATED), "end", "terminated", "done"):
        return TERMINATED
    first, *others = table.find([target])
    if others:
        raise NadaError(f"The target {target!r} is {1 + len(others)} columns. Choose one, such as {first!r}.")
    return first


def _is_weak(item: Field) -> bool:
    """Whether a column's name is no strong claim to a role, so that having a next value makes it a measurable."""
    return names.usual(item.origin) not in ("action", "reward", "clock", "episode", *FLAGS) or fold(item.name) == "row"


def _pairs(table: Table, roles: Roles, chosen: Mapping[str, str]) -> dict[str, str]:
    fields = [item for item in table.fields if chosen.get(item.name) != "action"]
    free = [item for item in fields if roles[item.name].kind == "measurable"]
    split = [j for j, item in enumerate(fields) if roles[item.name].kind in ("action", "reward")]
    pairs = successors.pair(fields, free, split)
    return {later: earlier for later, earlier in pairs.items() if chosen.get(later, "next") in ("next", "ignored")}


def _settle_actions(table: Table, roles: Roles, given: bool) -> None:
    """Short names such as `a` and `u` are the action only if nothing else is, and not beside `b` or `w`."""
    guessed = having(roles, "action")
    sure = any(not roles[name].why for name in guessed)
    letters = {fold(name).split("_")[0] for name in roles}
    for name in guessed:
        lettered = {"a": "b", "u": "w"}.get(fold(name).split("_")[0]) in letters
        if roles[name].why and (given or sure or lettered):
            roles[name] = clues.by_values(table[name])
        else:
            roles[name] = Role("ignored", "not the action that was named") if given else Role("action")


def _settle_reward(table: Table, roles: Roles, target: str | None, chosen: Mapping[str, str]) -> None:
    """Leave one reward. Beside another target, `r` is a reward only in the company of `a`, and so is `d` a flag."""
    order = {"": 0, "reward part": 1, "maybe reward": 2}
    guessed = sorted(having(roles, "reward"), key=lambda name: order[roles[name].why])
    terse = "a" in map(fold, having(roles, "action"))
    for name in having(roles, "measurable") if terse and guessed else ():
        if fold(name) == "d" and np.isin(table[name].values, (0, 1)).all() and name not in paired(roles):
            roles[name] = Role("done")
    # Control engineers write r for the reference, u for the input and y for the output.
    learning = (
        having(roles, "next", "episode", *FLAGS)
        or terse
        or any(names.usual(table[name].origin) == "action" for name in having(roles, "action"))
    )
    for name in guessed:
        best = name == guessed[0] and "reward" not in chosen.values() and name not in chosen
        if best and name != target and not learning and re.fullmatch("r(?:_t|_0)?", names.key(name)):
            roles[name] = Role("measurable", REFERENCE)
        elif name != target and roles[name].why == "maybe reward" and not (best and (target is None or terse)):
            roles[name] = MEASURABLE
        else:
            roles[name] = (
                Role("reward", "by its name alone" * (roles[name].why == "maybe reward"))
                if best
                else Role("ignored", "another reward", doubt="report")
            )


def _set_aside(table: Table, roles: Roles, spared: set[str]) -> None:
    """Take out of the candidates what restates the action, gives away the next state or counts an episode's steps."""
    actions = [table[name] for name in having(roles, "action")]
    pairs = [(table[later], table[earlier]) for earlier, later in paired(roles).items()]
    episodes = [table[name].values for name in having(roles, "episode")]
    for name in having(roles, "measurable"):
        item = table[name]
        if name in spared:
            continue
        if any(clues.restates(item.values, action.values) for action in actions):
            roles[name] = Role("ignored", "a copy of the action")
        elif successors.is_change(item, pairs):
            roles[name] = Role("ignored", "the change to the next state")
        elif re.match(rf"(?:{names.LATER})_{names.STATE}(?:_|$)", fold(name)):
            roles[name] = Role("ignored", "a next value with no present one")
        elif pairs and re.fullmatch(rf"prev_actions?{names.NUMBERED}", fold(name)):
            roles[name] = Role("ignored", "a copy of the action")
        elif episodes and item.labels is None and clues.counts_steps(item.values, episodes[0]):
            roles[name] = Role("clock", "counts each episode's steps", doubt="report")


def _settle_target(roles: Roles, target: str | None) -> str | None:
    rewards = having(roles, "reward")
    if target is None:
        ending = TERMINATED if having(roles, "terminated", "done", "continues") else None
        target = next((name for name in rewards if roles[name].why == "as asked"), rewards[0] if rewards else ending)
    elif target in roles:
        target = roles[target].of or target
        role, pairs = roles[target], paired(roles)
        if role.kind in FLAGS:
            target = TERMINATED
        elif role.kind == "action" or (role.kind == "ignored" and role.why == "as asked"):
            raise NadaError(f"Column {target!r} cannot be both the target and {role.kind}. Give it one role.")
        elif role.kind in ("ignored", "clock", "episode") or (pairs and target not in pairs and not role.why):
            roles[target] = Role("reward", "as asked")
    for name in rewards:
        if name != target:
            roles[name] = Role("ignored", "another column is the target")
    return target


def _with_categories(table: Table, roles: Roles, options: Options) -> Roles:
    categories, numbers = table.find(options.categories), table.find(options.numbers)
    measurables = having(roles, "measurable")
    for name in having(roles, "measurable", "action", "reward"):
        item, role = table[name], roles[name]
        if name in numbers and item.labels is not None:
            raise NadaError(f"Column {name!r} holds text such as {item.labels[0][:40]!r}, so it cannot be a number.")
        if name in categories or item.labels is not None:
            roles[name] = replace(role, category=True)
        elif name not in numbers and role.kind != "reward":
            coded = clues.few_actions(item.values) if role.kind == "action" else clues.is_code(item, measurables)
            roles[name] = replace(role, category=coded)
    return roles
