import csv
import json
import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.driver import settle, visit


def click_text(page, key, text):
    """Click the last bar of a chart that carries this text."""
    bar = page.locator(f".st-key-{key} .bartext", has_text=text).last
    bar.hover(force=True)
    expect(page.locator(f".st-key-{key} .hovertext")).to_contain_text("Click to open")
    bar.click(force=True)


def opened_run(page):
    page.wait_for_url(lambda url: urlsplit(url).path == "/")
    settle(page)
    return {name: values[0] for name, values in parse_qs(urlsplit(page.url).query).items()}


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value.path().read_text("utf-8")


def test_the_opening_sweep_downloads_and_opens_a_run(page):
    visit(page, "/sensitivity")
    expect(page.locator(".st-key-outcomes-thesis .nada-chart")).to_be_in_viewport(ratio=1)
    runs = list(csv.DictReader(download(page, "CSV").splitlines()))
    assert len(runs) == len(json.loads(download(page, "JSON"))["runs"]) == 65
    click_text(page, "outcomes-thesis", "−")
    link = opened_run(page)
    assert (link["environment"], link["estimator"], float(link["kappa"])) == ("cartpole-simple", "thesis", 6)
    page.evaluate("history.go(-2)")  # Explore adds one entry of its own, when it spells out its address.
    expect(page.get_by_text("of 65 runs")).to_be_visible()


def test_a_sweep_fills_in_stops_and_leaves_another_visitor_s_alone(page, new_page):
    visit(page, "/sensitivity?environment=labyrinth&estimator=thesis&x=rho&x_steps=30&seeds=20")
    page.get_by_role("button", name="Start 600 runs").click()
    expect(page.locator(".st-key-outcomes-thesis .bartext").first).to_be_visible()
    other = new_page()
    other.goto(
        "/sensitivity?environment=labyrinth&estimator=both&x=samples&x_from=1000&x_to=2000&x_steps=2&seeds=1&run=1"
    )
    expect(other.locator(".st-key-outcomes-auto .nada-chart")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    assert 0 < len(json.loads(download(page, "JSON"))["runs"]) < 600
    expect(
        other.get_by_text(re.compile("auto estimator is right in 2 of 2 .* thesis estimator .* of 2 runs"))
    ).to_be_visible()


def test_a_table_is_recomputed_beside_the_published_one(page):
    page.goto("/thesis?item=table-5.1&runs=1")
    expect(page.get_by_text("it gives 1 too small: worse than reported")).to_be_in_viewport()
    settle(page)
    expect(page.locator(".st-key-table .bartext", has_text="✗")).to_have_count(10)
    click_text(page, "table", "the empty set")
    assert opened_run(page)["algorithm"] == "1-printed"
    visit(page, "/thesis?item=figure-4.11")
    expect(page.get_by_text("Bottom-up search is the cheaper")).to_be_visible()
    expect(page.locator(".st-key-figure .scatterlayer .trace")).to_have_count(1)
