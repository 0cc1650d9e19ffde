"""From the request for a page of fourteen demos until its first has answered an input."""

import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import nbformat
import numpy as np
import psutil

import widgets
from benchmarks.stopwatch import table
from tests.browser.harness import Server, chromium, write_notebook

LOADS = 5
# Presses PageDown as soon as the first demo has its controls, and notes when the step shows.
FIRST_ANSWER = """
window.answered = new Promise((resolve) => {
  let pressed = false;
  (function look() {
    const demo = document.querySelector(".demo");
    if (!pressed && demo?.querySelector(".demo-next")) {
      pressed = true;
      demo.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown" }));
    }
    if (demo?.textContent.includes("step 2 of")) resolve(performance.now() / 1000);
    else requestAnimationFrame(look);
  })();
});
"""
PROSE = r"A paragraph with $\mu(x)$ and $\sigma(x)$, then $$\mu = k^\top (K + \sigma^2 I)^{-1} y$$"


def load(browser, server: Server, query: str) -> tuple[float, float]:
    time.sleep(7)  # for the last kernel to end, and the pool to refill
    page = browser.new_page(viewport={"width": 1280, "height": 720})  # with an empty cache
    page.add_init_script(FIRST_ANSWER)
    page.goto(server.url("fourteen") + query, wait_until="commit")
    seconds = page.evaluate("answered")
    megabytes = (
        max(k.memory_info().rss for k in psutil.Process(server.process.pid).children()) / 1e6
    )
    page.goto("about:blank")
    page.close()
    return seconds, megabytes


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        cells = ["import numpy, core, widgets"]
        for name in islice(cycle(widgets.DEMOS), 14):
            cells += [nbformat.v4.new_markdown_cell(PROSE), f"widgets.{name}()"]
        write_notebook(Path(folder, "fourteen.ipynb"), *cells)
        for kernel, preheat in [("preheated", True), ("cold", False)]:
            with Server("present", folder, preheat_kernel=preheat) as server:
                for mode, query in [("reading", ""), ("presenting", "?present")]:
                    seconds, memory = np.transpose(
                        [load(browser, server, query) for _ in range(LOADS)]
                    )
                    times = [f"{np.median(seconds):.2f}", f"{seconds.max():.2f}"]
                    rows.append([kernel, mode, *times, f"{memory.max():.0f}"])
    print(table(["Kernel", "Mode", "Median s", "Slowest s", "Kernel MB"], rows))


if __name__ == "__main__":
    main()
