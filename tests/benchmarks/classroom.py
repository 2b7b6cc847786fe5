"""A class of thirty on one server: errors, leaks, waiting times and memory, and whether a closed tab stops its work."""

import json
import random
import re
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import chain, cycle, islice, product, zip_longest

import numpy as np
import pandas as pd
import psutil

from nada.environments import ENVIRONMENTS
from tests.benchmarks import Row, timed
from tests.benchmarks.tab import Tab

VISITORS, SWEEPERS = 30, 2
PAUSE = (2, 8)
"""The seconds that a visitor looks at the page before each action."""
ACTIONS = 6
"""How many actions a visitor takes before turning to something else."""
UPLOAD_ROWS = 5_000
SLOW = 2.0


class BellRang(Exception):
    """The class is over."""


class Visitor:
    def __init__(self, url, number, seed, end):
        self.number, self.end, self.rng = number, end, random.Random(seed + number)
        self.waits, self.errors, self.leaks, self.sweeps = defaultdict(list), [], 0, 0
        self.tab = Tab(url, self.inspect)

    def inspect(self, received):
        self.leaks += any(int(owner) != self.number for owner in re.findall(rb"visitor(\d\d)", received))

    def attend(self):
        # Visitors start at different places of the rota, so that even a short class holds every activity.
        rota = [self.labyrinth, self.lesson, self.labyrinth, self.upload, self.lesson, self.elsewhere]
        try:
            for activity in islice(cycle([self.sweep] if self.number < SWEEPERS else rota), self.number, None):
                activity()
        except BellRang:
            pass
        except Exception as error:  # A lost connection, or a control that never came: this visitor gives up.
            self.errors.append(f"{error!r} on /{self.tab.page}")
        self.tab.close()
        self.errors += self.tab.errors

    def do(self, kind, action, *arguments, pause=True, **keywords):
        time.sleep(max(0, min(pause * self.rng.uniform(*PAUSE), self.end - time.monotonic())))
        if time.monotonic() >= self.end:
            raise BellRang
        seconds, outcome = timed(lambda: action(*arguments, **keywords))
        if kind:
            self.waits[kind].append(seconds)
        return outcome

    def labyrinth(self):
        self.explore("labyrinth", "labyrinth")

    def elsewhere(self):
        self.explore("other environments", self.rng.choice([name for name in ENVIRONMENTS if name != "labyrinth"]))

    def explore(self, kind, name):
        """Half of the actions move a slider. Each visit has a seed of its own, so none finds its answer cached."""
        self.do(kind, self.tab.open, environment=name, seed=self.rng.randrange(2**32))
        for turn in range(ACTIONS):
            if turn % 2:
                _, player = self.tab.widgets("bidi_component")["study-player"]
                self.do(kind, self.tab.trigger, player, "step", self.rng.randint(1, json.loads(player.json)["steps"]))
            else:
                self.use(kind, *self.rng.choice(list(self.tab.widgets("slider").values())))

    def lesson(self):
        self.do("lessons", self.tab.open, "learn")
        tabs = [button for key, button in self.tab.widgets("button").items() if key.startswith("go-")]
        self.use("lessons", *self.rng.choice(tabs))
        for _ in range(ACTIONS):
            controls = self.tab.widgets("slider", "radio", "button_group", "button")
            own = [control for key, control in controls.items() if key != "present" and not key.startswith("go-")]
            points = [
                (chart, point) for _, chart in self.tab.widgets("bidi_component").values() for point in targets(chart)
            ]
            if points and self.rng.random() < 0.5:
                chart, point = self.rng.choice(points)
                self.do("lessons", self.tab.trigger, chart, "click", point)
            else:
                self.use("lessons", *self.rng.choice(own))

    def use(self, kind, control, widget):
        """Press a button, or choose any value of another control."""
        if control == "button":
            value = {"trigger_value": True}
        elif not widget.options:
            stops = round((widget.max - widget.min) / widget.step)
            value = {"double_array_value": {"data": [widget.min + widget.step * self.rng.randint(0, stops)]}}
        else:
            option = self.rng.choice(widget.options)
            option = getattr(option, "content", option)
            value = {"string_value": option} if control == "radio" else {"string_array_value": {"data": [option]}}
        self.do(kind, self.tab.set, widget, **value)

    def upload(self):
        """Every file has the same name, and columns that name their owner."""
        data = ENVIRONMENTS["cartpole-simple"].sample(UPLOAD_ROWS, self.rng.randrange(2**32))
        owner = f"visitor{self.number:02}"
        names = [f"{owner}_{name}" for name in data.names]
        columns = [*names, *(f"next_{name}" for name in names), "action", "reward"]
        log = pd.DataFrame(np.c_[data.now, data.after, data.actions, data.reward], columns=columns)
        content = log.to_csv(index=False, float_format="%.6g").encode()
        self.do("uploads", self.tab.open, "your-data")
        [(_, uploader), *_] = self.tab.widgets("file_uploader").values()
        self.do("uploads", self.tab.upload, uploader, "log.csv", content)
        if not any(owner in chart.json for _, chart in self.tab.widgets("bidi_component").values()):
            self.errors.append("An upload's own columns were not drawn.")

    def sweep(self):
        self.do("sweeps", self.tab.open, "sensitivity", **new_sweep(self.rng))
        while self.do(None, self.tab.poll, pause=False):
            pass
        self.sweeps += 1


