"""How the lessons speak. Their sentences are Markdown, and hold nothing that a user typed."""

from typing import NamedTuple


class Feedback(NamedTuple):
    """The verdict on an answer, and why."""

    right: bool
    text: str


def signed(reward: float) -> str:
    return f"{reward:+g}".replace("-", "−") if reward else "0"
