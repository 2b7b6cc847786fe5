"""How a log was read, in plain words."""

from nada.logs.log import MOST_GUESSES, Log
from nada.logs.roles import ENDINGS, having
from nada.logs.samples import unlagged
from nada.source import Source
from nada.transitions import TERMINATED
from nada.words import listing, many


def size(source: Source) -> str:
    return f"{many(source.samples, 'sample')} in {many(source.details['episodes'], 'episode')}"


def reading(log: Log) -> dict[str, str]:
    """A line for each role that some column has, and one for the guesses that the result's advice leaves out."""
    data, roles, details = log.transitions, log.roles, log.source.details
    actions = [
        f"{column.name} ({'a number' if column.labels is None else f'one of {len(column.labels)}'})"
        for column in data.action_columns
    ]
    ending = "" if data.terminated is None else f", and the {TERMINATED}"
    routine = [guess.text for guess in details["guesses"] if guess.routine]
    lines = {
        "Candidates": listing(name + " (category)" * roles[name].category for name in having(roles, "measurable")),
        "Next values": listing(having(roles, "next"), 4) or "the following row",
        "Action": listing(actions) or "none",
        "Target": ("the next " if data.target.name in data.names else "") + data.target.name + ending,
        "Episodes by": listing(details["boundaries"]),
        "Clocks and ids": listing(
            name for name in having(roles, "clock", "episode") if name not in details["boundaries"]
        ),
        "Ignored": listing(f"{name} ({why})" for name, why in details["set_aside"].items()),
        "Guesses": " ".join(routine[:MOST_GUESSES]) + " The JSON has more." * (len(routine) > MOST_GUESSES),
    }
    return {label: text for label, text in lines.items() if text}


def file_of(source: Source, sample: int) -> str:
    """The file that holds a sample, or nothing if the log is one file."""
    return next(
        (file["name"] for file in reversed(source.details.get("files", [])) if file["first_sample"] <= sample), ""
    )


def origin(log: Log, sample: int, name: str, outcome: bool = False) -> str:
    """The rows that gave one of a sample's values, or one of its outcomes. Nothing if it is in the sample's own row."""
    details, start = log.source.details, int(log.starts[sample])
    stride, (base, lag) = details["stride"], unlagged(name, details)
    late = base in details["shift"] or (
        name == TERMINATED and bool({*details["shift"]} & {*having(log.roles, *ENDINGS)})
    )
    first = last = start + late + (outcome - lag) * stride
    if outcome and name not in log.transitions.names:
        first, last = first - stride, last - 1
    elif outcome and not lag and name in details["next"].values():
        first = last = first - 1
    if first == last:
        return "" if first == start or not 0 <= first < len(log.rows) else f"row {log.rows[first]}"
    span = f"rows {log.rows[first]} to {log.rows[min(last, len(log.rows) - 1)]}"
    if name == TERMINATED:
        return span
    return f"sum of {span}" if log.transitions.target.labels is None else f"row {log.rows[last]}"
