"""`nada simulate`: write a log of a built-in environment."""

from argparse import ArgumentParser, Namespace

from nada.commands.out import Out, add_out
from nada.commands.shared import add_environment, add_parameters, chosen_parameters
from nada.environments import ENVIRONMENTS, environment
from nada.parameters import SPECS
from nada.presets import parameters_for


def configure(parser: ArgumentParser) -> None:
    add_environment(parser)
    add_out(parser, "a .csv or .parquet file to write", required=True)
    add_parameters(parser, without=SPECS.keys() - {"seed", "samples"})


def execute(options: Namespace) -> None:
    plant = environment(options.environment)
    parameters = parameters_for(plant, **chosen_parameters(options))
    out = Out(options.out, options.force, "simulate", (".csv", ".parquet"), _is_simulated)
    frame = plant.sample(parameters.samples, parameters.seed).to_frame()
    if out.suffix == ".parquet":
        import pyarrow as pa

        out.write_parquet(pa.table(frame))
    else:
        with out.writing() as scratch:
            frame.to_csv(scratch, index=False)
    print(f"Wrote {len(frame):,} transitions to {options.out}.")


def _is_simulated(text: str) -> bool:
    """Whether its header is that of a built-in environment's log, name for name."""
    header = text.splitlines()[0].split(",")
    return any(
        header == ["episode", *plant.measurables, "action", "reward", *(f"next_{name}" for name in plant.measurables)]
        for plant in ENVIRONMENTS.values()
    )
