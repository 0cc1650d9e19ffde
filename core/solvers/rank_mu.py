"""The heart of CMA-ES as slide 43 runs it: sample, keep the better half, refit the Gaussian.

    m, C   the Gaussian's mean and covariance
    w      the weights of the kept samples xᵢ, by rank

    m ← Σ wᵢ xᵢ        C ← (1 - rate) C + rate Σ wᵢ (xᵢ - m)(xᵢ - m)ᵀ, about the old m

Nothing else controls the step size, so C can shrink before m arrives. `cma_es` mends that.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.checks import Seed
from core.solvers.population import Generation, Sampler, rank_weights
from core.solvers.problem import Score, evaluate

# Added to each variance, so that C keeps a Cholesky factor. It suits the unit box.
VARIANCE_FLOOR = 1e-6


def rank_mu_es(
    score: Score,
    bounds: ArrayLike,
    start: ArrayLike,
    sd: float,
    *,
    seed: Seed,
    population: int = 12,
    rate: float = 0.5,
    normals: ArrayLike = (),
) -> Iterator[Generation]:
    """Yield generations from N(start, sd² I), for as long as the caller asks.

    `normals` replays a recorded run: its rows are the first standard normal draws.
    """
    sampler = Sampler(bounds, seed, normals)
    mean, weights = sampler.first_mean(start), rank_weights(population)[: population // 2]
    if not 0 <= checks.single("rate", checks.finite("rate", rate)) <= 1:
        raise ValueError(f"rate must be from 0 to 1, got {rate:g}")
    identity = np.eye(len(mean))
    C = checks.single("sd", checks.positive("sd", sd)) ** 2 * identity
    while True:
        samples = sampler.draw(mean, np.linalg.cholesky(C).astype(np.float64), population)
        values = evaluate(score, samples)
        kept = np.argsort(-values, kind="stable")[: len(weights)]
        # About the old mean, the scatter includes the move, and so stretches C along it.
        steps = samples[kept] - mean
        next_mean = mean + weights @ steps
        next_C = (1 - rate) * C + rate * (weights * steps.T) @ steps + VARIANCE_FLOOR * identity
        yield Generation(mean, C, samples, values, kept, next_mean, next_C)
        mean, C = next_mean, next_C
