"""The Policy irrelevance page's views of the 5 × 5 Taxi."""

from collections.abc import Generator
from functools import lru_cache, partial
from itertools import permutations

import numpy as np
import streamlit as st

from nada.environments.taxi import LANDMARK_NAMES
from nada.experiments.truth import brute_force
from nada.explain import braces
from nada.figures import irrelevance as maps
from nada.figures.transfer import comparison, pruned_lattice
from nada.policy import Discovery, Exact, Taxi, exact
from nada.policy.discovery import discovering
from nada.policy.evidence import RUNS
from nada.policy.settings import LEVEL, SETTINGS, STEPS_PER_STATE
from nada.theory.bisimulation import block_count, refinements
from nada.transitions import Members
from nada.ui import jobs, links
from nada.ui.chart import Click, chart
from nada.ui.export import download

HEIGHT = "min(max(340px, 100vh - 21.5rem), 95vw)"
MOST_SHOWN = 6
TESTS = {"bayes": "One trace", "runs": f"{RUNS} runs"}

truth_of = lru_cache(16)(exact)


def forget_places() -> None:
    """Take out of the address whatever counts on the number of landmarks."""
    links.write(trip=None, state=None, steps=None)


def show_map(taxi: Taxi, seed: int) -> None:
    truth = truth_of(taxi)
    task, names = truth.task, LANDMARK_NAMES
    trips = {f"{names[a]}-{names[b]}".lower(): (a, b) for a, b in permutations(range(taxi.in_taxi), 2)}
    roads = "One move in five slips sideways." if taxi.stochastic else ""
    with links.controls("map", horizontal=True, vertical_alignment="bottom"):
        ignored = _ignored(truth)
        labels = {name: f"{names[a]} to {names[b]}" for name, (a, b) in trips.items()}
        hint = "Where the passenger waits, and where they want to go."
        trip = links.choice(
            "trip", "Trip", labels, "red-green", help=hint, width=190, also=partial(links.write, state=None)
        )
        st.caption(f"A taxi drives to a waiting passenger, picks them up and drops them at their destination. {roads}")
    passenger, destination = trips[trip]
    cell = links.read("state", links.whole(0, len(task) - 1), None)
    chosen = int((task.values == (2, 2, passenger, destination)).all(axis=1).argmax()) if cell is None else cell
    st.markdown(
        f"At **{truth.counts[ignored]:,} of {len(task):,}** states, one action is best whatever the "
        f"**{' and '.join(ignored)}**: those cells are :green[**green {maps.TICK}**]. Arrows show the best action. "
        "Click a cell to see why."
    )

    def choose(click: Click) -> None:
        links.write(state=click.data)

    *panels, detail = st.columns([1, 1, 1.15], gap="medium")
    legs = {
        "fetch": (passenger, f"**Fetching:** the passenger waits at {names[passenger]}"),
        "deliver": (taxi.in_taxi, f"**Delivering:** the passenger rides to {names[destination]}"),
    }
    for panel, (key, (where, title)) in zip(panels, legs.items(), strict=True):
        with panel:
            st.markdown(title)
            figure = maps.leg(truth, taxi, ignored, where, destination, chosen)
            chart(figure, key=key, height=HEIGHT, name=f"taxi-{key}", on_click=choose)
    with detail:
        _show_class(truth, taxi, ignored, chosen)


def show_estimate(taxi: Taxi, seed: int) -> None:
    truth = truth_of(taxi)
    controls = links.controls("estimate", horizontal=True, gap="medium")
    with controls:
        ignored = _ignored(truth)
    if not (found := discovery(taxi, seed, controls)):
        return
    scores = [
        f"**{score:.0%}** {words}"
        for score, words in (
            (found.precision, "of the irrelevance found is true (precision)"),
            (found.recall, "of the true irrelevance is found (recall)"),
        )
        if score is not None
    ]
    thin = int(found.evidence.thin.sum())
    warning = f" :orange[**Too little experience to judge {thin:,} of {len(truth.task):,} states.**]" if thin else ""
    st.markdown(f"Over all sets of features, {', and '.join(scores)}.{warning}")
    tables = {
        "exact": ("**Exact:** from the true model", None),
        "estimate": ("**Estimated:** from experience alone", found.table[ignored]),
    }
    for panel, (key, (title, verdicts)) in zip(st.columns(2), tables.items(), strict=True):
        with panel:
            st.markdown(title)
            figure = maps.every_state(truth, taxi, ignored, verdicts)
            chart(
                figure,
                key=key,
                height=HEIGHT,
                name=f"irrelevance-{key}",
                on_click=partial(_explain, truth),
            )
    st.caption(
        "Each small map is one leg of a trip. Click a cell to see why. The test says “irrelevant” when the data "
        "cannot rule out a shared best action, so it errs where the values of two actions nearly tie."
    )


