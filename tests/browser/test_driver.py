"""The app opens, and the checks that guard every browser test do fire."""

import pytest
from playwright.sync_api import expect

from tests.driver import visit, visitor


def test_the_app_opens(page):
    visit(page)
    expect(page.get_by_role("img", name="Logo")).to_be_visible()


def test_a_script_error_fails_the_test(browser, server):
    with (
        pytest.raises(AssertionError, match="planted"),
        visitor(browser, server) as page,
        page.expect_event("pageerror"),
    ):
        page.set_content("<script>throw new Error('planted')</script>")


def test_a_request_to_another_name_fails_the_test(browser, server):
    # This name still leads to the test's own server, but only its numeric address counts as home.
    other = server.url.replace("127.0.0.1", "localhost")
    with pytest.raises(AssertionError, match="left this machine"), visitor(browser, server) as page:
        page.set_content(f"<img src='{other}/favicon.png'>")
