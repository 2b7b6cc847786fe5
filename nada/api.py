"""The library's public functions."""

from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeVar

from nada.ambiguity.judgement import Judgement
from nada.environments import ENVIRONMENTS, Environment
from nada.errors import NadaError
from nada.parameters import SPECS
from nada.presets import parameters_for
from nada.result import Result
from nada.search.steps import Step
from nada.study import Study

T = TypeVar("T")


def run(
    environment: str | Environment,
    *,
    all_solutions: bool = False,
    on_step: Callable[[Step], object] | None = None,
    **parameters: Any,
) -> Result:
    """Sample an environment and find its state.

    `parameters` are those of `nada.parameters.Parameters`. `on_step` gets each step as it happens, and cancels the
    run by raising. The set need not be the smallest unless the result's `minimality` says so.
    """
    return finish(Study.of_environment(environment, **parameters), all_solutions, on_step)


def select(
    log: Any, *, all_solutions: bool = False, on_step: Callable[[Step], object] | None = None, **options: Any
) -> Result:
    """Find the state in a log: a path, several paths, a DataFrame or a dict of arrays.

    `options` are those of `nada.logs.read_log`, such as `target`, `action`, `episode`, `ignore`, `keep`, `stride`
    and `lags`, and the parameters of `run`.
    """
    return finish(study_of_log(log, **options), all_solutions, on_step)


def check(source: Any, members: Iterable[str], **options: Any) -> Judgement:
    """Judge one set of measurables, in an environment or a log. It is enough if the judgement is `sufficient`."""
    simulated = isinstance(source, Environment) or (isinstance(source, str) and source in ENVIRONMENTS)
    study = Study.of_environment(source, **options) if simulated else study_of_log(source, **options)
    return study.check([members] if isinstance(members, str) else members)


def study_of_log(log: Any, **options: Any) -> Study:
    """Read a log, ready to be searched."""
    from nada.trial import tried  # The readers are slow to import, and environments do without them.

    if "samples" in options:
        raise NadaError("samples applies to environments only: a log has the rows that it has.")
    parameters = parameters_for(None, **{name: options.pop(name) for name in SPECS if name in options})
    limits = {"limits": options.pop("limits")} if "limits" in options else {}
    return outcome(tried(log, options, parameters, **limits))[1]


def outcome(steps: Generator[Step, None, T], on_step: Callable[[Step], object] | None = None) -> T:
    """What a generator of steps returns."""
    while True:
        try:
            step = next(steps)
        except StopIteration as stop:
            return stop.value
        if on_step:
            on_step(step)


def finish(study: Study, all_solutions: bool, on_step: Callable[[Step], object] | None) -> Result:
    for step in study.steps(all_solutions):
        if on_step:
            on_step(step)
    return study.result(all_solutions)
