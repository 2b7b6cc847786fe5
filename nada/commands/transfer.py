"""nada transfer: carry the rules found on the 5 × 5 Taxi to random larger maps, and race four learners there."""

from argparse import ArgumentParser, Namespace

from nada.commands.policy import add_settings, chosen
from nada.commands.shared import progress
from nada.policy import DESTINATION_RULE, Taxi, Transfer, bad_rules, discover, transfer
from nada.policy.races import CLOSE_ENOUGH, NAMES
from nada.policy.settings import MAPS, SIZE


def configure(parser: ArgumentParser) -> None:
    add_settings(parser, "maps", "size", "seed")
    parser.add_argument(
        "--rules",
        choices=("discovered", "destination"),
        default="discovered",
        help="all that nada policy finds with this seed (the default), or the one good rule",
    )
    parser.add_argument(
        "--add",
        action="append",
        default=[],
        choices=tuple(bad_rules()),
        metavar="RULE",
        help=f"add a bad rule, as often as you like: {', '.join(bad_rules())}",
    )


def execute(options: Namespace) -> None:
    settings = {"maps": MAPS, "size": SIZE} | chosen(options, "maps", "size", "seed", "landmarks")
    stochastic = not options.deterministic
    with progress() as show:
        show("Discovering rules")
        source = Taxi.standard(stochastic=stochastic, **chosen(options, "landmarks"))
        rules = (
            discover(source, **chosen(options, "seed")).rules if options.rules == "discovered" else [DESTINATION_RULE]
        )
        bad = [rule for name, rule in bad_rules(settings["size"]).items() if name in options.add]
        show("Learning the first map")
        outcome = transfer(
            [*rules, *bad],
            stochastic=stochastic,
            on_map=lambda so_far: show(f"{so_far.maps} of {settings['maps']} maps: {so_far.speedup:.2f}× so far"),
            **settings,
        )
    print(outcome.to_json() if options.json else _report(outcome))


def _report(outcome: Transfer) -> str:
    size, last = outcome.settings["size"], outcome.checkpoints[-1]
    lines = [f"Rules carried to {size} × {size} maps:", *(f"  {rule}" for rule in outcome.rules or ["None."]), ""]
    lines.append(f"{'':24}{'steps':>10}  {'speed-up (95%)':19}{'reached':>10}{'final gap':>11}")
    for learner, score in outcome.scores.items():
        reached, speedup = f"{score.reached} of {outcome.maps}", "" if learner == "plain" else score.ratio
        lines.append(f"{NAMES[learner]:24}{score.steps:>10,.0f}  {speedup:19}{reached:>10}{score.final_gap:>11.1f}")
    lines.append(f"\nSteps until the return is within {CLOSE_ENOUGH:g} of the best. A miss counts as {last:,} steps.")
    return "\n".join(lines)
