"""Lessons 1 to 4: ambiguity and bisimulation, where the whole model is known."""

from collections.abc import Callable

import streamlit as st

from nada.explain import braces
from nada.figures.lattice import lineage
from nada.figures.learn import graphs, mazes
from nada.figures.learn.climb import lattice
from nada.learn import climb, duel, look_alikes, refinement
from nada.learn.systems import LABYRINTH, MAZE, RING, System, nada_result
from nada.learn.words import signed
from nada.theory.bisimulation import block_count
from nada.theory.game import Turn
from nada.ui import links
from nada.ui.chart import Click, chart
from nada.ui.learn.frame import Frame, height, joined, read_list, readout, set_pills, switch, toolbar
from nada.words import many

MEASURABLES = {"x": "x", "y": "y", "s": "s = x + y", "d": "d = |x − y|", "m": "m = xy"}
RING_MEASURABLES = {"room": "room number", "gold": "gold here", "odd": "odd number", "near": "gold near"}
REWARDS = "A step pays −1, a bump into a wall or the border −5, and the goal ★ +10."
SYSTEMS = {"ring": RING, "labyrinth": LABYRINTH}
LONGEST_PLAY = 40
"""How many moves a link remembers."""


def _on_state(system: System, act: Callable[[int], object]) -> Callable[[Click], None]:
    """A handler for clicks on a system's picture, which ignores any that is not on a state."""

    def clicked(click: Click) -> None:
        listed = system.model.states.tolist()
        if (place := [click.data] if system is RING else [click.x, click.y]) in listed:
            act(listed.index(place))

    return clicked


def _a_state(system: System) -> Callable[[str], int]:
    return links.whole(0, len(system.model.states) - 1)


def _system(default: str, *forgotten: str) -> System:
    options = {"ring": "Ring", "labyrinth": "Labyrinth"}
    hint = "Some rooms of the ring behave alike. Do any cells of the labyrinth?"
    forget = dict.fromkeys(forgotten)
    return SYSTEMS[switch("system", "System", options, default, help=hint, also=lambda: links.write(**forget))]


def look_alike(frame: Frame) -> None:
    picked = read_list("cells", _a_state(LABYRINTH), (54,))[:2] or (54,)
    with toolbar("lesson"):
        hint = "Switch a measurable on to show it to the agent, or off to hide it."
        members = set_pills("The agent sees", MEASURABLES, ("x",), hint, lambda: links.write(cells=picked[0]))
        actions = {action: action for action in MAZE.actions}
        action = MAZE.actions.index(switch("action", "Action", actions, "RIGHT", help="The move to try in each cell."))

    clicked = _on_state(LABYRINTH, lambda state: links.write(cells=joined(look_alikes.pick(members, picked, state))))
    left, right = st.columns([3, 2])
    with left:
        picture = mazes.abstract_states(members, picked, action)
        chart(picture, key="board", height=height(), name="abstract states", on_click=clicked)
    with right:
        chart(mazes.fork(members, picked[0], action), key="side", height=height(), name="outcomes")
    blocks = LABYRINTH.blocks(members)
    readout(
        f"{braces(members)} merges {len(blocks)} cells into **{many(block_count(blocks), 'abstract state')}**. "
        + REWARDS
    )
    frame.ask(f"Click two cells that look alike, but where {MAZE.actions[action]} ends differently.")
    if len(picked) == 2:
        frame.tell(look_alikes.check(members, picked, action))
    else:
        frame.question.info(look_alikes.hint(members, picked[0], action))


def bisimulation(frame: Frame) -> None:
    with toolbar("lesson"):
        system = _system("ring", "set", "round")
        ways = {"refinement": "Refinement", "measurables": "Measurables"}
        hint = "Refinement may split anywhere. NADA can only choose measurables. Compare the two."
        way = switch("by", "Blocks come from", ways, "refinement", help=hint)
        if way == "measurables":
            names = system.environment.measurables
            hint = "States that agree on these make one block. In the ring, “near” is one or two steps ahead."
            members = set_pills("The agent sees", RING_MEASURABLES if system is RING else MEASURABLES, names[1:2], hint)
            blocks, origin = system.blocks(members), braces(members)
    if way == "refinement":
        rounds = system.game.rounds
        at = links.read("round", links.whole(0, len(rounds) - 1), 0)
        blocks, origin, last = rounds[at], f"Round {at}", at == len(rounds) - 1
    left, right = st.columns(2)
    with left:
        chart(graphs.partitioned(system, blocks), key="board", height=height(), name="blocks")
    with right:
        chart(graphs.block_graph(system, blocks), key="side", height=height(), name="quotient")
    with st.container(horizontal=True, vertical_alignment="center"):
        if way == "refinement":
            label = "Start again" if last else "Split the forks"
            st.button(label, "split", type="primary", on_click=lambda: links.write(round=0 if last else at + 1))
        readout(f"{origin}: {refinement.describe(system, blocks)}")
    frame.ask(f"Split until no fork is left. Which room of the ring behaves just like {RING.name(refinement.ASKED)}?")
    room = frame.quiz({room: RING.name(room - 1).capitalize() for room in (2, 3, 5, 7)}, horizontal=True)
    if room:
        frame.tell(refinement.check(room - 1))


