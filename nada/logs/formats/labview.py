"""LabVIEW's measurement files, which hold a header above each segment of their rows."""

import re

from nada.logs.limits import Limits

LABVIEW = "LabVIEW Measurement"


def tabular(text: str, limits: Limits) -> str:
    """The row of names and the rows of numbers, without their comments. Other lines stay, but blank."""
    separator, lines = text[len(LABVIEW) :][:1], text.splitlines()
    first = next((i for i, line in enumerate(lines) if line.startswith("X_Value")), None)
    if first is None or separator not in "\t,":
        return text
    names = lines[first].removesuffix(separator).removesuffix(f"{separator}Comment").split(separator)
    limits.check_shape(len(lines) - first, len(names))
    numbers = re.compile(rf"{separator}*(?:[-+]?[\d.]|NaN|-?Inf)")

    def cut(line: str) -> str:
        return separator.join([*line.split(separator), *[""] * len(names)][: len(names)])

    return "\n".join(
        cut(line) if i == first or (i > first and numbers.match(line)) else "" for i, line in enumerate(lines)
    )
