"""The app works from a built wheel, away from the checkout, and under plain `streamlit run`."""

import os
import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from nada.commands.app import free_address
from tests import driver


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=driver.ROOT, check=True
    )
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def files(folder):
    return {path.relative_to(folder) for path in folder.rglob("[!.]*.*") if "__pycache__" not in path.parts}


def shows_a_run(browser, server):
    with driver.visitor(browser, server) as page:
        driver.visit(page)
        expect(page.locator(".nada-chart[data-draws]").first).to_be_visible()
        assert page.get_by_role("img", name="Logo").evaluate("logo => logo.naturalWidth") > 0
        # This button shows unless the settings beside app.py were read.
        expect(page.get_by_role("button", name="Deploy")).to_have_count(0)
        page.get_by_role("link", name="Your data").click()
        driver.settle(page)
        expect(page).to_have_title("Your data · NADA")


def test_the_wheel_holds_every_file_and_installs_one_name(unpacked):
    assert files(driver.ROOT / "nada") <= files(unpacked / "nada")
    assert all(files(driver.ROOT / name) == files(unpacked / "nada/_app" / name) for name in ("pages", "assets"))
    assert [path.name for path in unpacked.iterdir() if path.suffix != ".dist-info"] == ["nada"]
    assert "nada = nada.cli:main" in next(unpacked.glob("*.dist-info/entry_points.txt")).read_text()


def test_the_app_runs_from_the_wheel(unpacked, browser, tmp_path):
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(unpacked)}}
    where = [sys.executable, "-c", "from nada.commands.app import SCRIPT; print(SCRIPT)"]
    assert subprocess.check_output(where, text=True, **elsewhere).strip() == str(
        unpacked.resolve() / "nada/_app/app.py"
    )
    with driver.serve(**elsewhere) as server:
        shows_a_run(browser, server)


def test_streamlit_runs_the_app_on_loopback(browser):
    _, port = free_address("127.0.0.1", 0)
    with driver.serve([sys.executable, "-u", "-m", "streamlit", "run", "app.py", f"--server.port={port}"]) as server:
        assert server.url == f"http://127.0.0.1:{port}"
        shows_a_run(browser, server)