def game(frame: Frame) -> None:
    with toolbar("lesson"):
        system = _system("labyrinth", "states", "moves", "said")
        st.caption("Click two states to start from them instead.", width="content")
    actions, start = system.environment.actions, (1, 5) if system is RING else (55, 64)
    picked = tuple(dict.fromkeys(read_list("states", _a_state(system), start)))[:2] or start
    moves = read_list("moves", links.one_of(actions), ())[:LONGEST_PLAY]
    said = links.read("said", links.one_of(("claim", "reveal")), None)
    pair = (picked[0], picked[-1])
    turns = system.game.play(pair, map(actions.index, moves)) if len(picked) == 2 else []
    over = len(picked) < 2 or len(turns) == LONGEST_PLAY or any(turn.left == 0 for turn in turns)

    def pick(state: int) -> None:
        states = (picked[0], state) if len(picked) == 1 and state != picked[0] else (state,)
        links.write(states=joined(states), moves=None, said=None)

    left, right = st.columns([3, 2])
    with left:
        picture = graphs.board(system, [picked, *(turn.after for turn in turns)])
        chart(picture, key="board", height=height(), name="game", on_click=_on_state(system, pick))
    with right:
        st.markdown("Play an action from both ● and ■:")
        with st.container(horizontal=True, gap="xsmall"):
            for action in actions:
                played = {"moves": joined((*moves, action)), "said": None}
                st.button(action, type="primary", disabled=over, on_click=links.write, kwargs=played)
        with st.container(horizontal=True, gap="xsmall"):
            for label, word in (("No win exists", "claim"), ("Show me", "reveal"), ("Start again", None)):
                st.button(label, disabled=len(picked) < 2, on_click=links.write, kwargs={"moves": None, "said": word})
        if turns:
            st.markdown(_scoreboard(system, turns))
    frame.ask("Win in as few moves as you can, or say that no win exists. Then try the ring.")
    if len(picked) < 2:
        frame.question.info("Now click the second state.")
        return
    readout(f"● starts in {system.name(pair[0])} and ■ in {system.name(pair[1])}. {'' if system is RING else REWARDS}")
    if said == "claim":
        frame.tell(duel.check_claim(system, pair))
    elif said == "reveal":
        frame.question.info(duel.reveal(system, pair))
    elif turns and (turns[-1].left == 0 or turns[-1].wasted):
        frame.tell(duel.comment(system, turns))
    elif turns:
        frame.question.info(duel.comment(system, turns).text)


def _scoreboard(system: System, turns: list[Turn]) -> str:
    rows = [
        f"| {number}. {system.environment.actions[turn.action]} | {' | '.join(map(signed, turn.rewards))} | "
        f"{'**win**' if turn.left == 0 else 'wasted' if turn.wasted else ''} |"
        for number, turn in enumerate(turns, 1)
    ]
    return "\n".join(["| Move | ● gets | ■ gets | |", "|---|--:|--:|---|", *rows[-6:]])


def climbing(frame: Frame) -> None:
    names = {members: "".join(members) or "0" for members in climb.SETS}
    ids = {name: members for members, name in names.items()}
    trail = read_list("path", links.one_of(list(ids)), ("0",))[-LONGEST_PLAY:] or ("0",)
    path, result = tuple(ids[name] for name in trail), nada_result()
    rival = tuple(reversed(lineage(result.path, tuple(result.selected))))

    def clicked(click: Click) -> None:
        longer = (*path, *climb.walk(path[-1], climb.SETS[click.data]))
        links.write(path=joined([names[members] for members in longer[-LONGEST_PLAY:]]))

    frame.ask("Click your way to a smallest set with A = 0.")
    verdict = climb.check(path[-1], rival) if frame.checked(f"Check {braces(path[-1])}", trail[-1]) else None
    with toolbar("lesson"):
        st.button("Start again", on_click=lambda: links.write(path=None, rival=None))
        shown = links.toggle("rival", "Show NADA's path and every A", help="The sets through which a real run went.")
    picture = lattice(path, rival if shown or (verdict and verdict.right) else ())
    chart(picture, key="wide", height=f"calc({height()} + 1.2rem)", name="lattice", on_click=clicked)
    readout(climb.describe(path))
    if verdict:
        frame.tell(verdict)
