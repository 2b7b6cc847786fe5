"""A Plotly chart that redraws in place, follows the theme, reports clicks and downloads as PNG or SVG.

    chart(curve(values), key="curve", height=300)
    chart(heat_map(cells), key="cells", on_click=lambda click: links.write(cell=click.data))

`st.plotly_chart` rebuilds itself for each new figure, which flickers and loses the zoom. This one keeps both for as
long as its key and its place on the page stay the same. In a browser it is `.st-key-<key> .nada-chart`, whose
`data-draws` counts its redraws. Under AppTest, `json.loads(element.proto.json)["figure"]` is the JSON of the figure
for each element of `at.get("bidi_component")`.
"""

import gzip
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import orjson
import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from nada.figures.theme import DARK, Figure

_HTML = '<div class="nada-chart" role="figure"><div></div></div>'
_JS = files("nada.ui").joinpath("chart.js").read_text("utf-8")


@dataclass(frozen=True)
class Click:
    """A clicked marker, bar or heat-map cell. A trace with `hoverinfo="skip"` lets clicks through."""

    x: Any
    y: Any
    data: Any
    """The point's `customdata`, or None."""
    trace: int


def serialise(figure: Figure) -> str:
    """A figure as JSON, which `chart` also takes: cache this for a figure that many visitors see."""
    return orjson.dumps(figure, default=lambda array: array.tolist(), option=orjson.OPT_SERIALIZE_NUMPY).decode()


def chart(
    figure: Figure | str,
    *,
    key: str,
    height: int | str = 360,
    name: str | None = None,
    on_click: Callable[[Click], object] | None = None,
) -> None:
    """Draw a figure at a height in pixels or as a CSS length. `name` labels it and names its downloads.

    `on_click` runs before the rerun that a click causes, as any widget's callback does.
    """

    def clicked() -> None:
        if on_click and (click := st.session_state[key].get("click")):
            on_click(Click(*map(click.get, ("x", "y", "data", "trace"))))

    data = {
        "figure": figure if isinstance(figure, str) else serialise(figure),
        "dark": DARK,
        "height": height if isinstance(height, str) else f"{height}px",
        "name": name or key,
        "clickable": on_click is not None,
    }
    mount = st.components.v2.component("nada_chart", html=_HTML, js=_JS, isolate_styles=False)
    mount(data=data, key=key, on_click_change=clicked)


@cache
def _plotly_js() -> bytes:
    return gzip.compress(files("plotly").joinpath("package_data/plotly.min.js").read_bytes(), compresslevel=3)


def _serve(_: Request) -> Response:
    """Plotly's own copy of its script, so that the app works offline. Compressed once, not for each visitor."""
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=86400"}
    return Response(_plotly_js(), media_type="text/javascript", headers=headers)


ROUTES = [Route("/vendor/plotly.min.js", _serve)]
