"""One app server and one Chromium for the whole session, and a new visitor for each test."""

import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests import driver

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    if not driver.CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need Chromium or Chrome on PATH.")
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server():
    with driver.serve() as server:
        yield server


@pytest.fixture
def new_page(browser, server):
    """Open a page as another visitor, with Playwright's options: `new_page(color_scheme="dark")`."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(driver.visitor(browser, server, **options))


@pytest.fixture
def page(new_page):
    """A blank page of 1280×720 whose relative addresses lead to the app."""
    return new_page()
