"""Explore: from a control to the last change in any chart, beside a bare Streamlit page with the same figures."""

import itertools
import socket
import sys
from statistics import median

from nada.environments import ENVIRONMENTS
from nada.study import Study
from nada.ui.replay import Cursor, Replay
from tests import driver
from tests.benchmarks import Row

BARE = """
import json, pathlib, streamlit as st
st.set_page_config(layout="wide")
samples = st.select_slider("Samples", [5_000, 10_000], 10_000)
figures = json.loads(pathlib.Path(__file__).with_name(f"{samples}.json").read_text())
for column, figure in zip(st.columns(3), figures):
    column.plotly_chart(figure, height=330, theme=None)
"""
STOPWATCH = """() => {
    window.watch = {};
    for (const kind of ["keydown", "click"]) addEventListener(kind, () => watch.began ??= performance.now(), true);
    new MutationObserver(changes => {
        if (changes.some(change => change.target.closest?.(".js-plotly-plot"))) watch.drawn = performance.now();
    }).observe(document.body, {subtree: true, childList: true});
}"""


def figures(study):
    replay = Replay(study.result())
    cursor = Cursor(replay.opening)
    picture = replay.map(study, replay.judgement(study, cursor), 0.0)
    return replay.lattice(study, cursor), picture, replay.ambiguity(study, cursor)


def redraw(page, act):
    page.evaluate(STOPWATCH)
    act(page)
    page.wait_for_function("watch.drawn > watch.began")
    driver.settle(page, quiet=1_000)
    return page.evaluate("watch.drawn - watch.began") / 1000


def slide(page):
    page.get_by_role("slider", name="Samples").press("ArrowLeft")


def step(page):
    first = page.get_by_label("Step", exact=True).input_value() == "1"
    page.get_by_label("Next step" if first else "Previous step").click()


def timings(bench, server, links, *acts):
    """The median time of each act, over the links."""
    seconds = []
    with driver.visitor(bench.chromium, server) as page:
        for link in links:
            driver.visit(page, link)
            page.wait_for_selector(".js-plotly-plot .main-svg")
            driver.settle(page, quiet=1_000)
            seconds.append([redraw(page, act) for act in acts])
    return [median(column) for column in zip(*seconds, strict=True)]


def bare_page(bench, repeats):
    for samples in (5_000, 10_000):
        drawn = figures(Study.of_environment("labyrinth", seed=bench.seed, samples=samples))
        (bench.folder / f"{samples}.json").write_text(f"[{','.join(drawn)}]")
    (bench.folder / "bare.py").write_text(BARE)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # Started in the checkout, it has the app's own settings.
    with driver.serve(
        (sys.executable, "-m", "streamlit", "run", bench.folder / "bare.py", f"--server.port={port}")
    ) as server:
        return timings(bench, server, ["/"] * repeats, slide)[0]


def rows(bench):
    names, repeats = bench.size(list(ENVIRONMENTS), ["labyrinth"]), bench.size(5, 1)
    for name in names:
        yield bench.library(
            f"{name}: search and three figures", lambda seed, name=name: figures(Study.of_environment(name, seed=seed))
        )
    yield bench.browser("first screen", lambda page: page.goto("/"))
    bare = bare_page(bench, repeats)
    yield Row("browser", "bare Streamlit page: slider to charts", bare)
    seeds = itertools.count(bench.seed)  # Each is new, so that no cache holds its answer.
    for name in names:
        links = [f"/?environment={name}&seed={next(seeds)}" for _ in range(repeats if name == "labyrinth" else 2)]
        slider, stepping = timings(bench, bench.server, links, slide, step)
        note = f"{slider / bare:.2f} times the bare page" if name == "labyrinth" else ""
        yield Row("browser", f"{name}: slider to charts", slider, note=note)
        yield Row("browser", f"{name}: one step", stepping)
