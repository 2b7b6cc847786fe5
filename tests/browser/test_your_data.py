import csv
import json
import re

from playwright.sync_api import expect

from nada.logs.examples import EXAMPLES
from tests.driver import settle, visit

NAMES = {"angle": "=1+1", "speed": "![x](y)", "degrees": "<a href=x>", "battery": "www.example.com"}


def upload(page, name, text):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).first.click()
    return download.value.path().read_text()


def test_an_upload_stays_text_and_stays_private(page, new_page):
    text = EXAMPLES["pendulum"].csv.decode()
    for plain, odd in NAMES.items():
        text = text.replace(plain, odd)
    visit(page, "/your-data?log=upload")
    upload(page, "![f](g).csv", text)
    expect(page.locator(".nada-answer")).to_contain_text("{=1+1, ![x](y)}")
    page.get_by_text("Table and roles").click()
    page.get_by_role("button", name="Check stability").click()
    expect(page.get_by_text("of 20 resamples")).to_contain_text("20 of 20")
    settle(page)
    expect(page.locator(".nada-grounds")).to_contain_text("<a href=x>")
    expect(page.get_by_test_id("stMain").locator("img, a[href]")).to_have_text(["See the audit ↓"])

    assert json.loads(downloaded(page, "JSON"))["selected"] == ["=1+1", "![x](y)"]
    assert next(csv.reader(downloaded(page, "Reduced table").splitlines()))[2:4] == ["'=1+1", "![x](y)"]

    other = new_page()
    visit(other, page.url)
    expect(other.get_by_text("Upload a log")).to_be_visible()
    assert "=1+1" not in other.content()


def test_a_role_changed_in_the_table_changes_the_answer(page):
    visit(page, "/your-data")
    page.get_by_text("Table and roles").click()
    settle(page)
    # The grid is a canvas, so it is worked by keyboard: down to `angle`, across to its role.
    page.get_by_test_id("stDataFrame").click(position={"x": 40, "y": 35 * 3.5})
    page.wait_for_timeout(300)
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key, delay=200)
    page.get_by_role("option", name="ignored").click()
    expect(page.locator(".nada-answer")).to_contain_text("{speed, degrees}")
    expect(page).to_have_url(re.compile("columns=3-ignored"))
    expect(page.get_by_role("button", name="Guess again")).to_be_visible()
