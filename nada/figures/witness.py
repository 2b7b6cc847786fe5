"""A witness as a small table, for a saved result whose samples are not at hand."""

from nada.ambiguity.judgement import Witness
from nada.explain import number
from nada.figures import theme
from nada.figures.theme import BLUE, INK, MUTED, ORANGE, Figure, escape, shorten, strokes, words

MOST_MEMBERS = 7


def witness_table(witness: Witness | None) -> Figure:
    hidden = {"visible": False, "fixedrange": True}
    axes = {"xaxis": hidden | {"range": [-0.8, 2.5]}, "yaxis": hidden | {"range": [MOST_MEMBERS + 3.5, -0.7]}}
    if witness is None:
        return theme.figure([words([0.85], [4], ["No two samples disagree under this set."], MUTED, 14)], **axes)
    cases = witness.first, witness.second
    members = [name for name in witness.first.values if name != witness.separator][:MOST_MEMBERS]
    rows = [("", [f"row {case.row}" for case in cases], MUTED)]
    rows += [(shorten(name, 26), [number(case.values.get(name)) for case in cases], INK) for name in members]
    rows += [(shorten(name, 26), [number(value)] * 2, INK) for name, value in list(witness.action.items())[:1]]
    rows += [(f"then {shorten(witness.outcome, 21)}", [number(case.outcome) for case in cases], ORANGE)]
    if name := witness.separator:
        rows += [(f"left out: {shorten(name, 18)}", [number(case.values.get(name)) for case in cases], BLUE)]
    cells = [
        words([0, 1, 2], [i] * 3, [escape(label), *(escape(value, 16) for value in values)], colour, 14)
        for i, (label, values, colour) in enumerate(rows)
    ]
    rules = strokes([[(-0.8, i + 0.5), (2.5, i + 0.5)] for i in range(len(rows))], color=theme.GRID, width=1)
    return theme.figure([rules, *cells], **axes)
