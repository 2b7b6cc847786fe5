"""Flags and progress that several subcommands use."""

import sys
from argparse import ArgumentParser, Namespace, _ActionsContainer
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from nada.parameters import SPECS, Spec
from nada.words import printable

if TYPE_CHECKING:
    from nada.result import Result
    from nada.study import Study


def add_environment(parser: ArgumentParser) -> None:
    from nada.environments import ENVIRONMENTS

    parser.add_argument("environment", metavar="ENVIRONMENT", help=f"one of {', '.join(ENVIRONMENTS)}")


def add_flag(group: _ActionsContainer, name: str, spec: Spec, remark: str = "") -> None:
    """The flag for one setting. Its value stays text here, so that its `Spec` alone checks it."""
    metavar = "|".join(spec.stops) if spec.kind is str else "N"
    group.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, help=spec.help + remark)


def add_parameters(parser: ArgumentParser, without: Collection[str] = ()) -> None:
    """One flag for each parameter."""
    group = parser.add_argument_group("parameters")
    for name, spec in SPECS.items():
        if name not in without:
            only = f" ({spec.estimators[0]} only)" if len(spec.estimators) == 1 else ""
            add_flag(group, name, spec, only)


def chosen_parameters(options: Namespace) -> dict[str, Any]:
    """The parameters that the user gave."""
    return {name: value for name in SPECS if (value := getattr(options, name, None)) is not None}


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument("--jobs", type=int, default=-1, metavar="N", help="worker processes (default: every core)")


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="list every smallest set, not only the plainest")
    parser.add_argument("--json", action="store_true", help="print the whole result as JSON, and nothing else")


def solve(study: "Study", options: Namespace) -> "Result":
    """Run a study with progress."""
    from nada.api import finish

    with progress() as show:
        return finish(study, options.all, show)


def report(result: "Result", options: Namespace) -> None:
    """Print a result as `add_output`'s flags ask."""
    from nada.summary import summary

    print(result.to_json().rstrip() if options.json else printable(summary(result)))


@contextmanager
def progress() -> Iterator[Callable[[object], None]]:
    """A function that shows one changing line on standard error, if that is a terminal."""

    def show(status: object) -> None:
        if sys.stderr.isatty():
            print("\r\033[K" + printable(str(status))[:78], end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        show("")
