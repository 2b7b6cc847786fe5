"""Sweeps and the thesis's tables: how long they take, on every core."""

import nada
from tests.driver import visit


def rows(bench):
    side, seeds = bench.size((8, 3), (2, 1))
    case = f"sweep of {side} × {side} × {seeds} seeds, continuous labyrinth"
    vary = {"rho": f"1:100:{side}:log", "neighbour_count": f"8:100:{side}:log"}
    flags = [word for name, values in vary.items() for word in ("--vary", f"{name}={values}")]

    def in_library(seed):
        nada.sweep("continuous-labyrinth", vary, seeds=seeds, seed=seed + seeds * (seed - bench.seed))

    def in_browser(page):
        page.get_by_role("button", name="Start").click()
        page.get_by_text(f"of {side * side * seeds} runs").and_(page.locator("strong")).wait_for(timeout=600_000)

    link = "/sensitivity?environment=continuous-labyrinth&estimator=auto&x=rho&x_from=1&y=neighbour_count&y_from=8"
    link += f"&x_steps={side}&y_steps={side}&seeds={seeds}"
    yield bench.library(case, in_library, repeats=1, note="Target: about 30 s on two cores.")
    yield bench.command(
        case, "sweep", "continuous-labyrinth", *flags, "--seeds", seeds, "--seed", bench.seed, repeats=1
    )
    yield bench.browser(case, in_browser, prepare=lambda page: visit(page, link), repeats=1)
    yield bench.browser("Sensitivity, first screen", lambda page: page.goto("/sensitivity"))

    def table(page):
        page.goto("/thesis")
        page.get_by_text("Rerun on our preset, it gives").wait_for()

    yield bench.browser("Thesis results, first table", table, repeats=1)
    yield bench.command(*bench.size(["everything", "reproduce"], ["Table 5.2", "reproduce", "5.2"]), repeats=1)
