"""Small pieces of English that messages, results and lessons share."""

from collections.abc import Iterable


def listing(names: Iterable[str], most: int = 12) -> str:
    """Names for a one-line message, cut short if there are many."""
    shown = [" ".join(str(name).split()) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")


def series(items: Iterable[object]) -> str:
    """a, b and c, on one line, cut short if there are many."""
    words = [str(item) for item in items]
    if len(words) > 8:
        return listing(words, 6)
    return " and ".join(filter(None, (listing(words[:-1]), listing(words[-1:]))))


def many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
