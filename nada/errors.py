"""The one error that users are meant to read."""


class NadaError(ValueError):
    """Bad input. The message is one line of plain text that names the cause and the remedy."""
