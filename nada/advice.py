"""What a user should know, and what would help. Each front end words a remedy in terms of its own controls."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

Option: TypeAlias = Literal[
    "action",
    "clock",
    "decimal",
    "episode",
    "episodes",
    "header",
    "ignore",
    "number",
    "period",
    "predict",
    "reward",
    "sep",
    "state",
    "ignored",
    "lags",
    "measurable",
    "no-shift",
    "parameter",
    "shift",
    "stride",
    "target",
]


@dataclass(frozen=True)
class Remedy:
    """An option to change."""

    option: Option
    value: str | int | float | None = None
    name: str = ""
    """Which parameter, if the option is one."""


@dataclass(frozen=True)
class Advice:
    text: str
    """Plain sentences that name no flag and no control."""
    remedies: tuple[Remedy, ...] = ()

    def worded(self, wording: Callable[[Remedy], str]) -> str:
        return " ".join([self.text, *map(wording, self.remedies)])

    def __str__(self) -> str:
        return self.worded(as_flag)


_FLAGS: dict[Option, str] = {
    "action": "Name it with --action.",
    "clock": "Keep a clock with --keep.",
    "decimal": "Name the decimal mark with --decimal.",
    "episode": "If each of its values is a run of its own, use --episode {value}.",
    "header": "Give the header's row with --header.",
    "ignore": "To leave it out, use --ignore {value}.",
    "number": "If the value is real, use --number {value}.",
    "period": "Try --stride {value}.",
    "predict": "To predict another column, use --target.",
    "reward": "If it is the reward, use --role {value}=reward.",
    "sep": "If the cells were split wrongly, use --sep.",
    "state": "If it may be part of the state, use --role {value}=measurable.",
    "episodes": "Mark them with --episode or --episode-length.",
    "ignored": "If that is wrong, use --role COLUMN=ignored.",
    "lags": "Try --lags {value} or more.",
    "measurable": "Name one with --role COLUMN=measurable.",
    "no-shift": "To read the rows as they stand, use --shift none.",
    "parameter": "Try --{name} {value}.",
    "shift": "If each row holds what its action led to, use --shift action.",
    "stride": "Try a larger --stride.",
    "target": "Use --target {value}.",
}


def as_flag(remedy: Remedy) -> str:
    """The wording of the command, whose flags are the library's keywords too."""
    value = f'"{remedy.value}"' if " " in str(remedy.value) else "COLUMN" if remedy.value is None else remedy.value
    value = f"{value:g}" if isinstance(value, float) else value
    return _FLAGS[remedy.option].format(name=remedy.name.replace("_", "-"), value=value)
