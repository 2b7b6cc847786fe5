"""Gathering what each left-out measurable does for each outcome, and ranking the useful ones."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from nada.ambiguity.judgement import Extension, Judgement, Witness
from nada.prediction.constants import HALF, TOLERANCE
from nada.transitions import Members


@dataclass
class Findings:
    names: Members
    ambiguity: dict[str, float]
    shares: dict[str, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))
    useful: dict[str, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))
    """For each useful measurable, its z-score on each outcome that it helps with."""

    def add(self, name: str, outcome: str, share: float, z: float, useful: bool) -> None:
        self.shares[name][outcome] = max(min(float(share), 1.0), self.shares[name].get(outcome, 0.0))
        if useful:
            self.useful[name][outcome] = max(float(z), self.useful[name].get(outcome, 0.0))

    def gains(self) -> dict[str, float]:
        """The share of the ambiguity that each measurable resolves, averaged over the ambiguous outcomes."""
        weights = {outcome: value / (value + TOLERANCE) for outcome, value in self.ambiguity.items()}
        total = sum(weights.values()) or 1
        return {
            name: sum(share * weights[outcome] for outcome, share in shares.items()) / total
            for name, shares in self.shares.items()
        }

    def ranked(self) -> list[str]:
        """The useful measurables, best first, except that an earlier column goes ahead of a slightly better one."""
        gains, useful = self.gains(), [name for name in self.names if name in self.useful]
        least = HALF * max((gains[name] for name in useful), default=0)
        plain = next((name for name in useful if gains[name] >= least), None)
        return sorted(useful, key=lambda name: (name != plain, -gains[name]))

    def case(self, wanted: str | None = None) -> tuple[str | None, str | None]:
        """The outcome and the separator that a witness should show: the wanted one if it is useful, or the best."""
        if not self.useful:
            worst = max(self.ambiguity, key=self.ambiguity.__getitem__)
            return (worst if self.ambiguity[worst] else None), None
        best = wanted if wanted in self.useful else self.ranked()[0]
        helped = {outcome: self.shares[best][outcome] for outcome in self.ambiguity if outcome in self.useful[best]}
        return next(outcome for outcome, share in helped.items() if share >= HALF * max(helped.values())), best

    def judgement(self, members: Members, witness: Witness | None, **rest: Any) -> Judgement:
        extensions = (
            Extension(
                name,
                {outcome: self.shares[name][outcome] for outcome in self.useful[name]},
                max(self.useful[name].values()),
            )
            for name in self.ranked()
        )
        return Judgement(
            members=members,
            ambiguity=max(self.ambiguity.values()),
            outcomes=self.ambiguity,
            gains={name: gain for name, gain in self.gains().items() if gain > 0},
            extensions=tuple(extensions),
            witness=witness,
            **rest,
        )
