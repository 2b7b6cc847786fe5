"""Where samples came from, and how a log was read. It goes into the result's JSON."""

from dataclasses import dataclass
from typing import Literal

from typing_extensions import TypedDict  # Pydantic cannot read Python 3.11's own.

from nada.advice import Advice, Remedy


@dataclass(frozen=True)
class Guess:
    """Something that the reader did to a log without being told to."""

    kind: Literal["dropped", "moved", "merged", "rescaled", "interpreted"]
    text: str
    columns: tuple[str, ...] = ()
    remedies: tuple[Remedy, ...] = ()
    """How to have it otherwise."""
    routine: bool = False
    """Whether it is so safe that the result's advice does not repeat it."""

    @property
    def advice(self) -> Advice:
        return Advice(self.text, self.remedies)


class File(TypedDict):
    name: str
    first_sample: int


class Dialect(TypedDict, total=False):
    """What the user said of a text file's form."""

    sep: str
    decimal: str
    header: int


class Details(TypedDict, total=False):
    """How a log was read. A result of an earlier version may lack some keys."""

    roles: dict[str, str]
    next: dict[str, str]
    """Each column of next values, with its measurable."""
    set_aside: dict[str, str]
    """Each ignored column, with the reason."""
    categories: list[str]
    boundaries: list[str]
    """What showed where episodes end."""
    episodes: int
    shift: list[str]
    """The columns that were moved up a row."""
    stride: int
    lags: int
    episode_length: int
    dialect: Dialect
    guesses: list[Guess]
    files: list[File]
    """Empty if the log is one file."""
    digest: str
    """A fingerprint of the samples, which is the same however the log was saved."""
    seed: int
    """That of a Gymnasium recording."""
    added: list[str]
    """The sensors that were added to a Gymnasium recording."""
    notes: list[str]
    """Only in a result that was saved as version 1."""


@dataclass(frozen=True)
class Source:
    """Where the samples came from."""

    kind: Literal["environment", "log", "gymnasium"]
    name: str
    samples: int
    target: str
    details: Details
    """Empty for an environment."""
