"""The one error that users are meant to read."""

from collections.abc import Collection, Iterable


class NadaError(ValueError):
    """Bad input. The message is one line of plain text that names the cause and the remedy."""


def refuse_unknown(noun: str, given: Iterable[str], known: Collection[str]) -> None:
    """Refuse any of the given names that is not among NADA's own, and list those that are."""
    if unknown := sorted(set(given).difference(known), key=str):
        raise NadaError(f"There is no {noun} {unknown[0]!r}. Choose from {', '.join(known)}.")
