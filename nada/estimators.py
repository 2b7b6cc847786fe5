"""Each estimator with its search. A new one is one module and one line of `ESTIMATORS`."""

from collections.abc import Callable
from dataclasses import dataclass

from nada.ambiguity.auto import Auto, auto
from nada.ambiguity.judgement import Estimator, Judgement
from nada.environments import Environment
from nada.parameters import Parameters
from nada.search.climb import Climb
from nada.search.steps import Search
from nada.transitions import Members, Transitions


@dataclass(frozen=True)
class Engine:
    """An estimator, and the search that is about to use it."""

    estimator: Estimator
    search: Search
    auto: Auto | None = None
    """The same estimator, if it can also screen sets cheaply and look at history."""

    def screen(self, members: Members, stable: Members) -> Judgement | None:
        if self.auto is None:
            return self.estimator.judge(members)
        return None if self.auto.refutes(members) else self.auto.judge_beside(members, stable)


def _auto(data: Transitions, parameters: Parameters, environment: Environment | None) -> Engine:
    estimator = auto(data, parameters)
    return Engine(estimator, Climb(estimator).search(), estimator)


ESTIMATORS: dict[str, Callable[[Transitions, Parameters, Environment | None], Engine]] = {
    "auto": _auto,
}
