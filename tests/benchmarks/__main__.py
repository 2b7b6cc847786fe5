"""Time NADA's features through the library, the command and the browser, and print Markdown tables."""

import argparse
import os
import platform
import tempfile
import traceback
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from tests.benchmarks import Bench

FEATURES = [path.stem for path in sorted(Path(__file__).parent.glob("[a-z]*.py")) if "\ndef rows(" in path.read_text()]
FRESH_SEEDS, QUICK_SEEDS = 4_000_000, 500_000


def report(feature, options):
    print(f"\n## {feature}\n\n| Through | Case | Measured | Note |\n|---|---|---:|---|", flush=True)
    seed = options.seed if options.seed is not None else QUICK_SEEDS if options.quick else FRESH_SEEDS
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        bench = Bench(options.quick, seed, folder, options.seconds or (20 if options.quick else 600), stack)
        for row in import_module(f"tests.benchmarks.{feature}").rows(bench):
            value = f"{row.value:,.0f}" if row.value >= 100 else f"{row.value:.3g}"
            print(f"| {row.through} | {row.case} | {value} {row.unit} | {row.note} |", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("features", nargs="*", metavar="FEATURE", help=f"any of {', '.join(FEATURES)}; by default, all")
    parser.add_argument("--quick", action="store_true", help="only check that they run, on few and small cases")
    parser.add_argument("--seed", type=int, help=f"the first seed; by default {FRESH_SEEDS:,}, never used for tuning")
    parser.add_argument("--seconds", type=float, help="how long the class lasts; by default, 600")
    options = parser.parse_args()
    if unknown := set(options.features) - set(FEATURES):
        parser.error(f"there is no benchmark {min(unknown)!r}; choose from {', '.join(FEATURES)}")
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    failed = []
    for feature in options.features or FEATURES:
        try:
            report(feature, options)
        except Exception:  # The other features are still worth measuring.
            traceback.print_exc()
            failed.append(feature)
    return f"Failed: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    raise SystemExit(main())
