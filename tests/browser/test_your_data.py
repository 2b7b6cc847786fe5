import csv
import json
import re

import numpy as np
from playwright.sync_api import expect

from nada.logs.examples import EXAMPLES
from tests.driver import settle, visit
from tests.logs.cart import swing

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


def test_a_file_that_is_too_large_is_named_and_stops_its_upload(page, tmp_path):
    (tmp_path / "small.csv").write_bytes(EXAMPLES["pendulum"].csv)
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(215_000_000)
    visit(page, "/your-data?log=upload")
    page.locator("input[type=file]").set_input_files(sorted(tmp_path.iterdir()))
    expect(page.locator(".nada-oversize")).to_contain_text("large.csv (215 MB)")
    settle(page)
    expect(page.get_by_text("Upload a log")).to_be_visible()


def test_edits_stay_with_their_file_and_the_editor_keeps_its_place(page):
    frame = swing(600).assign(
        reward=lambda f: f.x, **{f"n{k}": np.random.default_rng(k).random(600) for k in range(49)}
    )
    visit(page, "/your-data?log=upload")
    upload(page, "first.csv", frame.to_csv(index=False))
    page.get_by_text("52 candidates").click()
    settle(page)
    grid, scroller = page.get_by_test_id("stDataFrame"), page.locator(".dvn-scroller")
    scroller.evaluate("grid => { grid.scrollTop = 35 * 40 }")
    page.wait_for_timeout(300)
    grid.click(position={"x": 40, "y": 35 * 3.5})
    page.wait_for_timeout(300)
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key, delay=200)
    page.get_by_role("option", name="ignored").click()
    expect(page.get_by_text("51 candidates")).to_be_visible()
    settle(page)
    assert scroller.evaluate("grid => grid.scrollTop") == 35 * 40
    page.get_by_text("51 candidates").click()
    settle(page)

    upload(page, "second.csv", frame.drop(columns="reward").to_csv(index=False))
    expect(page.get_by_text("This log has no reward")).to_be_visible()
    expect(page.get_by_role("button", name="Guess again")).to_be_visible()
    settle(page)
    page.go_back()
    expect(page.get_by_text("51 candidates")).to_contain_text("first.csv")
