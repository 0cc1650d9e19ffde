"""Each optimiser as one function: from losses y at x in the unit cube, the next x to try.

None keeps state between calls, and each has its library's defaults.
"""

import warnings

import numpy as np


def ours(x, y, seed):
    from core import Optimizer

    names = [f"x{i}" for i in range(x.shape[1])]
    optimizer = Optimizer(dict.fromkeys(names, (0.0, 1.0)), minimize=True, seed=seed)
    for row, loss in zip(x.tolist(), y.tolist(), strict=True):
        optimizer.tell(dict(zip(names, row, strict=True)), loss)
    return np.array(list(optimizer.ask().values()))


def botorch(x, y, seed):
    import torch
    from botorch.acquisition import LogExpectedImprovement
    from botorch.fit import fit_gpytorch_mll
    from botorch.models import SingleTaskGP
    from botorch.optim import optimize_acqf
    from gpytorch.mlls import ExactMarginalLogLikelihood

    torch.manual_seed(seed)
    gains = -torch.tensor(y)[:, None]
    bounds = torch.tensor([[0.0], [1.0]], dtype=torch.double).repeat(1, x.shape[1])
    with warnings.catch_warnings(action="ignore"):
        model = SingleTaskGP(torch.tensor(x), gains)
        fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
        score = LogExpectedImprovement(model, gains.max())
        return optimize_acqf(score, bounds, q=1, num_restarts=10, raw_samples=512)[0][0].numpy()


def optuna(x, y, seed):
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    space = {f"x{i}": optuna.distributions.FloatDistribution(0, 1) for i in range(x.shape[1])}
    with warnings.catch_warnings(action="ignore"):
        study = optuna.create_study(
            sampler=optuna.samplers.GPSampler(seed=seed, n_startup_trials=1)
        )
        for row, loss in zip(x.tolist(), y.tolist(), strict=True):
            params = dict(zip(space, row, strict=True))
            study.add_trial(optuna.create_trial(params=params, distributions=space, value=loss))
        asked = study.ask(space).params
    return np.array([asked[name] for name in space])


def egobox(x, y, seed):
    import egobox

    return egobox.Egor([[0.0, 1.0]] * x.shape[1]).suggest(x, y[:, None], seed=seed)[0]


PEERS = {"BoTorch": botorch, "Optuna": optuna, "egobox": egobox}
