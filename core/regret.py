"""Two ways to score a search (slide 50). Both need the true f, never the noisy y.

optimum    f*, the largest value of f
"""

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.checks import Array


def simple_regret(optimum: ArrayLike, at_answer: ArrayLike) -> Array:
    """f* - f(x̂): how far short the answer falls. The arguments broadcast."""
    return _shortfall(optimum, "at_answer", at_answer)


def cumulative_regret(optimum: ArrayLike, at_queries: ArrayLike) -> Array:
    """Σₜ (f* - f(xₜ)) after each query. Queries run along the last axis."""
    return np.atleast_1d(_shortfall(optimum, "at_queries", at_queries)).cumsum(axis=-1)


def _shortfall(optimum: ArrayLike, name: str, values: ArrayLike) -> Array:
    optimum, values = checks.finite("optimum", optimum), checks.finite(name, values)
    checks.broadcastable(optimum=optimum, **{name: values})
    return optimum - values
