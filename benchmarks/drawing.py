"""Our stack beside `interact` + matplotlib and bqplot, all under the same server settings."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.report import table
from benchmarks.stopwatch import Stopwatch, center
from tests.browser.harness import Server, chromium, open_notebook, write_notebook

STACKS = {"ours": "ours", "interact": "`interact` + matplotlib", "bqplot": "bqplot"}
ROOT = str(Path(__file__).parents[1])
# The stacks take turns, so that a slow spell on the machine falls on all of them.
ROUNDS, PRESSES = 3, 20


def measure(browser, server: Server, notebook: str) -> tuple[list[float], float, float]:
    with open_notebook(browser, server, notebook) as page:
        handle = page.locator(".noUi-handle").first
        picture = page.locator(".picture, [data-frame]").first
        picture.locator("img, svg path[d*=L]").first.wait_for(state="attached")
        page.wait_for_timeout(1500)
        watch = Stopwatch(picture, quiet_ms=150)
        handle.focus()
        watch.presses(["ArrowLeft"] * 3)
        delays = watch.presses(["ArrowRight"] * PRESSES)
        return delays, *watch.drag(*center(handle), reach=60)


def main(command: str) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for stack in STACKS:
            for heat_map in (False, True):
                setup = f"import sys; sys.path.append({ROOT!r}); from benchmarks import stacks"
                path = Path(folder, f"{stack}-{heat_map}.ipynb")
                write_notebook(path, f"{setup}; stacks.{stack}({heat_map})")
        with Server(command, folder, preheat_kernel=False, extension_allowlist=[]) as server:
            for heat_map in (False, True):
                rounds = [
                    {stack: measure(browser, server, f"{stack}-{heat_map}") for stack in STACKS}
                    for _ in range(ROUNDS)
                ]
                delays = {s: [d for each in rounds for d in each[s][0]] for s in STACKS}
                for stack, name in STACKS.items():
                    median, tail = np.percentile(delays[stack], [50, 95])
                    rate, backlog = np.median([each[stack][1:] for each in rounds], axis=0)
                    ratio = f"{median / np.median(delays['ours']):.1f}×"
                    figures = [f"{median:.1f}", ratio, *(f"{v:.0f}" for v in (tail, rate, backlog))]
                    rows.append(["heat map" if heat_map else "curves", name, *figures])
    header = [
        "Picture",
        "Stack",
        "Median ms",
        "Over ours",
        "95th ms",
        "Frames/s",
        "After release, ms",
    ]
    print(table(header, rows))


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "present")
