"""How the lessons speak. Their sentences are Markdown, and hold nothing that a user typed."""

from collections.abc import Iterable
from typing import NamedTuple


class Feedback(NamedTuple):
    """The verdict on an answer, and why."""

    right: bool
    text: str


def signed(reward: float) -> str:
    return f"{reward:+g}".replace("-", "−") if reward else "0"


def many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def series(items: Iterable[object]) -> str:
    """a, b and c."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last
