"""Abstractions of a table of samples, and whether they preserve the model (§3.5, §4.1 and §4.2).

For the same on a finite environment's states, with the finer/coarser order (3.6), see `nada.theory.bisimulation`.
"""

import numpy as np

from nada.ambiguity.thesis.boxes import Boxes
from nada.ambiguity.thesis.functions import different
from nada.ambiguity.thesis.samples import Samples, channels_of
from nada.transitions import Array, Members, Transitions


def violation(
    data: Transitions, members: Members, epsilon: Array | float = 0.0, theta: Array | float = 0.0
) -> tuple[int, int] | None:
    """Two samples that break eq. 4.3, or None if the set preserves the model on these samples.

    They share an action and lie within ε on the members, yet differ by more than θ in the reward or a next member.
    ε runs along the members and θ along `data.outcome_names`. With both 0 this is eq. 4.2. It suits small tables
    from deterministic plants: any noise above θ is a violation.
    """
    samples, columns = Samples.of(data), data.indices(members)
    reach = np.zeros(samples.before.shape[1])
    reach[columns] = epsilon
    shared = np.tile(np.array([*columns, *range(len(data.names), len(reach))], int), (len(data), 1))
    outcomes = samples.after[:, channels_of(data, members)]
    for first, alike in enumerate(Boxes(samples.before).inside(samples.before, shared, reach)):
        if len(conflicts := alike[different(outcomes[alike], outcomes[first], np.asarray(theta)).any(axis=1)]):
            return first, int(conflicts.min())
    return None