def targets(chart):
    """What a click on each marker or cell of a chart would report."""
    data = json.loads(chart.json)
    for number, trace in enumerate(json.loads(data["figure"])["data"] if data.get("clickable") else ()):
        xs, ys, notes = (trace.get(name) or () for name in ("x", "y", "customdata"))
        drawn = ys
        if cells := trace.get("z"):
            places = product(ys or range(len(cells)), xs or range(len(cells[0])))
            (ys, xs), drawn, notes = zip(*places, strict=True), chain(*cells), chain(*notes)
        for x, y, value, note in zip_longest(xs, ys, drawn, notes):
            if value is not None and trace.get("hoverinfo") != "skip":
                yield {"x": x, "y": y, "data": note, "trace": number}


def new_sweep(rng):
    """The link of a running sweep whose outcomes the server cannot know yet."""
    return {"environment": "cartpole-simple", "rho": round(rng.uniform(0.5, 2), 6), "seeds": 20, "run": 1}


def usage(server):
    """The resident megabytes and CPU seconds of a server and all its children. Shared memory counts for each."""
    megabytes = seconds = 0
    for process in (server.process, *server.process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            megabytes += process.memory_info().rss / 2**20
            seconds += sum(process.cpu_times()[:4])
    return megabytes, seconds


def load(server):
    """How many cores the server keeps busy over the next second."""
    before = usage(server)[1]
    time.sleep(1)
    return usage(server)[1] - before


def seconds_until_idle(server, most=60):
    return next((second for second in range(most) if load(server) < 0.05), float("inf"))


def rows(bench):
    server, began = bench.server, time.monotonic()
    visitors = [Visitor(server.url, number, bench.seed, began + bench.class_seconds) for number in range(VISITORS)]
    memory = []
    with ThreadPoolExecutor(VISITORS) as pool:
        attending = [pool.submit(visitor.attend) for visitor in visitors]
        try:
            while not all(future.done() for future in attending):
                memory.append(usage(server)[0])
                time.sleep(0.5)
        finally:  # Ctrl-C dismisses the class too.
            for visitor in visitors:
                visitor.end = 0
    cores = usage(server)[1] / (time.monotonic() - began)

    errors = Counter(error for visitor in visitors for error in visitor.errors)
    errors.update(re.findall(r"^Traceback.*?\n(\S[^\n]*)", server.log.read_text(), re.MULTILINE | re.DOTALL))
    leaks = sum(visitor.leaks for visitor in visitors)
    note = "; ".join(f"{count} × {' '.join(error.split())[:200]}" for error, count in errors.most_common(5))
    yield Row("browser", f"{VISITORS} visitors for {bench.class_seconds:g} s", errors.total(), "errors", note)
    yield Row("browser", "messages that held another visitor's column", leaks, "leaks")
    yield from waits(visitors)
    yield Row("browser", "sweeps finished", sum(visitor.sweeps for visitor in visitors), "sweeps")
    tenths = ", ".join(f"{part.max():,.0f}" for part in np.array_split(np.array(memory), min(10, len(memory))))
    yield Row("browser", "peak memory of the server and its workers", max(memory), "MB", f"over time: {tenths}")
    yield Row("browser", "mean load of the server and its workers", cores, "cores")
    yield Row("browser", "from the end of class to an idle server", seconds_until_idle(server))
    yield (closed := closed_tab(server, bench.seed))
    assert not errors and not leaks and closed.value < float("inf")


def waits(visitors):
    for kind in sorted({kind for visitor in visitors for kind in visitor.waits}):
        seconds = np.array([wait for visitor in visitors for wait in visitor.waits[kind]])
        note = (
            f"{len(seconds)} actions, {(seconds <= SLOW).mean():.1%} within {SLOW:g} s; "
            f"median {np.median(seconds):.2f} s, longest {seconds.max():.2f} s"
        )
        yield Row("browser", f"{kind}, 95th percentile", np.percentile(seconds, 95), note=note)


def closed_tab(server, seed):
    """Close a tab early in a sweep that is far too long to end by itself meanwhile."""
    with closing(Tab(server.url, lambda received: None)) as tab:
        tab.open("sensitivity", **new_sweep(random.Random(seed - 1)), x_steps=30)
        busy = load(server)
        assert tab.poll() and tab.polls and busy > 0.1, "The sweep was not running when its tab closed."
    return Row(
        "browser",
        "from closing a sweep's tab to an idle server",
        seconds_until_idle(server),
        note=f"from {busy:.1f} cores",
    )
