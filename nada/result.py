"""The outcome of a run, and its JSON."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

from nada.advice import Advice
from nada.ambiguity.judgement import Judgement, Witness
from nada.audit.report import Audit, Dropped, Obstacle
from nada.files import replacing
from nada.search.steps import Step
from nada.source import Source
from nada.verdict import Verdict

Listing: TypeAlias = Literal["found", "all", "well-conditioned", "partial"]


@dataclass(frozen=True)
class Evidence:
    """Why a selected measurable is needed."""

    predicts: dict[str, float]
    """The share of each outcome's ambiguity that it resolves, given the other selected measurables."""
    strength: float
    """How far that stands above chance, in standard deviations."""
    witness: Witness | None
    kept: bool = False
    """Whether it is selected because it is the target or the user asked for it."""
    unresolved: Obstacle | None = None
    """If it is selected only because the log cannot rule it out, why not."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    """The smallest sets that predict the reward and themselves, and how they were found."""

    format: Literal["nada-result"] = "nada-result"
    version: Literal[2] = 2
    verdict: Verdict
    selected: list[str]
    solutions: list[list[str]]
    """Equally small sets, `selected` first."""
    minimality: Literal["smallest", "irredundant"]
    """`smallest` if every smaller set was ruled out; `irredundant` if only no member can be removed."""
    listing: Listing
    """What `solutions` holds: those `found` on the way; `all` of this size; all that are `well-conditioned` enough
    to be confirmed from samples; or a `partial` list, where there were too many sets to try."""
    advice: list[str]
    """Plain sentences on what limits the verdict, and the next thing to try."""
    notes: list[Advice]
    """The same advice as data, for a front end that words its remedies otherwise than as flags."""
    audit: Audit | None
    """None only in a result that was saved as version 1."""
    detectable: float | None
    """The share of an outcome's held-out error that a steady effect needs, to be found 39 times in 40."""
    measurables: list[str]
    source: Source
    parameters: dict[str, Any]
    path: list[Step]
    evidence: dict[str, Evidence]
    dropped: dict[str, Dropped]

    @property
    def judgement(self) -> Judgement:
        """What the estimator said of the selected set."""
        return next(step.judgement for step in reversed(self.path) if list(step.members) == self.selected)

    def to_json(self, path: str | Path | None = None) -> str:
        """The JSON, also written to `path` if one is given. Repeating a run reproduces it exactly."""
        head = asdict(self)
        # A line for each step and field keeps a long path readable and the file small.
        steps = ",\n    ".join(_line(step) for step in head["path"])
        texts = {key: f"[\n    {steps}\n  ]" if key == "path" else _line(value) for key, value in head.items()}
        text = "{\n" + ",\n".join(f'  "{key}": {value}' for key, value in texts.items()) + "\n}\n"
        if path is not None:
            with replacing(path) as scratch:
                scratch.write_text(text, encoding="utf-8", newline="\n")
        return text

    def reduce(self, data: Any) -> Any:
        """The selected columns of a DataFrame, or of an array whose last axis holds the measurables."""
        from nada.apply import reduce

        return reduce(data, self.selected, self.measurables, self.source.details)

    def wrap(self, env: Any) -> Any:
        """A Gymnasium environment that shows only the selected measurables."""
        from nada.apply import wrap

        return wrap(env, self.selected, self.measurables, self.source.details)

    def __repr__(self) -> str:
        return f"Result(verdict={self.verdict!r}, selected={self.selected}, solutions={len(self.solutions)})"


def _line(value: Any) -> str:
    return json.dumps(value, allow_nan=False)
