"""Fixtures that tests of any part may use."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

from nada.cli import main

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the command does, since the matrices are small.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture
def command(capsys):
    """Run `nada` in this process: `code, out, err = command("run", "coffee", "--json")`."""
    return lambda *arguments: (main([str(argument) for argument in arguments]), *capsys.readouterr())


@pytest.fixture
def open_app():
    """Run a page with no browser: `open_app("learn", lesson="2")` gives its AppTest, with these in the link."""
    from streamlit.testing.v1 import AppTest

    def run(page="explore", **link):
        app = AppTest.from_file(str(Path(__file__).with_name("entry.py")), default_timeout=120)
        if page != "explore":
            # The pages are only known after one run.
            app.run().switch_page(f"../pages/{page}.py")
            app.query_params.clear()
        app.query_params.update({name: str(value) for name, value in link.items()})
        return app.run()

    return run
