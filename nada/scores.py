"""The audit's held-out errors as a table, with the words that go with it. All of it is plain text."""

from dataclasses import dataclass

from nada.audit.report import Audit
from nada.prediction.constants import CONFIDENCE
from nada.result import Result
from nada.words import ceiling, many, percent

HEADINGS = ("With the set", "With all columns", "With the past")
MOST_ROWS = 12
"""A longer table is put in order of interest, and a terminal shows only this much of it."""

READING = (
    "Each figure is the error on samples that the predictor had not seen: 0% is perfect, and 100% is no better than "
    "guessing the average value or change. If the set is a state, neither all columns nor the past do much better. "
    "An error that all three share is noise, or a jump too sharp for the predictor."
)
MARK = "▼"
UNAUDITED = "This result was saved before NADA audited its answers, so no held-out samples have checked it."


@dataclass(frozen=True)
class Score:
    """One held-out error, as a share of the outcome's variance."""

    error: float | None
    """None if it was not tried."""
    counts: bool = False
    """Whether the audit found that it is lower than the set's by more than chance and misfit."""

    def __str__(self) -> str:
        return "not tried" if self.error is None else f"{MARK} " * self.counts + percent(self.error)


@dataclass(frozen=True)
class Row:
    outcome: str
    """As a reader knows it, such as "next x"."""
    scores: tuple[Score, Score, Score]
    """Under each of `HEADINGS`."""

    @property
    def marked(self) -> bool:
        return any(score.counts for score in self.scores)

    @property
    def uneven(self) -> bool:
        """Whether its figures differ as they are shown."""
        return len({percent(score.error) for score in self.scores if score.error is not None}) > 1

    @property
    def gap(self) -> float:
        """The most that all columns or the past take off the set's error."""
        errors = [score.error for score in self.scores if score.error is not None]
        return errors[0] - min(errors)


def rows(result: Result) -> list[Row]:
    """A row for each outcome. In a long table the target is followed by those on which the set loses most."""
    if not (audit := result.audit):
        return []
    helped = {outcome for item in audit.missing for outcome in item.resolves}
    remembered = audit.history.outcome if audit.history else None
    table = [
        Row(
            f"next {name}" if name in result.selected else name,
            (
                Score(errors.with_set),
                Score(errors.with_all, name in helped),
                Score(errors.with_history, name == remembered),
            ),
        )
        for name, errors in audit.errors.items()
    ]
    if len(table) > MOST_ROWS:
        table[1:] = sorted(table[1:], key=lambda row: (not row.marked, -row.gap))
    return table


def remarks(result: Result) -> list[str]:
    """What the table's gaps and blanks mean, and how small an effect the audit could have found."""
    if not (audit := result.audit):
        return [UNAUDITED]
    return list(filter(None, (_gaps(rows(result)), _harmless(audit), _untried(audit), _power(result, audit))))


def _gaps(table: list[Row]) -> str:
    if marked := [row for row in table if row.marked]:
        unseen = " It may be too small or too rare to show in an average." * (not all(row.uneven for row in marked))
        return f"{MARK} marks a gain that the audit found to be real.{unseen}"
    if any(row.uneven for row in table):
        return "The audit counts none of these gaps: each is slight, or may come from chance or an imperfect predictor."
    return ""


def _harmless(audit: Audit) -> str:
    """Why a gain from the past does not count against the set."""
    causes = {"noise": "by averaging out the noise of a sensor", "saturation": "while a sensor sits at its limit"}
    cause = audit.history and causes.get(audit.history.cause)
    return f"The past helps only {cause}, so no variable is missing." if cause else ""


def _untried(audit: Audit) -> str:
    if any(errors.with_history is not None for errors in audit.errors.values()):
        return ""
    cause = "a column is missing already" if audit.missing else "the rows do not follow one another"
    return f"The past was not tried, since {cause}."


def _power(result: Result, audit: Audit) -> str:
    if result.detectable is None or len(result.selected) == len(result.measurables):
        return ""
    samples, tries = many(audit.samples, "sample"), round(1 / (1 - CONFIDENCE))
    if result.detectable >= 1:
        return f"With {samples}, even a left-out column that matters a great deal could be missed."
    return (
        f"With {samples}, a left-out column that steadily removes {ceiling(result.detectable)} of an outcome's error "
        f"is found {tries - 1} times in {tries}. A weaker one may be missed."
    )
