"""`nada select`: find the state in a log."""

import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from nada.api import outcome
from nada.commands.out import Out, add_out
from nada.commands.shared import add_flag, add_output, add_parameters, chosen_parameters, progress, report, solve
from nada.errors import NadaError
from nada.logs import Recording
from nada.logs.export import SEPARATORS, csv_of, is_reduced, reduced_table
from nada.logs.formats.files import FORMATS
from nada.logs.options import COUNTS, HEADER, MARKS
from nada.logs.reading import reading, size
from nada.logs.recording import EXTRAS
from nada.logs.roles import ROLES
from nada.presets import parameters_for
from nada.trial import tried
from nada.words import printable

COLUMN_FLAGS = {
    "action": ("--action", "an action or input, or none"),
    "episode": ("--episode", "a column that changes between episodes"),
    "ignore": ("--ignore", "leave this out of the candidates"),
    "keep": ("--keep", "put this in every set"),
    "categories": ("--category", "read these numbers as codes"),
    "numbers": ("--number", "read these as quantities, even where they look like codes or fillers"),
    "shift": ("--shift", "a column that is written one row late, such as action or reward; or none"),
}


def configure(parser: ArgumentParser) -> None:
    formats = f"{FORMATS}; a folder; or - for standard input"
    parser.add_argument("files", nargs="*", metavar="FILE", help=f"{formats}. Several are the episodes of one log")
    add_output(parser)
    add_out(parser, "also write the log with only the selected columns, as CSV, TSV or Parquet")
    about = "Roles are guessed and shown. C is a name, an array, a list such as x,y or a pattern such as 'config_*'."
    columns = parser.add_argument_group("columns", about)
    columns.add_argument(
        "--target", metavar="C", help='what to predict in place of the reward: a column, or "episode end"'
    )
    for name, (flag, text) in COLUMN_FLAGS.items():
        columns.add_argument(flag, dest=name, action="append", metavar="C", help=text)
    columns.add_argument("--role", action="append", default=[], metavar="C=ROLE", help=f"one of {', '.join(ROLES)}")
    form = parser.add_argument_group("text files", "These are told from the first rows, unless they are given.")
    for name, meaning in (("sep", "what stands between cells"), ("decimal", "the decimal mark")):
        form.add_argument(f"--{name}", metavar="MARK", help=f"{meaning}: {', '.join(MARKS[name])}, or that character")
    add_flag(form, "header", HEADER)
    time, gymnasium = parser.add_argument_group("time"), parser.add_argument_group("Gymnasium, in place of a file")
    gymnasium.add_argument("--gymnasium", metavar="ID", help="record this environment under random actions")
    for group, specs in ((time, COUNTS), (gymnasium, EXTRAS)):
        for name, spec in specs.items():
            add_flag(group, name, spec)
    add_parameters(parser)


def execute(options: Namespace) -> None:
    parameters = parameters_for(None, **chosen_parameters(options))
    out = options.out and _out(options)
    given = {name: getattr(options, name) for name in ("target", *COLUMN_FLAGS, *COUNTS, *MARKS, "header")}
    if given["action"] == ["none"]:
        given["action"] = []
    if wrong := [text for text in options.role if "=" not in text]:
        raise NadaError(f"--role takes a column and its role, such as {wrong[0]}=measurable.")
    given["roles"] = dict(text.rsplit("=", 1) for text in options.role)
    with progress() as show:
        log, study = outcome(tried(_source(options), given, parameters), show)
    if not options.json:
        lines = (f"  {label + ':':<16}{text}" for label, text in reading(log).items())
        with suppress(*[BrokenPipeError] * bool(out)):  # The file is still wanted when `head` has seen enough.
            print(printable("\n".join([f"{log.source.name}: {size(log.source)}", *lines, ""])), flush=True)
    result = solve(study, options)
    if out and out.suffix == ".parquet":
        out.write_parquet(reduced_table(log, result.selected))
    elif out:
        with out.writing() as scratch:
            scratch.write_bytes(csv_of(reduced_table(log, result.selected), SEPARATORS[out.suffix]))
    report(result, options)


def _out(options: Namespace) -> Out:
    if any(_is_read(options.out, name) for name in options.files):
        raise NadaError(f"--out would replace the log {options.out}. Choose another name.")
    return Out(options.out, options.force, "select", (*SEPARATORS, ".parquet"), is_reduced)


def _source(options: Namespace) -> Any:
    recording = {name: value for name in ("samples", *EXTRAS) if (value := getattr(options, name)) is not None}
    if bool(options.files) == bool(options.gymnasium):
        raise NadaError("Give either the files of a log or --gymnasium ID. See nada select --help.")
    if options.gymnasium:
        return Recording(options.gymnasium, seed=options.seed or 0, **recording)
    if recording:
        raise NadaError(f"--{next(iter(recording))} goes with --gymnasium: a log has the rows and columns that it has.")
    return [sys.stdin.buffer if name == "-" else name for name in options.files]


def _is_read(out: Path, name: str) -> bool:
    """Whether a file is the log, as it is named or on standard input."""
    with suppress(OSError, ValueError):
        return os.path.samestat(out.stat(), os.fstat(sys.stdin.fileno()) if name == "-" else Path(name).stat())
    return False
