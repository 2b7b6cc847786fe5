"""The `nada` command. Each subcommand is a module of `nada.commands`, imported only when it is asked for."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from nada.errors import NadaError

COMMANDS = {
    "app": "open the app in a browser",
    "run": "find the state of a built-in environment",
    "select": "find the state in a log",
    "simulate": "write a log of a built-in environment",
    "sweep": "see how the answer depends on the parameters",
    "reproduce": "recompute the thesis's tables and figures",
    "policy": "find where Taxi's best action can ignore a feature",
    "transfer": "carry Taxi's abstractions over to new maps",
}
FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise NadaError(f"{message}. See {self.prog} --help.")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    # The engine's matrices are small, and more threads would only spin while other visitors and workers wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Windows redirects in an encoding that has no arrows.
    parser = Parser(prog="nada", description="Which of these variables are the state?")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    try:
        for name, summary in COMMANDS.items():
            command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
            if name == arguments[0]:
                module = import_module(f"nada.commands.{name}")
                module.configure(command)
        try:
            options = parser.parse_args(arguments)
            module.execute(options)
        finally:
            sys.stdout.flush()
    except NadaError as error:
        print("nada:", *str(error).split(), file=sys.stderr)
        return BAD_INPUT
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python's last flush must not fail too.
        if not isinstance(error, BrokenPipeError):  # Then the reader, such as head, has only seen enough.
            print(f"nada: could not finish: {error.strerror or error}.", file=sys.stderr)
            return FAILED
    except MemoryError:
        print("nada: the memory ran out. Use fewer rows, columns or samples.", file=sys.stderr)
        return FAILED
    except KeyboardInterrupt:
        print("nada: stopped.", file=sys.stderr)
        return INTERRUPTED
    return 0
