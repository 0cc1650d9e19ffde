"""One BLAS thread against the library's default, alone and in a crowd.

python -m benchmarks.threads
"""

import os
import subprocess
import sys
import time

import numpy as np

import core
from benchmarks.report import table
from core.problems import PROBLEMS
from widgets.serve.tuning import ONE_THREAD

SIZES = (20, 100, 500)
SECONDS = 2


def suggest_ms(count: int) -> float:
    """The median time of a suggestion from `count` results."""
    x = np.random.default_rng(count).random((count, 6))
    results = list(zip(x, PROBLEMS["Hartmann 6"].at_unit(x), strict=True))
    times: list[float] = []
    while sum(times[1:]) < SECONDS:  # the first includes imports
        optimizer = core.Optimizer(dict.fromkeys("abcdef", (0.0, 1.0)), minimize=True)
        for row, y in results:
            optimizer.tell(dict(zip("abcdef", row, strict=True)), y)
        start = time.perf_counter()
        optimizer.ask()
        times.append(time.perf_counter() - start)
    return 1000 * float(np.median(times[1:]))


def together(processes: int, count: int, threads: dict[str, str]) -> float:
    command = [sys.executable, "-m", "benchmarks.threads", str(count)]
    environment = {k: v for k, v in os.environ.items() if k not in ONE_THREAD} | threads
    running = [
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) for _ in range(processes)
    ]
    return float(np.mean([float(process.communicate()[0]) for process in running]))


def main() -> None:
    rows: list[list[object]] = []
    for count in SIZES:
        for processes in (1, 2):
            one, default = (together(processes, count, threads) for threads in (ONE_THREAD, {}))
            rows.append([count, processes, f"{one:.0f}", f"{default:.0f}", f"{default / one:.1f}×"])
    print(table(["Points", "Processes", "One thread, ms", "Default, ms", "Ratio"], rows))


if __name__ == "__main__":
    if sys.argv[1:]:
        print(suggest_ms(int(sys.argv[1])))
    else:
        main()
