"""The optimisers' test problems: five that ours was tuned on, and six that were kept aside."""

from typing import NamedTuple

import numpy as np

from core import latin_hypercube
from core.problems import PROBLEMS, Problem, hartmann


class Task(NamedTuple):
    problem: Problem
    budget: int
    noise_sd: float = 0.0


def michalewicz(x):
    return -(np.sin(x) * np.sin(np.arange(1, 3) * x**2 / np.pi) ** 20).sum(axis=1)


def griewank(x):
    x = x - [130, -210, 75, 260, -155]
    return (x**2).sum(axis=1) / 4000 - np.cos(x / np.sqrt(np.arange(1, 6))).prod(axis=1) + 1


def zakharov(x):
    x = x - [1.3, -2.1, 0.7, 4.6]
    pull = x @ np.arange(1, 5) / 2
    return (x**2).sum(axis=1) + pull**2 + pull**4


hartmann_3 = hartmann(
    [[3, 10, 30], [0.1, 10, 35], [3, 10, 30], [0.1, 10, 35]],
    [[3689, 1170, 2673], [4699, 4387, 7470], [1091, 8732, 5547], [381, 5743, 8828]],
)
BRANIN = PROBLEMS["Branin"]
HIDDEN = Problem(lambda x: BRANIN.at_unit(x[:, [4, 13]]), ((0, 1),) * 20, BRANIN.least)

TUNED_ON = {
    name: Task(PROBLEMS[name], budget)
    for name, budget in zip(PROBLEMS, [30, 40, 35, 60, 50], strict=True)
}
KEPT_ASIDE = {
    "Hartmann 3": Task(Problem(hartmann_3, ((0, 1),) * 3, -3.8627797874), 30),
    "Michalewicz 2": Task(Problem(michalewicz, ((0, np.pi),) * 2, -1.8013034101), 35),
    "Griewank 5": Task(Problem(griewank, ((-600, 600),) * 5, 0.0), 50),
    "Zakharov 4": Task(Problem(zakharov, ((-5, 10),) * 4, 0.0), 50),
    "noisy Branin": Task(BRANIN, 40, noise_sd=1.0),
    "Branin among 20": Task(HIDDEN, 70),
}
TASKS = TUNED_ON | KEPT_ASIDE


def regret(suggest, task: Task, seed: int) -> float:
    """The least true loss found, less the optimum. A seed fixes the start and the noise."""
    problem, inputs = task.problem, len(task.problem.bounds)
    x = latin_hypercube(2 * inputs + 2, inputs, seed)
    noise = task.noise_sd * np.random.default_rng([seed, 1]).standard_normal(task.budget)
    while len(x) < task.budget:
        query = suggest(x, problem.at_unit(x) + noise[: len(x)], 1000 * seed + len(x))
        x = np.vstack([x, np.clip(query, 0, 1)])
    return float(problem.at_unit(x).min() - problem.least)
