"""Replays logs as candidate lists: `python -m benchmarks.replay FILE [FILE ...]`.

A log's last column is its result. Each distinct design is a candidate, ranked by the average of
its results. An experiment returns one of those results at random, so it is as noisy as the lab.
"""

import argparse
import math
import os
from collections import defaultdict
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before NumPy loads

import numpy as np

from benchmarks.report import table
from core import Optimizer
from widgets import experiment

TOP_SHARE = 0.05


def designs(path, minimize):
    """The inputs' names, and the results at each design, signed so that larger is better."""
    log = experiment.read_table(path.read_bytes(), path.name)
    plan = experiment.infer(log, experiment.Settings(goal=log.names[-1]))
    results = defaultdict(list)
    for run in experiment.runs(log, plan):
        if run.y is not None and math.isfinite(run.y):
            results[tuple(run.x.values())].append(-run.y if minimize else run.y)
    return [item.name for item in plan.inputs], dict(results)


def experiments_to_reach(top, names, results, seed):
    candidates = [dict(zip(names, design, strict=True)) for design in results]
    optimizer, rng = Optimizer(candidates=candidates, seed=seed), np.random.default_rng(seed)
    while (design := tuple((x := optimizer.ask()).values())) not in top:
        optimizer.tell(x, rng.choice(results[design]))
    return len(optimizer.history) + 1


def compare(path, minimize, seeds):
    names, results = designs(path, minimize)
    ranked = sorted(results, key=lambda design: -np.mean(results[design]))
    n, k = len(ranked), math.ceil(TOP_SHARE * len(ranked))
    ours = [experiments_to_reach(set(ranked[:k]), names, results, seed) for seed in range(seeds)]
    # Picking at random without replacement needs no simulation: these are exact.
    random_mean = (n + 1) / (k + 1)
    random_median = next(m for m in range(n + 1) if 2 * math.comb(n - m, k) <= math.comb(n, k))
    mean, error = np.mean(ours), np.std(ours, ddof=1) / math.sqrt(len(ours))
    return [
        *(path.name, f"{k} of {n}", f"{mean:.1f} ± {error:.1f}", f"{random_mean:.1f}"),
        *(f"{np.median(ours):g}", random_median, max(ours), f"{1 - mean / random_mean:.0%}"),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--minimize", action="store_true")
    parser.add_argument("--seeds", type=int, default=20, metavar="N")
    options = parser.parse_args()
    header = ["Log", "Top designs", "Mean ± s.e.", "Random's mean", "Median", "Random's median"]
    rows = [compare(path, options.minimize, options.seeds) for path in options.files]
    print(table([*header, "Worst", "Saving"], rows))


if __name__ == "__main__":
    main()
