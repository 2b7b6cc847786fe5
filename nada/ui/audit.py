"""Below an answer: the audit's table, and why each measurable that is not shown to be needed is in or out."""

import html

import streamlit as st

from nada import grounds, scores
from nada.grounds import Ground
from nada.result import Result
from nada.ui import text

MOST_NAMES = 16
"""The rest of a group's names open on demand."""
LINK = '<a class="nada-to-audit" href="#audit">See the audit <span aria-hidden="true">↓</span></a>'


def show_audit(result: Result) -> None:
    with st.container(key="audit"):
        table, reasons = st.columns([1.25, 1], gap="large")
        with table.container(gap="xsmall"):
            text.title('<span id="audit">The audit</span>', html.escape(scores.READING) if result.audit else "")
            text.show(_table(scores.rows(result)) + _remarks(result))
        with reasons.container(gap="xsmall"):
            _show_grounds(result)


def _table(rows: list[scores.Row]) -> str:
    if not rows:
        return ""
    head = "".join(f'<th scope="col">{heading}</th>' for heading in ("Error in", *scores.HEADINGS))
    body = "".join(
        f'<tr><th scope="row">{html.escape(row.outcome)}</th>{"".join(map(_cell, row.scores))}</tr>' for row in rows
    )
    long = len(rows) > scores.MOST_ROWS
    scrolls = ' tabindex="0" role="region" aria-label="Held-out errors"' * long
    order = f'<p class="nada-remark">Scroll for all {len(rows)} outcomes. The largest gaps come first.</p>' * long
    return f'<div class="nada-scores"{scrolls}><table><thead><tr>{head}</tr></thead>{body}</table></div>{order}'


def _cell(score: scores.Score) -> str:
    if score.error is None:
        return f'<td class="untried">{score}</td>'
    return f'<td class="{"counts" * score.counts}" style="--error: {min(max(score.error, 0), 1):.1%}">{score}</td>'


def _remarks(result: Result) -> str:
    return f'<p class="nada-remark">{html.escape(" ".join(scores.remarks(result)))}</p>'


def _show_grounds(result: Result) -> None:
    asked = [name for name, why in result.evidence.items() if why.kept and name != result.source.target]
    if unproven := [Ground("kept on request", "", asked)] * bool(asked) + grounds.unproven(result):
        text.title("In the set, but not shown to be needed", "")
        text.show(_list(unproven))
    if left_out := [*grounds.left_out(result), *_set_aside(result)]:
        text.title("Why the others were left out", "")
        text.show(_list(left_out))
    elif not unproven:
        text.title("Nothing was left out", "The set holds every candidate.")


def _set_aside(result: Result) -> list[Ground]:
    """A log's columns that never were candidates."""
    groups: dict[str, list[str]] = {}
    for name, cause in result.source.details.get("set_aside", {}).items():
        groups.setdefault(cause, []).append(name)
    return [Ground("not a candidate", cause, names) for cause, names in groups.items()]


def _list(found: list[Ground]) -> str:
    items = "".join(
        f'<div class="{"doubtful" * item.doubtful}"><dt><b>{html.escape(item.reason[:1].upper() + item.reason[1:])}</b>'
        f"{': ' * bool(item.figure)}{html.escape(item.figure)}</dt><dd>{_names(item.names)}</dd></div>"
        for item in found
    )
    return f'<dl class="nada-grounds">{items}</dl>'


def _names(names: list[str]) -> str:
    chips = [f"<span>{html.escape(name)}</span>" for name in names]
    if len(chips) <= MOST_NAMES + 1:
        return " ".join(chips)
    more = f"<summary>{len(chips) - MOST_NAMES} more</summary>{' '.join(chips[MOST_NAMES:])}"
    return f"{' '.join(chips[:MOST_NAMES])} <details>{more}</details>"
