"""Lessons 5 to 8: what real numbers, chance and size do to the idea, and what it is all for."""

import streamlit as st

from nada.environments.continuous_labyrinth import SIZE
from nada.explain import braces
from nada.figures.learn import charts, mazes
from nada.learn import neighbourhoods, noise, payoff, puzzle, q_learning
from nada.learn.systems import MAZE, nada_result
from nada.parameters import Spec
from nada.ui import links
from nada.ui.chart import Click, chart
from nada.ui.learn.frame import Frame, height, joined, read_set, readout, set_pills, switch, toolbar
from nada.words import many, series


def real_numbers(frame: Frame) -> None:
    with toolbar("lesson"):
        hint = "How near two samples must start to look alike."
        epsilon = links.slider("epsilon", "Alike within ε", (0.05, 0.1, 0.2, 0.3, 0.5, 1.0, 2.0), 1.0, help=hint)
        hint = "How far apart two outcomes must be to count as different."
        theta = links.slider("theta", "Different beyond θ", (0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 20.0), 0.2, help=hint)
        count = links.read("samples", links.whole(1, neighbourhoods.MOST_SAMPLES), 200)
        with st.container(horizontal=True, gap="xsmall", width="content"):
            for more in (10, 1_000):
                total = min(count + more, neighbourhoods.MOST_SAMPLES)
                st.button(
                    f"+{more:,} samples", disabled=total == count, on_click=links.write, kwargs={"samples": total}
                )
            st.button("Start again", help="Go back to a single sample.", on_click=lambda: links.write(samples=1))
    on_map = Spec(float, "", "", 0, SIZE)
    centre = (
        links.read("x", lambda text: float(on_map.parse("It", text)), 2.5),
        links.read("y", lambda text: float(on_map.parse("It", text)), 5.0),
    )
    groups = [neighbourhoods.neighbourhood(members, centre, epsilon, theta, count) for members in neighbourhoods.SETS]
    left, right = st.columns([11, 9])
    with left:
        picture = mazes.groups_on_map(groups, centre, epsilon)
        chart(picture, key="board", height=height(), name="groups", on_click=lambda at: links.write(x=at.x, y=at.y))
    with right:
        chart(mazes.estimates(groups), key="side", height=height(), name="estimates")
    found = " ".join(f"**{braces(group.members)}**: {group}." for group in groups)
    readout(f"ε = {epsilon:g}, θ = {theta:g}, {many(count, 'sample')}. {found}")
    frame.ask("Set ε, θ and the samples so that {x} shows ambiguity and {x, y} shows none.")
    if frame.checked("Check my settings", joined((epsilon, theta, count, *centre))):
        frame.tell(neighbourhoods.check(*groups))
    strip, square = neighbourhoods.worked_example().values()
    frame.formulas.markdown(
        f"Examples 6.3.1 and 6.4.1 take four samples at x = 2.9. Under {{x}} they make one group, which scores "
        f"{series(strip)}. Under {{x, y}} they make groups that score {series(square)}. The worst score has not "
        "improved, yet y has helped. So sets are compared spot by spot."
    )


def chance(frame: Frame) -> None:
    with toolbar("lesson"):
        facts = {member: words[0] for member, words in noise.FACTS.items()}
        hint = "Whether it is wet, holds coffee, is in the rain, has the umbrella and is in the office."
        members = set_pills("The robot sees", facts, noise.CHOICES[0], hint, lambda: links.write(answer=None))
    chart(charts.outcome_odds(noise.telling_group(members)), key="wide", height=height(), name="odds")
    readout(noise.describe(members))
    frame.ask("Which set leaves only noise?")
    options = {joined(choice): f"{noise.name(choice)}, A = {noise.ambiguity(choice)}" for choice in noise.CHOICES}
    if answer := frame.quiz(options, also=lambda: links.write(set=st.session_state["link-answer"])):
        frame.tell(noise.check(tuple(answer.split(","))))


def hardness(frame: Frame) -> None:
    chosen = read_set(puzzle.PUZZLE.measurables, ())

    def clicked(click: Click) -> None:
        links.write(set=joined(sorted({*chosen} ^ {click.data})))

    with toolbar("lesson"):
        views = {"puzzle": "The puzzle", "costs": "Cost of searching"}
        view = switch("view", "Show", views, "puzzle", help="One small puzzle, or what large ones cost to solve.")
        if view == "costs":
            hint = "How many measurables there are to choose from."
            count = links.slider("n", "Measurables in all", (5, 10, 15, 20, 30, 40), 20, help=hint, width=300)
    if view == "puzzle":
        chart(charts.cover(puzzle.PUZZLE, chosen), key="wide", height=height(), name="set cover", on_click=clicked)
        readout(puzzle.describe(chosen))
    else:
        chart(charts.search_costs(puzzle.search_costs(count)), key="costs", height=height(), name="costs")
        readout(puzzle.describe_costs(count))
    frame.ask("Click rows until no other state looks like state 0. Use as few as you can.")
    if frame.checked("Check my choice", joined(chosen) or "0"):
        frame.tell(puzzle.check(chosen))


def learning(frame: Frame) -> None:
    with toolbar("lesson"):
        ambiguous = {joined(members): braces(members) for members in payoff.TOO_FEW}
        hint = "Each of these sets is ambiguous."
        few = tuple(switch("few", "Too little", ambiguous, "x", help=hint).split(","))
        hint = "Random bits that the third agent sees, flipped anew at every move."
        coins = links.slider("coins", "Coin flips", range(payoff.MOST_COINS + 1), 2, help=hint, width=300)
    chosen = tuple(nada_result().selected)
    learners = {
        f"Too little, {braces(few)}": payoff.curve(few),
        f"NADA's {braces(chosen)}": payoff.curve(chosen),
        f"Everything and {many(coins, 'coin')}": payoff.curve(MAZE.measurables, coins),
    }
    chart(charts.learning_curves(learners), key="board", height=height(), name="learning curves")
    readout(payoff.describe(*learners.values()))
    frame.ask("What does one more coin do to the time that learning takes?")
    if growth := frame.quiz(payoff.GROWTHS, horizontal=True):
        frame.tell(payoff.check(growth))
    frame.formulas.markdown(
        f"Here α = {q_learning.RATE}, γ = {q_learning.DISCOUNT}, and {q_learning.EXPLORATION:.0%} of moves are random. "
        f"A line is the mean of {payoff.RUNS} runs, and its band is their range. An agent has learnt when it reaches "
        f"{payoff.GOOD:.0%} of the pace at which NADA's agent ends."
    )
