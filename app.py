"""NADA's app: navigation and theme. Start it with `nada app` or `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from nada.errors import NadaError
from nada.ui import chart, links, text

HERE = Path(__file__).resolve().parent
ASSETS = HERE / "assets"
# No icons: Streamlit would fetch a page's icon from the internet for the browser's tab.
PAGES = {
    "explore": "Explore",
    "learn": "Learn",
    "sensitivity": "Sensitivity",
    "your_data": "Your data",
    "policy": "Policy irrelevance",
    "thesis": "Thesis results",
}


def main() -> None:
    pages = [
        st.Page(HERE / f"pages/{name}.py", title=title, url_path=name.replace("_", "-"))
        for name, title in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    st.set_page_config(f"{page.title} · NADA", str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"))
    with links.visit(page.url_path):
        with st.container(key="shell", gap=None):
            links.tend_history()
            sheets = ("style.css", "present.css") if links.presentation_switch() else ("style.css",)
            st.html(f"<style>{''.join((ASSETS / sheet).read_text('utf-8') for sheet in sheets)}</style>")
        try:
            page.run()
        except NadaError as error:
            text.show_error(error)


# A callable entry point keeps Streamlit from running the files in pages/ without this one.
app = st.App(main, routes=chart.ROUTES, on_script_error=text.show_error)
