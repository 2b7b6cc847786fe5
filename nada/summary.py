"""A whole result as plain text, for a terminal."""

import textwrap

from nada import grounds, scores
from nada.explain import describe, headline, solutions, support
from nada.result import Result
from nada.words import ceiling, listing, many

LISTS = {
    "all": "Solutions",
    "well-conditioned": "Solutions (an ill-conditioned one may be missing)",
    "partial": "Solutions (there were too many sets to try them all)",
}
MOST_WITNESSES = 12
"""In a larger set, an example for each member would bury the rest."""
WIDTH = 116


def summary(result: Result) -> str:
    """The answer, the reason for each measurable, the audit, and every solution that was listed."""
    sections = {
        "Selected": _selected(result),
        "Left out": list(map(str, grounds.left_out(result))),
        "Audit": _audit(result),
    }
    if result.listing != "found":
        sections[LISTS[result.listing]] = solutions(result)
    lines = [headline(result), support(result), *result.advice]
    for heading, items in sections.items():
        lines += ["", heading, *(f"  {item}" for item in items)] * bool(items)
    return "\n".join([*lines, "", f"Verdict: {result.verdict}"])


def _selected(result: Result) -> list[str]:
    lines = []
    for name, why in result.evidence.items():
        lines.append(f"{listing([name])}: {grounds.role(why)}")
        if why.witness and len(result.evidence) <= MOST_WITNESSES:
            lines.append(f"  {describe(why.witness)}")
    return lines


def _audit(result: Result) -> list[str]:
    rows = scores.rows(result)
    shown, rest = rows[: scores.MOST_ROWS], rows[scores.MOST_ROWS :]
    cells = [("Error in", *scores.HEADINGS), *((listing([row.outcome]), *map(str, row.scores)) for row in shown)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    table = [
        "   ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]) for name, *figures in cells if rows
    ]
    if rest:
        gap = ceiling(max(row.gap for row in rest))
        table.append(f"and {many(len(rest), 'more outcome')}, with gaps of at most {gap}. --json has them all.")
    paragraphs = [scores.READING] * bool(rows) + scores.remarks(result)
    return table + [line for words in paragraphs for line in textwrap.wrap(words, WIDTH, break_on_hyphens=False)]