def show_rules(taxi: Taxi, seed: int) -> None:
    if not (found := discovery(taxi, seed, links.controls("rules", horizontal=True, gap="medium"))):
        return
    tests = [one.tested for one in found.lattice.values()]
    st.markdown(
        f"Sets of features are tested at the **{len(found.path)}** states on solved trips, small sets first. A set is "
        f"skipped where a part of it is relevant, which leaves **{np.mean(tests):.0%}** of the tests."
    )
    left, right = st.columns([1.2, 1], gap="large")
    with left:
        st.markdown("**Irrelevant at how many of the states tested?** p is the passenger, d the destination.")
        chart(pruned_lattice(found), key="lattice", height=HEIGHT, name="pruned-lattice")
    with right:
        st.markdown("**The rules:** a small decision tree for each set, marked against the exact table")
        for rule in found.rules:
            states, right_at = found.mark(rule)
            mark = (
                ":green-badge[✓ right at all"
                if right_at == states
                else f":orange-badge[✗ wrong at {states - right_at} of"
            )
            trust = " :blue-badge[wide enough to trust]" * rule.trusted
            st.markdown(f"{rule}  \n{mark} {states} states]{trust}")
        if not found.rules:
            st.markdown("No rule was found. More experience or a lower significance level may find one.")
        with links.controls("download"):
            download("nada-policy.json", found.to_json, "Download the rules, as the command prints them.")


def show_comparison(taxi: Taxi, seed: int) -> None:
    truth, kept, blocks = truth_of(taxi), *_model_needs(taxi)
    best = max(truth.task.names, key=lambda name: truth.counts[name,])
    left, right = st.columns([1.5, 1], gap="large")
    with left:
        chart(
            comparison(truth, kept),
            key="comparison",
            height="min(max(360px, 100vh - 12rem), 110vw)",
            name="model-or-policy",
        )
    right.markdown(
        f"##### A model must keep {braces(kept)}\n"
        "NADA asks what predicts the reward and the next state. A feature that matters anywhere is kept everywhere: "
        "the destination decides what a drop-off pays, so it is carried through the whole trip. Merging states "
        f"freely, by bisimulation, would save **{len(truth.task) - blocks:,}** of the {len(truth.task):,}. In return, "
        f"the model serves any policy. [Run that search]({links.to(environment='taxi')}).\n\n"
        f"##### A policy can drop the {best} at {truth.counts[best,]:,} states\n"
        "Jong and Stone ask only whether the best action changes, state by state. That drops much more, and promises "
        "less: merged states can differ in value, so learning on them can fail. Hence the options under Transfer."
    )


def discovery(taxi: Taxi, seed: int, controls: st.delta_generator.DeltaGenerator) -> Discovery | None:
    """The controls of discovery and its outcome, or None if the visitor stopped it."""
    with controls:
        hint = "Sample 100 models from one trace, or compare separate runs of Q-learning with Wilcoxon's test."
        method = links.choice("method", "Test", TESTS, "bayes", widget=st.segmented_control, required=True, help=hint)
        steps = links.parameter("steps", STEPS_PER_STATE * len(truth_of(taxi).task), spec=SETTINGS["steps"])
        level = links.parameter("level", LEVEL, spec=SETTINGS["level"])

    def work() -> Generator[float, None, Discovery]:
        return discovering(taxi, method=method, steps=steps, seed=seed)

    def progress(shares: list[float]) -> tuple[float, str]:
        share = max(shares, default=0)
        return share, "Learning and testing" if share else "Preparing the learner. The first time, it is compiled."

    job = jobs.start("discovery", (taxi, method, steps, seed), work)
    return job.value.at_level(level) if jobs.finish(job, progress) else None


def _ignored(truth: Exact) -> Members:
    sets = {"-".join(ignored): ignored for ignored in truth.task.feature_sets}
    name = links.read("ignore", links.one_of(sets), "destination")

    def changed() -> None:
        # Unticking the last feature would leave nothing to ask about, so it stays.
        links.write(ignore="-".join(truth.task.members(st.session_state["ignored"])) or name)

    st.session_state["ignored"] = list(sets[name])
    hint = "The features to do without: the taxi's row y and column x, and where the passenger is and is going."
    st.pills("Ignore", truth.task.names, selection_mode="multi", key="ignored", on_change=changed, help=hint)
    return sets[name]


def _show_class(truth: Exact, taxi: Taxi, ignored: Members, chosen: int) -> None:
    classes = truth.task.classes(ignored)
    members = np.flatnonzero(classes == classes[chosen])
    clash = truth.disagreement(np.array([chosen, *members]))
    shown = sorted(list(dict.fromkeys([chosen, *clash, *members.tolist()]))[:MOST_SHOWN])
    verdict = (
        ":orange[**no action suits them all**]"
        if clash
        else f":green[**all agree on {maps.best_actions(truth, members.tolist())}**]"
    )
    some = f" Here are {len(shown)}." * (len(shown) < len(members))
    if len(members) == 1:
        st.markdown("**No other state** differs only in this, so nothing can disagree.")
    else:
        st.markdown(f"**{len(members)} states** look alike here: {verdict}.{some}")
    chart(maps.side_by_side(truth, taxi, shown, clash), key="class", height=HEIGHT, name="taxi-class")


def _explain(truth: Exact, click: Click) -> None:
    """Open a state of the table on the map."""
    passenger, destination = truth.task.values[click.data, 2:]
    names = LANDMARK_NAMES[: truth.task.values[:, 3].max() + 1]
    origin = names[passenger] if passenger < len(names) else names[destination - 1]
    links.write(view="map", state=click.data, trip=f"{origin}-{names[destination]}".lower())


@lru_cache(16)
def _model_needs(taxi: Taxi) -> tuple[Members, int]:
    return brute_force(taxi)[0], block_count(refinements(taxi.model())[-1])
