"""nada policy: where the best action can ignore a feature, found from experience and checked against the truth."""

from argparse import ArgumentParser, Namespace
from typing import Any

from nada.commands.shared import add_flag, progress
from nada.errors import NadaError
from nada.policy import IRRELEVANT, UNDECIDED, Discovery, Exact, Taxi, discover, exact
from nada.policy.settings import SETTINGS, checked

DISCOVERY = ("method", "steps", "level", "behaviour", "seed")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("environment", nargs="?", default="taxi", help="any finite environment; by default, taxi")
    parser.add_argument("--exact", action="store_true", help="only the exact table, with no learning")
    add_settings(parser, *DISCOVERY)


def execute(options: Namespace) -> None:
    source = options.environment
    if source == "taxi":
        source = Taxi.standard(stochastic=not options.deterministic, **chosen(options, "landmarks"))
    elif options.deterministic or options.landmarks is not None:
        raise NadaError("Only taxi takes --deterministic and --landmarks. Leave them out.")
    settings = chosen(options, *DISCOVERY)
    if options.exact:
        if settings:
            raise NadaError(f"The exact table needs no --{next(iter(settings))}. Leave out that or --exact.")
        truth = exact(source)
        print(truth.to_json() if options.json else _table(truth))
        return
    with progress() as show:
        found = discover(source, on_progress=lambda share: show(f"Learning and testing: {share:.0%}"), **settings)
    print(found.to_json() if options.json else _report(found))


def add_settings(parser: ArgumentParser, *names: str) -> None:
    """These flags, and those that both Taxi commands take."""
    for name in (*names, "landmarks"):
        add_flag(parser, name, SETTINGS[name])
    parser.add_argument("--deterministic", action="store_true", help="Taxi's moves never slip")
    parser.add_argument("--json", action="store_true", help="print the whole result as JSON")


def chosen(options: Namespace, *names: str) -> dict[str, Any]:
    """Those of these settings that the user gave."""
    return checked(**{name: value for name in names if (value := getattr(options, name)) is not None})


def _table(truth: Exact, found: Discovery | None = None) -> str:
    rows = {}
    for ignored, count in truth.counts.items():
        estimates = [int((found.table[ignored] == kind).sum()) for kind in (IRRELEVANT, UNDECIDED)] if found else []
        if count or any(estimates):
            rows[", ".join(ignored)] = [count, *estimates]
    heading = f"{truth.task.environment.title}: of its {len(truth.task):,} states, how many can ignore..."
    if not rows:
        return f"{heading}\n  No state can ignore any feature."
    header = ["exactly", "found", "undecided"] if found else ["exactly"]
    width = max(map(len, rows))
    lines = (
        f"  {name:{width}}" + "".join(f"{cell:>11}" for cell in cells) for name, cells in ({"": header} | rows).items()
    )
    return "\n".join([heading, *lines])


def _report(found: Discovery) -> str:
    scores = {
        "Precision": found.precision,
        "recall": found.recall,
        "precision forgiving near-ties": found.tolerant_precision,
    }
    lines = [_table(found.truth, found), ""]
    if known := [f"{name} {score:.2f}" for name, score in scores.items() if score is not None]:
        lines.append(f"{', '.join(known).capitalize()}.")
    if thin := int(found.evidence.thin.sum()):
        lines.append(
            f"Too little experience to judge {thin:,} of the states. Raise --steps, or try --behaviour explorer."
        )
    lines.append("\nRules:" if found.rules else "\nNo rule was found.")
    for rule in found.rules:
        states, right = found.mark(rule)
        lines.append(f"  {rule} (right at {right} of {states} states{'; trusted' if rule.trusted else ''})")
    return "\n".join(lines)
