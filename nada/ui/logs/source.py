"""Choosing a log. All that is made from an upload lives in the visitor's session, and in no shared cache."""

import io
from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nada.logs.examples import EXAMPLES
from nada.logs.formats.files import FORMATS
from nada.logs.limits import UPLOAD
from nada.logs.recording import EXTRAS, Recording, gymnasium
from nada.logs.sources import read_table
from nada.logs.table import Table
from nada.source import Dialect
from nada.ui import jobs, links
from nada.ui.logs import uploads
from nada.words import listing

FAMILIES = {"classic_control": "gymnasium", "toy_text": "gymnasium", "box2d": "Box2D", "mujoco": "mujoco"}
"""Gymnasium's own environments, and the package that each kind needs."""
SAMPLES = (2_000, 5_000, 20_000, 50_000, 100_000)
INVITATION = f"""
#### Upload a log, and see which of its columns are the state

One row for each step or each transition, with a header. Several files are the episodes of one log.
{FORMATS}, up to {uploads.LARGEST} MB a file.

| episode | angle | speed | room_temp | action | reward |
|--:|--:|--:|--:|:--|--:|
| 0 | 0.52 | −0.10 | 21.3 | left | −0.27 |
| 0 | 0.49 | −0.62 | 21.3 | right | −0.24 |

The columns' roles are guessed, and you can change them. A log without a reward is fine: choose any column to predict.

Your file is held in the server's memory for this visit only, and no other visitor can see it.
"""


@dataclass(frozen=True)
class Chosen:
    table: Table
    intro: str
    code: str
    """The source as `nada.select` takes it."""


def choose_log(row: DeltaGenerator) -> Chosen | None:
    """The source controls, and the table once there is one."""
    files = uploads.current()
    own = listing((file.name for file in files), 1) or "Your own file"
    logs = {
        "upload": own,
        **{name: f"Example: {item.title}" for name, item in EXAMPLES.items()},
        "gymnasium": "Gymnasium",
    }
    with row:
        uploads.uploader()
        hint = "Your upload, a made-up log, or a Gymnasium environment that is run here at random."
        name = links.choice(
            "log",
            "Log",
            logs,
            "upload" if files else "pendulum",
            also=uploads.forget,
            width=150 if links.read("log", str, None) in ("gymnasium", "upload") else 245,
            help=hint,
        )
    if name in EXAMPLES:
        jobs.cancel("table")
        return Chosen(_example_table(name), EXAMPLES[name].summary, repr(f"{name}.csv"))
    if name == "gymnasium":
        return _gymnasium(row)
    with row:
        dialect = uploads.dialect() if files else Dialect()
    return _upload(files, dialect)


@cache
def _example_table(name: str) -> Table:
    return replace(read_table(io.BytesIO(EXAMPLES[name].csv), UPLOAD), name=f"{name}.csv")


def _upload(files: list[Any], dialect: Dialect) -> Chosen | None:
    if not files:
        jobs.cancel("table")
        st.markdown(INVITATION)
        return None

    def read() -> Generator[None, None, Table]:
        yield
        return read_table(files, UPLOAD, dialect)

    job = jobs.start("table", ([file.file_id for file in files], dialect), read)
    if not jobs.finish(job, lambda _: (0.1, "Reading the log")):
        return None
    names = [file.name for file in files]
    said = "".join(f", {name}={value!r}" for name, value in dialect.items())
    return Chosen(job.value, "", repr(names if len(names) > 1 else names[0]) + said)


def _gymnasium(row: DeltaGenerator) -> Chosen | None:
    with row:
        hint = "Gymnasium's own environments. The library takes any other."
        name = links.choice(
            "id", "Environment", _registered(), "Pendulum-v1", also=uploads.forget, width=175, help=hint
        )
        with st.popover("Sensors", help="How many useless sensors to add, and how long to record."):
            added = {
                extra: links.slider(
                    extra, spec.label, (0, 1, 2, 3, 5, 10, 20, 50), 3, help=spec.help, also=uploads.forget, width=280
                )
                for extra, spec in EXTRAS.items()
            }
            samples = links.slider("samples", "Samples", SAMPLES, 20_000, help="How many random steps to record.")
    recording = Recording(name, samples, **added)
    job = jobs.start("table", recording, lambda: recording.progress(UPLOAD))

    def progress(items: list[int | Table]) -> tuple[float, str]:
        steps = max((item for item in items if isinstance(item, int)), default=0)
        return steps / samples, f"Recorded {steps:,} of {samples:,} steps"

    if not jobs.finish(job, progress):
        return None
    table = job.items[-1]
    assert isinstance(table, Table)
    intro = f"{name} under random actions, with {sum(added.values())} added sensors that it does not need."
    code = f"Recording({name!r}, {samples}, {', '.join(f'{key}={count}' for key, count in added.items())})"
    return Chosen(table, intro, code)


@cache
def _registered() -> dict[str, str]:
    """A visitor picks from this list, because an id that is typed in can name any module to import."""
    makers = {name: str(spec.entry_point) for name, spec in gymnasium().registry.items()}
    return {
        name: name
        for name, maker in makers.items()
        for family, package in FAMILIES.items()
        if f".{family}." in maker and find_spec(package)
    }
