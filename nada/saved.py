"""Reading back the JSON of a result or a sweep, and the schema that describes a result."""

import json
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from nada.errors import NadaError
from nada.result import Result
from nada.transitions import TERMINATED

T = TypeVar("T")

VERSIONS = {"result": 2, "sweep": 1}
MOST_BYTES = 50_000_000


def load(source: str | Path | bytes) -> Result:
    """A saved result, from a path or from the JSON itself."""
    result = parse(_adapter(), _contents(source), "result")
    _check_names(result)
    return result


def parse(adapter: TypeAdapter[T], text: str | bytes, noun: str) -> T:
    """JSON whose format is "nada-" and this noun. One of a later version is refused before its fields are read."""
    try:
        head = json.loads(text, parse_constant=_refuse)
    except (ValueError, RecursionError) as error:
        raise NadaError(f"This file is not JSON. Open a {noun} that NADA saved.") from error
    if not isinstance(head, dict) or head.get("format") != f"nada-{noun}":
        raise NadaError(f'This JSON is not a NADA {noun}: its "format" is not "nada-{noun}".')
    if isinstance(version := head.get("version"), int) and version > VERSIONS[noun]:
        raise NadaError(f"This {noun} has version {version}, and this NADA reads up to {VERSIONS[noun]}. Upgrade NADA.")
    if (noun, version) == ("result", 1):
        head = _from_version_1(head)
    try:
        return adapter.validate_json(json.dumps(head, allow_nan=False), strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        raise _damaged(f"{'.'.join(map(str, first['loc']))[:80]}: {first['msg']}", noun) from error
    except ValueError as error:
        raise _damaged("a number is out of range", noun) from error


def _from_version_1(result: dict[str, Any]) -> dict[str, Any]:
    """It had no audit, and its advice was only worded. Every other new field has a default."""
    advice = result.get("advice")
    notes = [{"text": text} for text in advice] if isinstance(advice, list) else []
    return result | {"version": 2, "notes": notes, "audit": None}


def schema() -> dict[str, Any]:
    """The JSON Schema of a result."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | _adapter().json_schema()


@cache
def _adapter() -> TypeAdapter[Result]:
    return TypeAdapter(Result)


def _contents(source: str | Path | bytes) -> str | bytes:
    if isinstance(source, Path) or (isinstance(source, str) and not source.lstrip().startswith("{")):
        path = Path(source)
        try:
            with path.open("rb") as file:
                source = file.read(MOST_BYTES + 1)
        except (OSError, ValueError) as error:
            raise NadaError(f"Cannot read {path}: {getattr(error, 'strerror', error)}. Check the path.") from error
    if len(source) > MOST_BYTES:
        raise NadaError(f"A result is never larger than {MOST_BYTES // 1_000_000} MB. Open a result that NADA saved.")
    return source


def _check_names(result: Result) -> None:
    """What the schema cannot say: that the parts speak of the same measurables."""
    judged = [list(step.members) for step in result.path]
    named = [*result.solutions, *judged, *(step.parent or () for step in result.path), result.evidence, result.dropped]
    if not set(result.measurables).issuperset(name for names in named for name in names):
        raise _damaged("it names a measurable that it does not list")
    outcomes = {*result.measurables, result.source.target, TERMINATED}
    judgements = [step.judgement for step in result.path]
    witnesses = [item.witness for item in judgements] + [item.witness for item in result.evidence.values()]
    shown = list(filter(None, witnesses))
    audits = [result.audit] if result.audit else []
    spoken = [
        *([*audit.errors, *(history.outcome for history in [audit.history] if history)] for audit in audits),
        *((item.name, *item.resolves, *item.partners) for audit in audits for item in audit.missing),
        *(item.predicts for item in result.evidence.values()),
        *(item.given for item in result.dropped.values()),
        *((*item.outcomes, *item.gains, *item.determined) for item in judgements),
        *((item.name, *item.resolves, *item.partners) for judgement in judgements for item in judgement.extensions),
        *((item.outcome, item.separator or item.outcome, *item.first.values, *item.second.values) for item in shown),
    ]
    if not outcomes.issuperset(name for names in spoken for name in names):
        raise _damaged("it names an outcome or a measurable that it does not list")
    if len(set(result.measurables)) < len(result.measurables) or not all(item.outcomes for item in judgements):
        raise _damaged("a measurable is listed twice, or a step has no outcomes")
    if any(item.first.values.keys() != item.second.values.keys() for item in shown):
        raise _damaged("the two samples of a witness do not match")
    if result.selected not in judged or result.solutions[:1] != [result.selected]:
        raise _damaged("the selected set is missing from its path or its solutions")


def _refuse(constant: str) -> None:
    raise ValueError(constant)


def _damaged(cause: str, noun: str = "result") -> NadaError:
    return NadaError(f"This {noun} is damaged ({cause}). Save it again.")
