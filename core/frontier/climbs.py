"""`fit` in short legs, for kernels with so many parameters that one climb is long work."""

from collections.abc import Iterable, Iterator

from numpy.typing import ArrayLike

from core import checks
from core.fitting import Bounds, fit
from core.gp import GP, Posterior

# A leg that gains less log evidence than this ends its climb.
LEVEL = 1e-3


def climb(prior: GP, x: ArrayLike, y: ArrayLike, bounds: Bounds, steps: int) -> Posterior:
    """Up to so many steps uphill, in those of the prior's parameters that `bounds` names."""
    names = {name for name, _ in prior.parameters}
    own = {name: pair for name, pair in bounds.items() if name in names}
    return fit(prior, x, y, restarts=0, fixed=names - set(own), bounds=own, most_steps=steps)


def most_probable(priors: Iterable[GP], x: ArrayLike, y: ArrayLike) -> Posterior:
    """The posterior of whichever prior has the most evidence as it stands: a place to start."""
    return max((prior.condition(x, y) for prior in priors), key=lambda p: float(p.evidence.total))


def climb_in_legs(
    starts: Iterable[GP], x: ArrayLike, y: ArrayLike, bounds: Bounds, *, legs: int, steps: int = 15
) -> Iterator[Posterior]:
    """Climb from each start for up to so many legs. After each leg, yields the best so far."""
    legs = checks.count("legs", legs, 1)
    best = None
    for prior in starts:
        height = -float("inf")
        for _ in range(legs):
            here = climb(prior, x, y, bounds, steps)
            if best is None or here.evidence.total > best.evidence.total:
                best = here
            yield best
            if here.evidence.total - height < LEVEL:
                break
            prior, height = here.prior, float(here.evidence.total)
