"""What a set and the action leave of the set's outcomes, on held-out samples."""

import numpy as np

from nada.prediction.models import Model, model_of
from nada.prediction.residuals import squares, standardised, winsorised
from nada.prediction.sample import Sample
from nada.transitions import Array, Members


class Outcomes:
    """One or more responses for each outcome, with the residuals of the best model of each so far."""

    def __init__(self, sample: Sample, members: Members, seed: int, quick: bool = False) -> None:
        """If `quick`, the first model has no network."""
        self.sample, self.members = sample, members
        self.state = sample.now.of(sample.data.indices(members))
        self.values, self.names = sample.responses(members)
        model = model_of(sample, self.state, sample.actions, seed=seed)
        self.efforts = model.efforts[not quick :] or model.efforts
        """The steps of training of the first model, and of each better one."""
        self.model = model.trained(self.values, self.efforts[0])
        fit = self.model.fit(self.values)
        self.residuals, self.known, self.totals = fit.residuals.copy(), fit.known, fit.totals
        self._linear = fit.linear
        self._typical: tuple[Array, Array] | None = None

    @property
    def unexplained(self) -> Array:
        return squares(self.residuals) / self.totals

    @property
    def surprises(self) -> Array:
        """The size of each residual, or of a linear fit's if that is smaller: far from its samples a network errs."""
        return np.minimum(abs(self.residuals), abs(self._linear))

    def typical(self) -> tuple[Array, Array]:
        """The residuals with outliers cut off, standardised, and the share of each response's variance in them."""
        if self._typical is None:
            cut = winsorised(self.residuals, self.known)
            self._typical = standardised(cut), np.minimum(squares(cut) / self.totals, 1)
        return self._typical

    def retrain(self, responses: Array, steps: int, rows: Array | bool = True) -> Model:
        """Train a model for only these responses, on these samples, and keep its residuals where they are smaller."""
        values = np.where(rows, self.values[responses], np.float32(np.nan))
        model, before = self.model.trained(values, steps), self.residuals[responses]
        left = np.where(rows, model.fit(values).residuals, before)
        self.residuals[responses] = np.where((squares(left) < squares(before))[:, None], left, before)
        self._typical = None
        return model
