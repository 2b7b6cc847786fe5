"""The trial of the numbers that a log's reader set aside for their names or their shapes.

A guess may propose that `discount` is bookkeeping, or that a rising dose is a clock. But each such column is tested
against the set that was found without it, and the data have the last word.
"""

from collections.abc import Generator
from dataclasses import replace
from typing import Any

from nada.advice import Advice, Remedy
from nada.audit.auditor import Auditor
from nada.logs.clues import WANDERING
from nada.logs.limits import COLUMNS, DISK, Limits
from nada.logs.log import Log, log_of
from nada.logs.options import Options
from nada.logs.sources import read_table
from nada.parameters import Parameters
from nada.search.steps import Step
from nada.study import Study
from nada.words import percent, series


def tried(
    source: Any, given: dict[str, Any], parameters: Parameters, limits: Limits = DISK
) -> Generator[Step, None, tuple[Log, Study]]:
    """Read a log, ready to be searched. If a column is in doubt, this takes a search or two, and yields their steps."""
    options = Options.of(**given)
    table = read_table(source, limits, options.dialect)
    log = log_of(table, options, limits)
    study = Study(log.transitions, log.source, parameters)
    room = COLUMNS // (1 + options.lags) - len(log.roles) + len(log.doubted)
    if not (doubted := log.doubted[: max(room, 0)]):
        return log, study
    yield from study.steps()
    effects = _effects(log_of(table, options, limits, doubted), log, study)
    if admitted := [name for name in effects if log.roles[name].doubt == "admit"]:
        wider = log_of(table, options, limits, admitted)
        retrial = Study(wider.transitions, wider.source, parameters)
        yield from retrial.steps()
        if retrial.result().verdict == "sufficient" and set(admitted) <= set(retrial.result().selected):
            return wider, retrial
    for name, effect in effects.items():
        caution = " A value that is written after the action would do that too." * (log.roles[name].kind != "clock")
        study.note(
            Advice(
                f"{series([name])} was set aside ({log.roles[name].why}), but {effect}.{caution}",
                (Remedy("state", name),),
            )
        )
    return log, study


def _effects(wider: Log, log: Log, study: Study) -> dict[str, str]:
    """The doubted columns that the selected set may need, each with what the audit says of it."""
    data, result = wider.transitions, study.result()
    places = data.indices(data.members([*result.selected, *set(log.doubted).intersection(data.names)]))
    measurables = tuple(data.measurables[j] for j in places)
    data = replace(data, measurables=measurables, now=data.now[:, places], after=data.after[:, places])
    review = Auditor.of(data, study.parameters.seed).review(data.members(result.selected))
    roles = {name: log.roles[name] for name in log.doubted if log.roles[name].doubt == "admit"}
    unsettled = [name for name in review.obstacles if name in roles and result.verdict != "undecided"]
    # A rising column takes new values in every held-out stretch, so the audit can miss what it does.
    if result.verdict == "needs-history":
        unsettled += [name for name, role in roles.items() if role.kind == "clock" and role != WANDERING]
    effects = dict.fromkeys(unsettled, "the log cannot rule out that it matters")
    for found in review.audit.missing:
        outcome, share = max(found.resolves.items(), key=lambda item: item[1])
        effect = f"it removes {percent(share)} of the held-out error in {series([outcome])}"
        effects |= dict.fromkeys((found.name, *found.partners), effect)
    return effects
