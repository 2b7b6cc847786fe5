"""`nada sweep`: see how the answer depends on one or two parameters."""

import re
from argparse import ArgumentParser, Namespace

import pandas as pd

from nada.commands.out import Out, add_out
from nada.commands.shared import add_environment, add_jobs, add_parameters, chosen_parameters, progress
from nada.errors import NadaError
from nada.experiments.plan import MOST_RUNS, label
from nada.experiments.sweep import Sweep, sweep

WRITERS = {".csv": Sweep.to_csv, ".json": Sweep.to_json}
WRITTEN = re.compile(r'environment,estimator,.*,seed,grade,.*,sets_scored,|\{\s*"format": "nada-sweep"')
"""How the files of `WRITERS` begin."""


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Example: nada sweep cartpole-simple --estimator thesis --vary kappa=0:6:7 --seeds 5"
    add_environment(parser)
    parser.add_argument(
        "--vary",
        action="append",
        required=True,
        metavar="NAME=VALUES",
        help="a parameter and its values: rho=1,3,10 or rho=LOW:HIGH:COUNT or rho=LOW:HIGH:COUNT:log; once or twice",
    )
    parser.add_argument("--estimator", default="auto", metavar="auto|thesis|both", help="default: auto")
    parser.add_argument("--seeds", default=3, metavar="N", help="runs of each setting, from --seed up (default: 3)")
    parser.add_argument("--max-runs", default=MOST_RUNS, metavar="N", help=f"refuse more runs (default: {MOST_RUNS})")
    add_jobs(parser)
    add_out(parser, "write every run to a .csv or .json file")
    parser.add_argument("--json", action="store_true", help="print the sweep as JSON")
    add_parameters(parser, without=["estimator"])


def execute(options: Namespace) -> None:
    vary = {name.replace("-", "_"): values for name, _, values in (item.partition("=") for item in options.vary)}
    if len(vary) < len(options.vary) or not all(vary.values()):
        raise NadaError("Give each --vary its own parameter and some values, as in --vary rho=1,3,10.")
    out = options.out and Out(options.out, options.force, "sweep", WRITERS, lambda text: bool(WRITTEN.match(text)))
    with progress() as show:
        result = sweep(
            options.environment,
            vary,
            seeds=options.seeds,
            max_runs=options.max_runs,
            jobs=options.jobs,
            on_run=lambda so_far: show(f"{len(so_far.runs):,} of {len(so_far.plan):,} runs"),
            **chosen_parameters(options),
        )
    if out:
        with out.writing() as scratch:
            scratch.write_text(WRITERS[out.suffix](result), encoding="utf-8")
    print(result.to_json() if options.json else summary(result))


def summary(result: Sweep) -> str:
    """One line for each setting."""
    rows = [
        {
            "estimator": cell.estimator,
            **{name: label(value) for name, value in zip(result.plan.vary, cell.values, strict=True)},
            **tally.grades,
            "size": f"{tally.size:.1f}",
            "sets scored": f"{tally.sets_scored:.0f}",
            "seconds": f"{tally.seconds:.2f}",
            "typical set": str(result.typical(cell).outcome),
        }
        for cell, tally in result.tallies.items()
    ]
    return pd.DataFrame(rows).to_string(index=False)
