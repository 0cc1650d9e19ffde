"""Adding an observation in O(n²), and refitting the prior only on a schedule (slide 81).

While the prior stays the same, new data only add rows to the Cholesky factor of `core.gp`:

    ┌ L   0 ┐       v = L⁻¹ kernel(x, new)
    └ vᵀ  D ┘       D Dᵀ = kernel(new, new) - vᵀ v + σₑ² I
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.checks import Array
from core.gp import NOISE_FLOOR, Posterior, noisy_cholesky, solve_lower


def extend(belief: Posterior, x: ArrayLike, y: ArrayLike) -> Posterior:
    """The belief after these observations too: what `condition` gives on all the data."""
    if belief.own_noise_sd is not None:
        raise ValueError("belief must have the prior's noise sd, not one for each observation")
    prior, n = belief.prior, len(belief.y)
    if not n:
        return prior.condition(x, y)
    x = checks.points("x", x, belief.x.shape[1])
    y = checks.one_each("y", y, len(x))
    every = np.vstack([belief.x, x])
    # The floor follows the prior's variance, however little of it the earlier data have left.
    noise_sd = max(prior.noise_sd, np.sqrt(NOISE_FLOOR * prior.kernel.variances(every).max()))
    v = solve_lower(belief.L, prior.kernel(belief.x, x))
    D = noisy_cholesky(prior.kernel(x, x) - v.T @ v, noise_sd)
    L = np.zeros((len(every), len(every)))
    L[:n, :n], L[n:, :n], L[n:, n:] = belief.L, v.T, D
    w = solve_lower(D, (y - prior.mean - belief.w @ v)[:, None])[:, 0]
    return Posterior(prior, every, np.append(belief.y, y), L, np.append(belief.w, w))


def on_schedule(
    refit: Callable[[Array, Array], Posterior], every: int
) -> Callable[[Array, Array], Posterior]:
    """A `fit` for `core.search`. It calls `refit` at first and after `every` new observations,
    and only extends the belief in between. Data that do not continue the last are refitted."""
    every = checks.count("every", every, least=1)
    belief: Posterior | None = None
    due = 0

    def fit(x: Array, y: Array) -> Posterior:
        nonlocal belief, due
        x = checks.points("x", x)
        if belief is not None and len(x) < due and _continues(belief, x, y):
            belief = extend(belief, x[len(belief.y) :], y[len(belief.y) :])
        else:
            belief, due = refit(x, y), len(x) + every
        return belief

    return fit


def _continues(belief: Posterior, x: Array, y: Array) -> bool:
    n = len(belief.y)
    return np.array_equal(belief.x, x[:n]) and np.array_equal(belief.y, y[:n])
