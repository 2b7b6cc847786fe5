"""What a set leaves of the columns outside it: whether it fixes each, and what is new in each."""

import numpy as np

from nada.prediction.constants import FIXED, MISFIT, NEGLIGIBLE, PERSISTENT, TOLERANCE
from nada.prediction.functions import Functions
from nada.prediction.models import Table, model_of
from nada.prediction.residuals import squares, typical
from nada.prediction.sample import Sample
from nada.transitions import Array, Members


class Candidates:
    """Left-out variables, each predicted from the members alone, on held-out samples, by ever better models.

    A function of the members helps any imperfect model of the outcomes, and yet adds nothing to them. So it has to
    be told from a column that is only correlated with them, whose error no model can remove.
    """

    def __init__(self, sample: Sample, functions: Functions, members: Members, names: Members, seed: int) -> None:
        data, self._members, self._seed = sample.data, members, seed
        encoded = sample.now.of(data.indices(names))
        self.values, self.names = encoded.values, [data.names[j] for j in encoded.owners]
        self.discrete, self._variables = encoded.discrete, np.flatnonzero(np.isin(sample.now.owners, encoded.owners))
        self._model = model_of(sample, sample.now.of(data.indices(members)), seed=seed)
        straight = self._model.linear(self.values)
        self.known, self.totals = straight.known, straight.totals
        self.residuals, self.unexplained = straight.residuals.copy(), straight.unexplained.copy()
        self.fixed = (self.unexplained <= NEGLIGIBLE) & self.known.any(axis=1)
        self.given: dict[int, Members] = {}
        """For a variable that one or two members fix, which ones."""
        self.linear, self._before = self.unexplained.copy(), self.unexplained.copy()
        """The error of the linear fit, and of the model before the present one."""
        self._efforts = () if isinstance(self._model, Table) else self._model.efforts
        self._levels = np.zeros(len(self.values), int)
        self._typical = typical(straight.linear, straight.known)
        if self._efforts and len(loose := np.flatnonzero(~self.fixed)):
            for k, subset in functions.find(
                data.indices(members), self._variables[loose], self._typical[loose]
            ).items():
                j = loose[k]
                if (left := functions.confirm(subset, self._variables[j], self._typical[j])) is not None:
                    self.residuals[j], self.given[j] = left * self.known[j], tuple(data.names[i] for i in subset)
                    self.fixed[j], self._levels[j] = True, len(self._efforts)
                    self.unexplained[j] = squares(self.residuals[j]) / self.totals[j]
            self.refine(loose)

    @property
    def gridded(self) -> Array:
        return np.isin(np.arange(len(self.values)), list(self.given))

    @property
    def refinable(self) -> Array:
        return self._levels < len(self._efforts)

    @property
    def converging(self) -> Array:
        """Which variables may yet turn out to be fixed: curves helped, or a network's error is low and falls fast."""
        curved = self.unexplained < (1 - MISFIT) * self._before
        falling = (self.unexplained < (1 - PERSISTENT) * self._before) & (self.unexplained <= MISFIT * self.linear)
        return np.where(self._levels > 1, falling, curved | (self._levels == 0)) & self.refinable

    @property
    def misfit(self) -> Array:
        """The share of an outcome's error that each variable could explain by misfit alone, until it is refined.

        Of a function of the set, that is all of it. Otherwise it goes by what the last improvement removed.
        """
        removed = np.maximum(1 - self.unexplained / (self._before + 1e-30), 0)
        return np.where(self.converging, np.inf, removed * (self.refinable & (self._levels <= 1)))

    def refine(self, variables: Array) -> Array:
        """Give the next better model to those of these variables that have had the least. Returns them."""
        variables = variables[self.refinable[variables]]
        if not len(variables):
            return variables
        level = self._levels[variables].min()
        variables = variables[self._levels[variables] == level]
        self._levels[variables] += 1
        values = self.values[variables]
        fit = self._model.trained(values, self._efforts[level]).fit(values)
        better = (fit.unexplained < self.unexplained[variables]) | (level == 0)  # The linear fit was not held out.
        self.residuals[variables[better]] = fit.residuals[better]
        self._before[variables] = self.unexplained[variables]
        self.unexplained[variables] = left = squares(self.residuals[variables]) / self.totals[variables]
        shrunk = typical(self.residuals[variables], self.known[variables]) ** 2 < FIXED * self._typical[variables] ** 2
        # An error that is not small has to be falling still under the best model, as it does at a jump.
        jump = ~self.refinable[variables] & (left <= np.minimum(MISFIT, PERSISTENT * self._before[variables]))
        self.fixed[variables] |= (left <= NEGLIGIBLE) | (shrunk & ((left <= TOLERANCE**2) | jump))
        return variables

    def inputs(self, sample: Sample) -> dict[int, Members]:
        """For each variable that a table or a linear fit gives exactly, the members that it takes, on any sample."""

        def fixes(members: Members, variables: Array) -> Array:
            model = model_of(sample, sample.now.of(sample.data.indices(members)), seed=self._seed)
            return model.linear(sample.now.values[self._variables[variables]]).unexplained <= NEGLIGIBLE

        given = dict.fromkeys(np.flatnonzero(self.fixed & (self.linear <= NEGLIGIBLE)).tolist(), self._members)
        for name in reversed(self._members):
            for members in set(given.values()):
                sharing = np.array([j for j, held in given.items() if held == members])
                fewer = tuple(member for member in members if member != name)
                given |= dict.fromkeys(sharing[fixes(fewer, sharing)].tolist(), fewer)
        return given
