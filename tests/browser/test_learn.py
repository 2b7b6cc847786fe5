import json
import re

from playwright.sync_api import expect

from nada.learn.sandbox import Sandbox
from tests.driver import click_at, settle, visit

OVERFLOW = "main => main.scrollHeight - main.clientHeight"


def click(page, *points, key="board"):
    for point in points:
        click_at(page, key, *point)
        settle(page, 200)


def press(page, *labels):
    for label in labels:
        page.locator(".st-key-lesson").get_by_text(label, exact=True).click()
        settle(page, 200)


def slide(page, label, key, times):
    for _ in range(times):
        page.get_by_role("slider", name=label).press(key)
    settle(page)


def shows(page, *texts):
    """These words are on the page, and the page needs no scrolling."""
    for text in texts:
        expect(page.get_by_test_id("stMain")).to_contain_text(text)
    assert page.get_by_test_id("stMain").evaluate(OVERFLOW) <= 0


def test_a_student_completes_the_course(page):
    visit(page, "/learn")
    shows(page, "10 abstract states", "1 outcome: no fork")
    click(page, (8, 8), (2, 3), (2, 1))
    shows(page, "Not yet. From both (2, 3) and (2, 1)", "2 outcomes: a fork")
    click(page, (2, 0))
    shows(page, "Correct.", "{x} has A = 2")
    press(page, "y")
    shows(page, "99 abstract states", "no such pair")

    press(page, "Next", "Room 3")
    shows(page, "Not yet. Round 2 parts them")
    press(page, *["Split the forks"] * 3, "Room 5")
    shows(page, "Correct.", "8 states fold into 4")
    press(page, "Measurables")
    shows(page, "{gold}: 2 blocks, not a bisimulation")

    press(page, "Next", "No win exists")
    shows(page, "Not yet.", "a win in 3 moves")
    click(page, (4, 3), (6, 4))
    press(page, "RIGHT")
    shows(page, "RIGHT wasted a step")
    press(page, "Show me")
    shows(page, "The shortest win is LEFT, LEFT.")
    press(page, "LEFT", "LEFT")
    shows(page, "You won in 2 moves", "No win is shorter")
    press(page, "Ring")
    click(page, (0, 1), (0, -1))
    press(page, "No win exists")
    shows(page, "starts in room 8 and ■ in room 4")
    shows(page, "Correct.", "1 & 5, 2 & 6, 3 & 7 and 4 & 8")

    press(page, "Next")
    click(page, (-2, 1), (-1.5, 2), key="wide")
    shows(page, "Adding m raised A from 2 to 9")
    click(page, (0.5, 3), key="wide")
    press(page, "Check {x, d, m}")
    shows(page, "Not yet. A dead end")
    click(page, (-3.5, 2), key="wide")
    press(page, "Check {x, s}")
    shows(page, "Correct.", "NADA went {} →")

    press(page, "Next", "+1,000 samples", "+1,000 samples", "Check my settings")
    shows(page, "Not yet.", "Lower ε")
    slide(page, "Alike within ε", "ArrowLeft", 1)
    slide(page, "Different beyond θ", "ArrowRight", 1)
    click(page, (2.5, 3))
    press(page, "Check my settings")
    shows(page, "Correct.", "2,200 samples")

    press(page, "Next", "{wet}, A = 1")
    shows(page, "Not yet.", "rain, no umbrella")
    press(page, "{wet, coffee, rain, umbrella, office}, A = 3")
    shows(page, "Correct.", "only noise.", "47.5%")

    press(page, "Next")
    click(page, (3, 0), (3, 3), key="wide")
    press(page, "Check my choice")
    shows(page, "Not yet. State 3")
    click(page, (3, 5), key="wide")
    press(page, "Check my choice", "Cost of searching")
    shows(page, "Correct.", "1,048,576 sets")

    press(page, "Next", "Nothing")
    shows(page, "Not yet.", "396 rows")
    slide(page, "Coin flips", "ArrowLeft", 1)
    press(page, "About doubles it")
    shows(page, "Correct.", "1 coin: 198 rows")
    expect(page.locator(".st-key-controls-stepper").get_by_text("✓")).to_have_count(8)


def test_a_teacher_presents_a_link_and_downloads_its_figure(page):
    visit(page, "/learn?lesson=look-alikes&cells=20,21&present=1")
    shows(page, "Correct.")
    expect(page.get_by_text("The agent sees", exact=True)).to_be_hidden()
    page.locator(".st-key-board .nada-chart").hover()
    with page.expect_download() as download:
        page.locator(".st-key-board").get_by_label("Download as SVG").click()
    assert "gets −5" in download.value.path().read_text("utf-8")
    press(page, "Formulas")
    expect(page.locator(".katex").first).to_be_visible()
    expect(page.locator(".katex-error")).to_have_count(0)


def saved(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON").click()
    return download.value.path()


def test_a_sandbox_comes_back_from_its_link_and_its_file(page, new_page, tmp_path):
    visit(page, "/learn?lesson=sandbox")
    slide(page, "Width", "ArrowLeft", 2)
    slide(page, "Slippery floor", "ArrowRight", 2)
    click(page, (5.5, 2), (4, 4.5), (2.5, 1), (7, 8.4))
    press(page, "Goal")
    click(page, (0, 9))
    formula = page.get_by_role("textbox", name="Add a measurable")
    formula.fill("o = 10*y + z")
    formula.press("Enter")
    shows(page, "Cannot use z in 10*y + →z")
    formula.fill("o = 10*y + x")
    formula.press("Enter")
    shows(page, "tinted by o")
    settle(page)
    file = tmp_path / "sandbox.json"
    file.write_bytes(saved(page).read_bytes())
    built = json.loads(file.read_text())
    assert (built["width"], built["slip"], built["goal"], built["formulas"]["o"]) == (8, 0.1, [0, 9], "10*y + x")
    assert built["east_walls"] == [[2, y] for y in range(2, 8)] + [[5, 2]]
    assert built["north_walls"] == [[1, 7], [2, 7], [4, 4], [7, 8]]

    other = new_page()
    visit(other, page.url)
    assert json.loads(saved(other).read_text()) == built
    press(other, "Clear walls")
    assert json.loads(saved(other).read_text())["east_walls"] == []
    press(other, "Open")
    other.locator("input[type=file]").set_input_files(file)
    expect(other).to_have_url(re.compile(re.escape(Sandbox.from_json(file.read_text()).to_link())))
    other.keyboard.press("Escape")
    assert json.loads(saved(other).read_text()) == built
    press(other, "Run NADA")
    shows(other, "The state is {o}")
