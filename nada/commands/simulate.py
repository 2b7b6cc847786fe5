"""`nada simulate`: write a log of a built-in environment."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from nada.commands.shared import add_environment, add_parameters, chosen_parameters
from nada.environments import environment
from nada.errors import NadaError
from nada.files import replacing
from nada.parameters import SPECS
from nada.presets import parameters_for


def configure(parser: ArgumentParser) -> None:
    add_environment(parser)
    parser.add_argument("--out", required=True, type=Path, metavar="FILE", help="a .csv or .parquet file to write")
    add_parameters(parser, without=SPECS.keys() - {"seed", "samples"})


def execute(options: Namespace) -> None:
    plant = environment(options.environment)
    parameters = parameters_for(plant, **chosen_parameters(options))
    suffix = options.out.suffix.lower()
    if suffix not in (".csv", ".parquet"):
        raise NadaError(f"Cannot tell the format of {options.out}. End its name in .csv or .parquet.")
    with replacing(options.out) as scratch:
        frame = plant.sample(parameters.samples, parameters.seed).to_frame()
        (frame.to_csv if suffix == ".csv" else frame.to_parquet)(scratch, index=False)
    print(f"Wrote {len(frame):,} transitions to {options.out}.")
