"""What the thesis's searches need of an estimator, beyond a judgement."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from nada.ambiguity.judgement import Estimator, Judgement
from nada.ambiguity.thesis.samples import Samples
from nada.transitions import Members


@dataclass(frozen=True, eq=False)
class Finding:
    """A judgement, with what a search should carry on from it."""

    judgement: Judgement
    work: int
    """What it cost, as a number of samples."""
    memory: Samples | None = None
    """The samples that justified the best extension: its entry in the extension memory (§5.5)."""


class ThesisEstimator(Estimator, Protocol):
    def examine(self, members: Members, memory: Sequence[Samples] = ()) -> Finding:
        """Judge a set on fresh samples and on remembered ones. `judge` and `groups` then repeat this answer."""

    def ambiguity(self, members: Members, attempt: int) -> tuple[float, int]:
        """The plain A of eq. 4.10, on the samples of one attempt, and the work that it took."""
