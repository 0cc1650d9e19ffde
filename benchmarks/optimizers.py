"""Ours beside BoTorch, Optuna and egobox: `python -m benchmarks.optimizers time|regret [FILE]`.

FILE keeps the peers' regrets, which take half an hour, for a later run with the same versions.
"""

import json
import os
import sys
import time
from pathlib import Path

for limit in ("OMP", "OPENBLAS", "MKL", "RAYON"):  # one thread each, set before NumPy loads
    os.environ[f"{limit}_NUM_THREADS"] = "1"

import numpy as np  # noqa: E402

from benchmarks.report import table  # noqa: E402
from benchmarks.suggesters import PEERS, ours  # noqa: E402
from benchmarks.suite import KEPT_ASIDE, TASKS, TUNED_ON, regret  # noqa: E402
from core import latin_hypercube  # noqa: E402

SIZES = [(20, 2), (20, 6), (50, 6), (100, 10), (200, 6), (200, 20), (500, 6)]
SEEDS, FLOOR = range(10), 1e-3
EVERY = {"ours": ours} | PEERS


def seconds(suggest, count, inputs, seed):
    x = latin_hypercube(count, inputs, seed)
    y = (np.sin(5 * x + np.arange(inputs)) + 3 * (x - 0.3) ** 2).sum(axis=1)
    start = time.process_time()
    suggest(x, y, seed)
    return time.process_time() - start


def timings():
    for suggest in EVERY.values():  # imports are not counted
        seconds(suggest, 20, 2, 0)
    rows, leads = [], []
    for count, inputs in SIZES:
        seeds = range(9 if count < 100 else 3)
        turns = [[seconds(each, count, inputs, seed) for each in EVERY.values()] for seed in seeds]
        medians = 1000 * np.median(turns, axis=0)
        leads.append(medians[1:].min() / medians[0])
        rows.append([f"{count}, {inputs}", *(f"{ms:.1f}" for ms in medians), f"{leads[-1]:.1f}×"])
    print(table(["Points, inputs", *EVERY, "Fastest peer over ours"], rows))
    print(f"Geometric mean: {geometric(leads):.1f}×")


def regrets(file=None):
    kept = json.loads(Path(file).read_text()) if file and Path(file).exists() else {}
    medians = {}
    for name, task in TASKS.items():
        for peer in PEERS.keys() - kept.setdefault(name, {}).keys():
            kept[name][peer] = [regret(PEERS[peer], task, seed) for seed in SEEDS]
            if file:
                Path(file).write_text(json.dumps(kept))
        runs = [[regret(ours, task, seed) for seed in SEEDS], *(kept[name][p] for p in PEERS)]
        medians[name] = np.median(runs, axis=1).clip(FLOOR)
    rows = [[f"{name}, {TASKS[name].budget}", *each] for name, each in medians.items()]
    for title, names in {"Tuned on": TUNED_ON, "Kept aside": KEPT_ASIDE, "All": TASKS}.items():
        rows.append([f"**{title}**", *geometric([medians[name] for name in names])])
    print(table(["Problem, budget", *EVERY], [[r[0], *(f"{v:.3g}" for v in r[1:])] for r in rows]))


def geometric(values):
    return np.exp(np.log(values).mean(axis=0))


if __name__ == "__main__":
    {"time": timings, "regret": regrets}[sys.argv[1]](*sys.argv[2:])
