"""The Policy irrelevance page's race between the learners on new maps."""

from collections.abc import Iterator

import streamlit as st

from nada.figures.transfer import curves, thumbnail
from nada.policy import Rule, Taxi, Transfer, bad_rules
from nada.policy.races import CLOSE_ENOUGH, NAMES, transferring
from nada.policy.settings import SETTINGS, SIZE
from nada.ui import jobs, links
from nada.ui.chart import chart
from nada.ui.export import download
from nada.ui.irrelevance import discovery

MAPS = 10
FAILURE = 10
"""A learner that ends this far short of the best return is said to fail."""


def show_transfer(taxi: Taxi, seed: int) -> None:
    panel, body = links.side_panel()
    with panel:
        switches, experience = st.container(), st.expander("How the rules are discovered")
    with body:
        if not (found := discovery(taxi, seed, experience.container())):
            return
    with switches:
        maps = links.parameter("maps", MAPS, spec=SETTINGS["maps"])
        st.markdown("**Trusted, from the 5 × 5 map**")
        trusted = {f"rule-{'-'.join(rule.ignore)}": rule for rule in found.rules if rule.trusted}
        rules = _switches(trusted, on=True)
        st.markdown("**Bad rules**")
        rules += _switches(dict(reversed(bad_rules().items())))
        st.markdown("**Narrow, from the 5 × 5 map**")
        rules += _switches({f"rule-{'-'.join(rule.ignore)}": rule for rule in found.rules if not rule.trusted})

    def work() -> Iterator[Transfer]:
        return transferring(rules, maps=maps, landmarks=taxi.in_taxi, stochastic=taxi.stochastic, seed=seed, threads=1)

    def progress(so_far: list[Transfer]) -> tuple[float, str]:
        first = "Learning the first map. The first time, the learners are compiled."
        return len(so_far) / maps, f"{len(so_far)} of {maps} maps" if so_far else first

    job = jobs.start("transfer", (taxi, seed, maps, rules), work)
    with body:
        jobs.watch(job, progress, lambda so_far: _draw(so_far[-1] if so_far else None))


def _switches(rules: dict[str, Rule], on: bool = False) -> list[Rule]:
    """A switch for each rule, and the rules that are on."""
    if not rules:
        st.caption("None was found.")
    hints = (
        "Naive aggregation obeys it; options may use it.",
        "Naive aggregation obeys it; our options trust it at first.",
    )
    return [rule for name, rule in rules.items() if links.toggle(name, str(rule), on, help=hints[rule.trusted])]


def _draw(outcome: Transfer | None) -> None:
    st.markdown(_headline(outcome) if outcome else f"Four learners meet random {SIZE} × {SIZE} maps.")
    chart(curves(outcome), key="curves", height="min(max(300px, 100vh - 25rem), 110vw)", name="learning-curves")
    if not outcome:
        return
    rows = [
        f"| {NAMES[learner]} | {score.steps:,.0f} | {'' if learner == 'plain' else score.ratio} "
        f"| {score.reached} of {outcome.maps} | {score.final_gap:.1f} |"
        for learner, score in outcome.scores.items()
    ]
    header = ["| Learner | Steps to get close | Speed-up (95%) | Maps reached | Short at the end |", "|-|-:|-:|-:|-:|"]
    left, right = st.columns([3.4, 1])
    left.markdown("\n".join([*header, *rows]))
    with right:
        chart(thumbnail(outcome.races[-1].taxi), key="latest", height="11rem", name="latest-map")
        st.caption(f"Map {outcome.maps}", text_alignment="center")
    st.caption(
        "Naive aggregation merges the states that a rule calls alike. Options offer each rule as one more action, "
        "which the learner may turn down. Lines are geometric means over the maps, with 95% bands. A map on which a "
        f"learner never comes within {CLOSE_ENOUGH:g} of the best return counts as {outcome.checkpoints[-1]:,} steps."
    )
    with links.controls("download"):
        download("nada-transfer.json", outcome.to_json, "Download the curves, as the command prints them.")


def _headline(outcome: Transfer) -> str:
    naive, ours = outcome.scores["naive"], outcome.scores["improved"]
    lead = f"On new {SIZE} × {SIZE} maps, our options learn **{ours.speedup:.1f}×** as fast as plain Q-learning"
    if naive.final_gap > FAILURE:
        ends = f"it ends {naive.final_gap:.0f} short of the best, against their {ours.final_gap:.1f}"
        return f"{lead}. :orange[**Naive aggregation fails:**] {ends}."
    return f"{lead}, and naive aggregation {naive.speedup:.1f}×. Switch on a bad rule in the side panel."
