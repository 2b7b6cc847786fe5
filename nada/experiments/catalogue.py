"""Every table and figure that can be recomputed, under the name that commands and links use."""

from nada.errors import NadaError
from nada.experiments.plots import PLOTS, Plot
from nada.experiments.published import TABLES, Table

ITEMS: dict[str, Table | Plot] = {f"table-{table.number}": table for table in TABLES} | {
    f"figure-{plot.number}": plot for plot in PLOTS
}


def resolve(name: str) -> str:
    """The id of "table-6.4", "Figure 4.4" or a bare number, which means the table if there is one."""
    wanted = "-".join(name.lower().split())
    if found := [key for key in ITEMS if wanted in (key, key.partition("-")[2])]:
        return found[0]
    tables, figures = (", ".join(item.number for item in items) for items in (TABLES, PLOTS))
    raise NadaError(
        f"There is no table or figure {name!r}. Choose a table from {tables}, or figure- and one of {figures}."
    )


def heading(key: str) -> str:
    return f"{key.replace('-', ' ').capitalize()}: {ITEMS[key].title}"
