"""Whether any left-out column helps to predict a set's outcomes. H₀ is y ⫫ z | set, action."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nada.ambiguity.judgement import Extension
from nada.audit import screens, shocks
from nada.audit.candidates import Candidates
from nada.audit.outcomes import Outcomes
from nada.prediction.constants import FIXED, HALF, MISFIT, NEGLIGIBLE, TOLERANCE, TYPICAL
from nada.prediction.dependence import MARGIN, counts, every_pair, side_by_side, threshold
from nada.prediction.residuals import normalised, squares, standardised, winsorised
from nada.prediction.ridge import regress
from nada.transitions import Array, Members


@dataclass(frozen=True, eq=False)
class Effect:
    """A significant effect of some variables on a response."""

    response: int
    variables: list[int]
    share: float
    """Of the response's error."""
    z: float
    threshold: float
    term: Array
    """What goes with the response's residual."""


class ColumnTest:
    """Three families of tests: each column's linear effect, all of them together, and screened nonlinear terms."""

    def __init__(self, outcomes: Outcomes, candidates: Candidates, quick: bool = False, member: bool = False) -> None:
        """If `quick`, only linear effects are tested, and none is tested again.

        The burden of proof is on dropping. So a column that is a `member` already stays on a large effect whose
        interval leaves out zero. It stays on a narrow pass too, unless it is nearly a function of a set without shocks.
        """
        self.outcomes, self.candidates, self._quick, self._member = outcomes, candidates, quick, member
        self.new = np.zeros_like(candidates.residuals)
        """What neither the members nor the action tell of each variable."""
        self.known = candidates.known & outcomes.model.known
        self.screened_bounds = np.zeros(len(self.new))
        self.features = np.isin(candidates.names, outcomes.sample.features)
        self._found: list[Effect] = []
        # One column that is tested alone was picked from all the others, so they count as its rivals.
        self._rivals = max((len(outcomes.sample.now) - len(outcomes.state)) / max(len(self.new), 1), 1)
        self.threshold = threshold(2 * len(outcomes.names) * len(self.new) * self._rivals)
        self._retrained = len(outcomes.efforts) < 2 or (
            member and (candidates.unexplained.max() > MISFIT or bool(self.coupled))
        )
        self._update(np.flatnonzero(candidates.unexplained > NEGLIGIBLE**2))

    def missing(self) -> tuple[Extension, ...]:
        """The columns that the set lacks, best first, less those that only repeat an earlier one."""
        self._found = self._distinct(self._sure(self._linear))
        if not self._found and not self._quick:
            self._found = self._sure(self._screened) or self._sure(self._together)
        return self._extensions(self._found)

    def screened(self) -> tuple[Extension, ...]:
        """The columns with a nonlinear effect, which `missing` only looks for if there is no linear one."""
        self._sure(self._linear)
        return self._extensions(self._sure(self._screened))

    @cached_property
    def coupled(self) -> Members:
        """The members that share each other's shocks."""
        return shocks.among_members(self.outcomes, self.threshold)

    @property
    def searched(self) -> Array:
        """The variables in which more than a linear effect is looked for."""
        return ~self.candidates.fixed & ~self.features

    @property
    def lasting(self) -> Array:
        """Whether what is new in each variable carries over to the next step, as noise and rounding do not."""
        return np.vecdot(self.new[:, 1:], self.new[:, :-1]) > HALF * squares(self.new)

    @property
    def remembering(self) -> Array:
        """Whether each variable has a memory of its own: what is new in it lasts, and is too much to be misfit."""
        return self.lasting & (self.candidates.unexplained > FIXED) & ~self.candidates.converging

    def refine(self, variables: Array) -> None:
        self._update(self.candidates.refine(variables))

    def with_all(self) -> Array:
        """What is left of the responses when all that is new in the other columns is added to their model."""
        outcomes, free = self.outcomes, ~self.candidates.fixed
        terms = np.concatenate([self.new[free], *([effect.term] for effect in self._found)])
        return regress(outcomes.residuals, standardised(terms), outcomes.sample.split) * outcomes.known

    def _sure(self, family: Callable[[], Iterator[Effect]]) -> list[Effect]:
        """A family's effects that misfit cannot account for. While it could for all, the models are improved."""
        outcomes, candidates = self.outcomes, self.candidates
        while effects := list(family()):
            misfit, tied = candidates.misfit, candidates.unexplained < 1 - MISFIT
            large = [effect for effect in effects if effect.share >= misfit[effect.variables].max()]
            # Two imperfect models err together, so a narrow pass by a column that the set partly explains is repeated.
            narrow = [
                effect for effect in large if effect.z < effect.threshold + MARGIN and tied[effect.variables].any()
            ]
            sure = [effect for effect in large if self._retrained or effect not in narrow]
            if sure or (narrow and self._quick):
                return sure
            if narrow:
                self._retrained = True
                outcomes.retrain(np.unique([effect.response for effect in narrow]), outcomes.efforts[1])
            self.refine(np.unique([j for effect in narrow or effects for j in effect.variables]))
        return []

    def _update(self, variables: Array) -> None:
        if len(variables):
            left, known = self.candidates.residuals[variables], self.candidates.known[variables]
            # Within each half, so that it is orthogonal to whatever error the other half's fit leaves in an outcome.
            fit = self.outcomes.model.fit(
                left if known.all() else np.where(known, left, np.float32(np.nan)), held_out=False
            )
            self.new[variables], self.known[variables] = fit.residuals, fit.known

    def _linear(self) -> Iterator[Effect]:
        candidates, unexplained = self.candidates, np.minimum(self.outcomes.unexplained, 1)[:, None]
        usual, weights = self.outcomes.typical()
        self.plain, self.robust = every_pair(self.outcomes.residuals, self.new), every_pair(usual, self.new)
        # The little that is left of a fixed column may be a speed between two close positions, or a node of a rod.
        effect = self.plain.share * unexplained
        amplified = (self.plain.share >= MISFIT) & (MISFIT * effect >= candidates.unexplained) & self.lasting
        large = (amplified & (candidates.linear <= TOLERANCE) & ~candidates.gridded) | (
            (effect >= TOLERANCE + candidates.unexplained) & (candidates.unexplained > NEGLIGIBLE)
        )
        for tested, weight in ((self.plain, unexplained), (self.robust, weights[:, None])):
            enough = counts(tested.share, weight) & (~self.features | (tested.share >= MISFIT))
            passed = (tested.z >= self.threshold) & (large | (~candidates.fixed & enough))
            if self._member:
                passed |= (tested.z >= MARGIN) & ~candidates.fixed & (tested.share * weight >= MISFIT)
            for k, j in np.transpose(np.nonzero(passed)).tolist():
                yield Effect(k, [j], tested.share[k, j], tested.z[k, j], self.threshold, self.new[j])

    def _together(self) -> Iterator[Effect]:
        """Many small causes. Those that seem to help at all are taken, and the search removes the wrong ones."""
        free = np.flatnonzero(self.searched)
        if len(free) < 2:
            return
        usual, weights = self.outcomes.typical()
        left = regress(usual, standardised(self.new[free]), self.outcomes.sample.split)
        z = side_by_side(usual, usual - left).z / 2**0.5  # Each half's evidence is used twice: to fit, and to test.
        share, least = 1 - squares(left) / (squares(usual) + 1e-30), threshold(len(z))
        for k in np.flatnonzero((z >= least) & (share * weights >= TOLERANCE / 4)).tolist():
            for j in free[self.robust.z[k, free] >= MARGIN].tolist():
                yield Effect(k, [j], self.robust.share[k, j], z[k], least, self.new[j])

    def _screened(self) -> Iterator[Effect]:
        outcomes, (usual, weights) = self.outcomes, self.outcomes.typical()
        free, responses = np.flatnonzero(self.searched), np.flatnonzero(weights > NEGLIGIBLE)
        self.screened_bounds[:] = 0
        if not len(free) or not len(responses):
            return
        # Cutting off outliers would hide what sets the size of a rare payment, so such a target is screened whole too.
        rare = np.flatnonzero(
            ~np.isin(outcomes.names, outcomes.members) & (outcomes.unexplained > TOLERANCE + weights / MISFIT)
        )
        y = np.concatenate([usual[responses], standardised(outcomes.residuals[rare])])
        weights, responses = np.r_[weights[responses], outcomes.unexplained[rare]], np.r_[responses, rare]
        z = normalised(winsorised(self.new[free], self.known[free]))
        terms = np.concatenate([z, normalised(abs(z))])
        inputs = normalised(np.clip(np.concatenate([outcomes.state.values, outcomes.sample.actions.values]), -1.5, 1.5))
        leads = [
            *screens.shapes(y, self.candidates.values[free]),
            *screens.products(y, terms, inputs),
            *screens.spreads(y, terms),
            *screens.parities(y, outcomes.values[responses] - outcomes.residuals[responses], z > 0, inputs > 0),
        ]
        # The outcomes' model knows nothing of sizes and products, so these get models of their own until it is clear.
        shares = np.full(len(leads), np.inf)
        for steps in (0, *outcomes.model.efforts[1:3]):
            if not leads:
                return
            values = np.array([part for lead in leads for part in (y[lead.response] * lead.factor, lead.term)])
            left = outcomes.model.trained(values, steps).fit(values, held_out=False).residuals
            tested, screened = side_by_side(left[::2], left[1::2]), [lead.response for lead in leads]
            k, weight = responses[screened], weights[screened]
            least = np.array([threshold(lead.rivals * self._rivals) for lead in leads])
            passed = (tested.z >= least) & counts(tested.share, weight)
            lasting = passed & (
                (tested.share >= np.minimum(TYPICAL * shares, MISFIT / 2)) | (len(outcomes.model.efforts) == 1)
            )
            for i, lead in enumerate(leads):
                variables = free[np.array(lead.variables) % len(free)].tolist()
                if lasting[i]:
                    yield Effect(k[i], variables, tested.share[i], tested.z[i], least[i], left[2 * i + 1] * lead.factor)
                elif not passed[i] and tested.z[i] >= threshold(1):
                    np.maximum.at(self.screened_bounds, variables, tested.bound[i] * weight[i])
            if lasting.any():
                return
            leads, shares = [lead for lead, kept in zip(leads, passed, strict=True) if kept], tested.share[passed]

    def _distinct(self, effects: list[Effect]) -> list[Effect]:
        """Forward selection among significant variables, so that a column's copies and sensors do not follow it."""
        best = {effect.variables[0]: effect for effect in sorted(effects, key=lambda effect: effect.share)}
        least, usual = HALF * max((effect.share for effect in effects), default=0), self.outcomes.typical()[0]
        chosen: list[int] = []
        basis = np.empty((len(best), self.new.shape[1]), np.float32)
        for j in sorted(best, key=lambda j: (-min(best[j].share, least), j)):
            earlier = basis[: len(chosen)]
            left = self.new[j] - (earlier @ self.new[j]) @ earlier
            own = left @ left >= (1 - HALF) * (self.new[j] @ self.new[j])
            if not chosen or (own and side_by_side(usual[[best[j].response]], left[None]).z[0] >= self.threshold):
                basis[len(chosen)] = left / (np.linalg.norm(left) + 1e-20)
                chosen.append(j)
        return [effect for effect in effects if effect.variables[0] in chosen]

    def _extensions(self, effects: list[Effect]) -> tuple[Extension, ...]:
        names = self.candidates.names
        found: dict[str, Extension] = {}
        for effect in sorted(effects, key=lambda effect: -effect.share):
            involved = tuple(dict.fromkeys(names[j] for j in effect.variables))
            for name in involved:
                earlier = found.get(name, Extension(name, {}, 0.0, tuple(other for other in involved if other != name)))
                resolves = {self.outcomes.names[effect.response]: float(effect.share)} | earlier.resolves
                found[name] = Extension(name, resolves, max(float(effect.z), earlier.evidence), earlier.partners)
        return tuple(found.values())
