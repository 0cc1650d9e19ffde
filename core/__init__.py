"""The mathematics of the lecture, on NumPy and SciPy alone.

Everything maximises, except the Pareto and hypervolume functions, which minimise as the slides do.
"""

from core.acquisition import (
    best_feasible,
    constrained_expected_improvement,
    expected_improvement,
    improvement_slopes,
    input_gradient,
    log_expected_improvement,
    probability_of_feasibility,
    probability_of_improvement,
    upper_confidence_bound,
)
from core.fitting import best_length_scale, climb_evidence, evidence_by_length_scale, fit
from core.gp import GP, Evidence, Posterior, Prediction
from core.kernels import (
    Kernel,
    Linear,
    Matern12,
    Matern32,
    Matern52,
    Periodic,
    Radial,
    SquaredExponential,
)
from core.loop import Round, search
from core.multiobjective import (
    expected_hypervolume_improvement,
    hypervolume_improvement,
    hypervolume_improvement_sd,
    hypervolume_probability_of_improvement,
    probability_of_hypervolume_improvement,
)
from core.pareto import hypervolume, improving_boxes, is_pareto, pareto_front
