"""The one error that users are meant to read."""

from collections.abc import Collection, Iterable

from nada.advice import Advice, Remedy
from nada.words import printable


class NadaError(ValueError):
    """Bad input. The message is one line of plain text that names the cause and the remedy."""

    def __init__(self, text: str, *remedies: Remedy) -> None:
        super().__init__(text, *remedies)
        self.advice = Advice(printable(text), remedies)

    def __str__(self) -> str:
        return str(self.advice)


def refuse_unknown(noun: str, given: Iterable[str], known: Collection[str]) -> None:
    """Refuse any of the given names that is not among NADA's own, and list those that are."""
    if unknown := sorted(set(given).difference(known), key=str):
        raise NadaError(f"There is no {noun} {unknown[0]!r}. Choose from {', '.join(known)}.")
