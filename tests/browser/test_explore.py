"""Explore in a real browser: what AppTest cannot see."""

import json

from playwright.sync_api import expect

import nada
from tests.driver import click_at, settle, visit

NODE = """(box, id) => {
    const trace = box.firstElementChild.data.find(trace => trace.customdata?.includes(id));
    return ["x", "y"].map(axis => trace[axis][trace.customdata.indexOf(id)]);
}"""


def view(page, name):
    return page.locator(f".st-key-study-{name} .nada-chart")


def layout(chart, path):
    return chart.evaluate(f"box => box.firstElementChild._fullLayout.{path}")


def click(page, name, point):
    click_at(page, f"study-{name}", *point)
    settle(page)


def test_the_first_screen_and_every_way_to_look_around(page):
    visit(page)
    story, lattice, floor = page.locator(".nada-story"), view(page, "lattice"), view(page, "map")
    for part in (
        page.locator(".nada-answer"),
        page.locator(".nada-player"),
        story,
        *page.locator(".nada-chart, .st-key-key").all(),
    ):
        expect(part).to_be_in_viewport(ratio=1)

    click(page, "lattice", lattice.evaluate(NODE, "1.4.5"))
    expect(story).to_contain_text("Your pick, {x, d, m}")
    click(page, "lattice", lattice.evaluate(NODE, "1"))
    expect(story).to_contain_text("{x}")
    page.get_by_role("radio", name="RIGHT").click()
    settle(page)
    click(page, "map", [2, 4])
    expect(floor).to_contain_text("(2, 4) pays −5")

    visit(page, page.url)
    expect(floor).to_contain_text("(2, 4) pays −5")
    page.get_by_label("Step", exact=True).fill("1")
    expect(story).to_contain_text("Start with no measurables")
    entries = page.evaluate("history.length")
    page.get_by_label("Play the search").click()
    expect(page.locator(".nada-player")).to_contain_text("Step 3 of")
    page.get_by_label("Pause").click()
    expect(page.get_by_label("Play the search")).to_be_visible()
    assert "step=1" not in page.url and page.evaluate("history.length") == entries + 1


def test_a_redraw_keeps_the_chart_and_its_zoom_and_follows_the_theme(page):
    visit(page)
    floor = view(page, "map")
    floor.evaluate("box => window.original = box.querySelector('.main-svg')")
    plot = floor.locator(".nsewdrag").bounding_box()
    page.mouse.move(plot["x"] + 20, plot["y"] + 120)
    page.mouse.down()
    page.mouse.move(plot["x"] + 120, plot["y"] + 220, steps=4)
    page.mouse.up()
    settle(page)
    zoom, draws = layout(floor, "xaxis.range"), int(floor.get_attribute("data-draws"))
    assert zoom[1] - zoom[0] < 6
    page.get_by_label("Previous step").click()
    settle(page)
    page.get_by_role("slider", name="Samples").press("ArrowLeft")
    page.wait_for_url("**samples=5000*")
    settle(page)
    assert int(floor.get_attribute("data-draws")) > draws
    assert layout(floor, "xaxis.range") == zoom and page.evaluate("original.isConnected")

    page.emulate_media(color_scheme="dark")
    page.wait_for_function("original.closest('.js-plotly-plot').layout.paper_bgcolor === '#11151d'")
    page.get_by_role("button", name="Present").click()
    expect(page.get_by_role("slider", name="Samples")).to_be_hidden()
    settle(page)
    assert "present=1" in page.url and layout(floor, "font.size") > 15


def test_downloads_and_reopening_the_result(page):
    visit(page, "/?environment=coffee&seed=2")
    for kind, start in (("PNG", b"\x89PNG"), ("SVG", b"<svg")):
        view(page, "lattice").hover()
        with page.expect_download() as image:
            view(page, "lattice").get_by_label(f"Download as {kind}").click()
        assert image.value.path().read_bytes().startswith(start)
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON").click()
    saved = download.value.path().read_bytes()
    assert saved.decode() == nada.run("coffee", seed=2).to_json()

    hostile = "![x](y) <a href=x> www.example.com :red[x] $x$"
    edited = json.loads(saved.decode().replace("SW", hostile))
    edited["source"]["name"] = hostile
    page.get_by_test_id("stPopoverButton").filter(has_text="Open", visible=True).click()
    file = {"name": "saved.json", "mimeType": "application/json", "buffer": json.dumps(edited).encode()}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".nada-answer")).to_contain_text(hostile)
    settle(page)
    expect(page.get_by_test_id("stMain").locator("img, a, .katex")).to_have_text(["See the audit ↓"])


def test_a_quick_back_undoes_the_last_change(page):
    visit(page)
    page.get_by_role("slider", name="Samples").press("ArrowLeft")
    page.wait_for_url("**samples=5000*")
    page.go_back()
    expect(page.get_by_test_id("stSlider").first).to_contain_text("10,000")
    page.go_forward()
    expect(page.get_by_test_id("stSlider").first).to_contain_text("5,000")


def test_the_audit_is_one_key_away_and_back_still_undoes_a_slider(page):
    visit(page, "/?environment=mountain-car&rho=0.03")
    page.get_by_role("slider", name="Resolution ρ").press("ArrowLeft")
    settle(page)
    expect(page.locator(".nada-answer")).to_contain_text("that is not the state")
    page.get_by_role("link", name="See the audit").press("Enter")
    expect(page.locator(".nada-scores")).to_be_in_viewport(ratio=1)
    settle(page)
    page.go_back()
    settle(page)
    assert "rho=0.01" in page.url and "#" not in page.url
    page.go_back()
    settle(page)
    assert "rho=0.03" in page.url
    expect(page.get_by_role("slider", name="Resolution ρ")).to_have_attribute("aria-valuetext", "0.03")


def test_the_audit_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    visit(page, "/?environment=cartpole-complex")
    page.get_by_role("link", name="See the audit").click()
    expect(page.locator(".nada-scores table")).to_be_in_viewport(ratio=1)
