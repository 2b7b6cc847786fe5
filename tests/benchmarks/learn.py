"""Each interaction of the lessons and the sandbox. A click on a picture includes 0.1 s of hovering."""

from nada.learn.formulas import tabulate
from nada.learn.payoff import MOVES
from nada.learn.q_learning import q_learning
from nada.learn.sandbox import starter
from nada.learn.systems import LABYRINTH
from nada.theory.bisimulation import refinements
from tests import driver

LARGEST = f"sandbox&maze={starter().resized(20, 20).to_link()}"


def press(label):
    return lambda page: page.locator(".st-key-lesson").get_by_text(label, exact=True).click()


def click(x, y, key="board"):
    return lambda page: driver.click_at(page, key, x, y)


def nudge(label):
    return lambda page: page.get_by_role("slider", name=label).press("ArrowRight")


def type_formula(page):
    page.get_by_role("textbox").fill("o = 20*y + x")
    page.get_by_role("textbox").press("Enter")


INTERACTIONS = [
    ("1: click a cell", "look-alikes", click(2, 1)),
    ("1: add a measurable", "look-alikes", press("y")),
    ("1 to 2: next lesson", "look-alikes", press("Next")),
    ("2: split the labyrinth", "bisimulation&system=labyrinth&round=3", press("Split the forks")),
    ("3: play a move", "game", press("LEFT")),
    ("4: climb", "lattice", click(-2, 1, "wide")),
    ("5: add 1,000 samples to 3,000", "neighbourhoods&samples=3000", press("+1,000 samples")),
    ("5: move θ", "neighbourhoods&samples=2000", nudge("Different beyond θ")),
    ("6: add a measurable", "noise", press("rain")),
    ("7: choose a row", "hardness", click(3, 0, "wide")),
    ("8: add a coin", "payoff", nudge("Coin flips")),
    ("sandbox: draw a wall", "sandbox", click(5.5, 2)),
    ("sandbox, 20 × 20: draw a wall", LARGEST, click(5.5, 2)),
    ("sandbox, 20 × 20: add a formula", LARGEST, type_formula),
    ("sandbox: run NADA", "sandbox", press("Run NADA")),
]


def rows(bench):
    cells = LABYRINTH.blocks(("x", "y"))
    yield bench.library("refine the labyrinth", lambda seed: refinements(LABYRINTH.model))
    yield bench.library("one run of Q-learning", lambda seed: q_learning(LABYRINTH.model, cells, 2, MOVES, seed))
    yield bench.library("a formula on 20 × 20", lambda seed: tabulate(f"{seed}*y + abs(x - y) % 3", 20, 20))
    yield bench.browser("first screen", lambda page: page.goto("/learn"))
    for case, lesson, act in bench.size(INTERACTIONS, INTERACTIONS[:1]):
        yield bench.browser(case, act, lambda page, lesson=lesson: driver.visit(page, f"/learn?lesson={lesson}"))
