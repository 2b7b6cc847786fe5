"""Small pieces of English that messages, results and lessons share."""

from collections.abc import Iterable
from decimal import ROUND_CEILING, Context


def listing(names: Iterable[str], most: int = 12) -> str:
    """Names for a one-line message, cut short if there are many."""
    shown = [" ".join(str(name).split()) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)


def series(items: Iterable[object]) -> str:
    """a, b and c, on one line, cut short if there are many."""
    words = [str(item) for item in items]
    if len(words) > 8:
        return listing(words, 6)
    return " and ".join(filter(None, (listing(words[:-1]), listing(words[-1:]))))


def many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    """A share to about two digits. One that is not 0 or 1 never looks it."""
    if 0 < share < 1e-4 or 0.999 < share < 1:
        return "under 0.01%" if share < 0.5 else "over 99.9%"
    return f"{100 * share:.1f}%" if 0.99 < share < 1 else f"{float(f'{100 * share:.2g}'):g}%"


def ceiling(share: float) -> str:
    """A bound as a percentage: rounded up, so that it still holds, to two digits and to no less than 0.01%."""
    return percent(float(Context(2, ROUND_CEILING).create_decimal(repr(max(share, 1e-4)))))
