"""`nada run`: find the state of a built-in environment."""

from argparse import ArgumentParser, Namespace

from nada.commands.shared import add_environment, add_output, add_parameters, chosen_parameters, report, solve
from nada.study import Study


def configure(parser: ArgumentParser) -> None:
    add_environment(parser)
    add_output(parser)
    add_parameters(parser)


def execute(options: Namespace) -> None:
    report(solve(Study.of_environment(options.environment, **chosen_parameters(options)), options), options)
