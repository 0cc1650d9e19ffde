import numpy as np
import pytest
from pytest import approx

import core
from core.frontier.climbs import climb_in_legs
from core.frontier.kernel_search import greedy_search

X = np.random.default_rng(0).random(25)
BOUNDS = dict.fromkeys(["length_scale", "amplitude", "slope_sd", "period"], (0.05, 5))
BASES = {"Lin": [core.Linear()], "Per": [core.Periodic(period=p) for p in (0.2, 0.25, 0.4)]}
WAVE = np.sin(8 * np.pi * X)
PLAIN = core.GP(core.SquaredExponential(0.1), 0.05)
PLAIN_BOUNDS = {name: BOUNDS[name] for name in ("length_scale", "amplitude")}


def plain_fit():
    return core.fit(PLAIN, X, WAVE, restarts=0, fixed=["noise_sd"], bounds=PLAIN_BOUNDS)


def test_one_base_at_depth_one_is_a_plain_fit():
    (only,) = greedy_search({"SE": [PLAIN.kernel]}, X, WAVE, bounds=BOUNDS, noise_sd=0.05, depth=1)
    assert only.score == approx(plain_fit().evidence.total - np.log(len(X)))


@pytest.mark.parametrize(
    ("y", "parts", "parameters"),
    [(2 * X, "Lin", 1), (WAVE + 2 * X, "Per + Lin", 4), (2 * X * WAVE, "Per × Lin", 3)],
)
def test_it_recovers_a_structure_and_then_stops(y, parts, parameters):
    tried = list(greedy_search(BASES, X, y, bounds=BOUNDS, noise_sd=0.05, depth=5))
    best = max(tried, key=lambda candidate: candidate.score)
    assert (set(best.formula.split()), best.parameters) == (set(parts.split()), parameters)
    assert tried[-1].depth == best.depth + 1


def test_short_legs_never_descend_and_end_where_one_climb_does():
    legs = climb_in_legs([PLAIN], X, WAVE, BOUNDS, legs=50, steps=3)
    heights = [leg.evidence.total for leg in legs]
    assert 2 < len(heights) < 50 and heights == sorted(heights)
    assert heights[-1] == approx(plain_fit().evidence.total, abs=0.01)
