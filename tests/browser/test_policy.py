import json
import re

from playwright.sync_api import expect

from tests.driver import settle, visit


def click_cell(page, key, x, y):
    plot = page.locator(f".st-key-{key} .js-plotly-plot")
    left, top = plot.evaluate(
        "({_fullLayout: {xaxis, yaxis}}, [x, y]) => [xaxis._offset + xaxis.l2p(x), yaxis._offset + yaxis.l2p(y)]",
        [x, y],
    )
    plot.hover(position={"x": left, "y": top}, force=True)
    page.wait_for_timeout(100)
    plot.click(position={"x": left, "y": top}, force=True)
    settle(page)


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return json.loads(download.value.path().read_text())


def test_clicking_a_cell_explains_it_and_the_link_reopens_it(page, new_page):
    visit(page, "/policy")
    expect(page.get_by_text("316 of 400")).to_be_in_viewport()
    expect(page.locator(".st-key-deliver .nada-chart")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("all agree on west")).to_be_visible()
    click_cell(page, "deliver", 2, 2)
    expect(page.get_by_text("no action suits them all")).to_be_visible()
    other = new_page()
    visit(other, page.url)
    expect(other.get_by_text("no action suits them all")).to_be_visible()
    other.get_by_role("button", name="x", exact=True).click()
    expect(other.get_by_text("90 of 400")).to_be_visible()


def test_experience_rules_and_comparison(page):
    visit(page, "/policy?view=estimate&steps=1000")
    expect(page.get_by_text("Too little experience to judge")).to_be_visible()
    click_cell(page, "estimate", 4 * 6 + 1, 3 * 6 + 4)
    expect(page.get_by_text("the passenger rides to Blue")).to_be_visible()
    expect(page.get_by_text("all agree on north")).to_be_visible()
    visit(page, "/policy?view=rules")
    expect(page.get_by_text("right at all 300 states")).to_be_visible()
    assert downloaded(page, "JSON")["rules"][0]["ignore"] == ["destination"]
    page.get_by_role("radio", name="Compare").click()
    expect(page.get_by_text("A model must keep {y, x, passenger, destination}")).to_be_visible()


def test_a_bad_rule_ruins_naive_aggregation(page):
    visit(page, "/policy?view=transfer&maps=5")
    expect(page.get_by_text("Map 5", exact=True)).to_be_visible()
    expect(page.get_by_text("Switch on a bad rule")).to_be_visible()
    page.get_by_text("Ignore x everywhere.").click()
    expect(page.get_by_role("row", name=re.compile("Naive aggregation.* 0 of 5"))).to_be_visible()
    expect(page.get_by_role("row", name=re.compile("Improved options.* 5 of 5"))).to_be_visible()
    expect(page.get_by_text("Naive aggregation fails")).to_be_visible()
    settle(page)
    assert downloaded(page, "JSON")["maps"] == 5
