"""Collecting test results into a judgement, the same way for exact groups and for neighbourhoods."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from nada.ambiguity.judgement import Extension, Judgement, Witness
from nada.transitions import Members
from nada.words import listing

SHOWN_GAINS, SHOWN_EXTENSIONS = 20, 12
FAINT = 0.02
"""Outcomes less ambiguous than this count for less when extensions are ranked."""


@dataclass
class Findings:
    """What each left-out measurable does for each outcome of one set."""

    names: Members
    ambiguity: dict[str, float]
    shares: dict[str, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))
    useful: dict[str, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))
    """For each useful measurable, its evidence on each outcome that it helps with."""
    partners: dict[str, Members] = field(default_factory=dict)
    suspects: set[str] = field(default_factory=set)
    """Those that may well help, on evidence too weak to say."""

    def add(self, name: str, outcome: str, share: float, evidence: float, useful: bool) -> None:
        self.shares[name][outcome] = max(min(float(share), 1.0), self.shares[name].get(outcome, 0.0))
        if useful:
            self.useful[name][outcome] = max(float(evidence), self.useful[name].get(outcome, 0.0))

    def gain(self, name: str) -> float:
        """The share of the ambiguity that a measurable resolves, averaged over the ambiguous outcomes."""
        weights = {outcome: value / (value + FAINT) for outcome, value in self.ambiguity.items()}
        resolved = sum(share * weights[outcome] for outcome, share in self.shares[name].items())
        return resolved / (sum(weights.values()) or 1)

    def ranked(self) -> list[str]:
        """The useful measurables, best first, except that an earlier column goes ahead of a slightly better one."""
        gains = {name: self.gain(name) for name in self.names if name in self.useful}
        if not gains:
            return []
        best = max(gains.values())
        plain = next(name for name, gain in gains.items() if gain >= 0.7 * best)
        return sorted(gains, key=lambda name: (name != plain, -round(gains[name], 3)))

    def case(self, wanted: str | None) -> tuple[str | None, str | None]:
        """The outcome and the separator that a witness should show: the wanted one if it is useful, or the best."""
        if not self.useful:
            worst = max(self.ambiguity, key=self.ambiguity.__getitem__)
            return (worst if self.ambiguity[worst] else None), None
        best = wanted if wanted in self.useful else self.ranked()[0]
        helped = {outcome: self.shares[best][outcome] for outcome in self.ambiguity if outcome in self.useful[best]}
        return next(outcome for outcome, share in helped.items() if share >= max(helped.values()) / 2), best

    def doubt(self, support: int, needed: int) -> str:
        """Why finding no useful measurable among `support` samples says little, if it does."""
        if support < needed:
            return f"Only {support:,} samples have look-alikes to compare with, and this set needs {needed:,}."
        if suspects := [name for name in self.names if name in self.suspects]:
            return f"{listing(suspects, 4)} may matter too, but the evidence is too weak to tell."
        return ""

    def judgement(self, members: Members, witness: Witness | None, **rest: Any) -> Judgement:
        ranked = self.ranked()[:SHOWN_EXTENSIONS]
        gains = {name: rounded(self.gain(name)) for name in self.shares}
        shown = sorted(gains, key=lambda name: (name not in ranked, -gains[name]))[:SHOWN_GAINS]
        extensions = (
            Extension(
                name,
                {outcome: rounded(self.shares[name][outcome]) for outcome in self.useful[name]},
                rounded(max(self.useful[name].values())),
                self.partners.get(name, ()),
            )
            for name in ranked
        )
        return Judgement(
            members=members,
            ambiguity=rounded(max(self.ambiguity.values())),
            outcomes={outcome: rounded(value) for outcome, value in self.ambiguity.items()},
            gains={name: gains[name] for name in shown if gains[name] > 0},
            extensions=tuple(extensions),
            witness=witness,
            **rest,
        )


def rounded(value: float) -> float:
    """Three significant digits: all that an estimate deserves."""
    return float(f"{value:.3g}")
