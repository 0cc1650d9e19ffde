"""Every demo's sliders, handles and steps: `python -m benchmarks.demos [present|lab] [names]`."""

import sys
import tempfile
from pathlib import Path

import numpy as np

import widgets
from benchmarks.report import table
from benchmarks.stopwatch import Stopwatch
from tests.browser.harness import DemoOnPage, Server, chromium, open_notebook, write_notebook

PRESSES = 6
# Enter selects a picture's handles in turn; this gives how many presses reach each kind.
HANDLES = """picture => {
  const presses = {};
  let count = 0;
  for (const { view } of picture.querySelectorAll(".demo-panel")) {
    for (const mark of view.marks.filter((mark) => mark.click || mark.drag || mark.remove)) {
      const size = mark.kind === "Dots" ? mark.shown.length : 1;
      if (mark.drag && size) presses[mark.drag] ??= count + 1;
      count += size;
    }
    if (view.panel.drag) presses[view.panel.drag] ??= count + 1;
    if (view.panel.drag || view.panel.click) count += 1;
  }
  return presses;
}"""


def time_inputs(demo: DemoOnPage, watch: Stopwatch, delays: dict[str, list[float]]) -> None:
    """Add the delays of each slider and each kind of handle on show, to the first new frame."""
    page = demo.page
    for slider in demo.root.locator(".widget-slider:visible").all():
        slider.locator(".noUi-handle").focus()
        name = slider.locator(".widget-label").inner_text()
        at_start = float(slider.locator(".noUi-handle").get_attribute("aria-valuenow")) == 0
        keys = ["ArrowRight", "ArrowLeft"] if at_start else ["ArrowLeft", "ArrowRight"]
        there_and_back = [key for key in keys for _ in range(PRESSES // 2)]
        delays.setdefault(name, []).extend(watch.presses(there_and_back, first_frame=True))
    for target, presses in demo.picture.evaluate(HANDLES).items():
        demo.picture.focus()
        for _ in range(presses):
            page.keyboard.press("Enter")
        keys = ["ArrowUp", "ArrowRight"] * (PRESSES // 2)
        delays.setdefault(f"drag {target}", []).extend(watch.presses(keys, first_frame=True))
        page.keyboard.press("Escape")


def measure(page, name: str) -> list[object]:
    demo = DemoOnPage(page, name).ready()
    demo.root.get_by_role("button", name="More").evaluate_all("all => all[0]?.click()")
    demo.settle()
    # Only the frame counter is watched here: a keyboard selection also touches the picture.
    watch = Stopwatch(demo.picture, quiet_ms=60, attribute="data-frame")
    delays: dict[str, list[float]] = {}
    time_inputs(demo, watch, delays)
    demo.root.focus()
    steps = watch.presses(["PageDown"] * (len(widgets.DEMOS[name].steps) - 1), first_frame=True)
    time_inputs(demo, watch, delays)
    medians = {control: np.median(each) for control, each in delays.items() if each}
    slowest = max(medians, key=medians.__getitem__)
    every = np.percentile(np.concatenate(list(delays.values())), [50, 95])
    figures = [f"{value:.0f}" for value in (*every, max(steps))]
    return [f"`{name}`", *figures[:2], f"{medians[slowest]:.0f} ({slowest})", figures[2]]


def main(command: str = "present", *names: str) -> None:
    rows = []
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        Server(command, folder, preheat_kernel=False) as server,
    ):
        for name in names or widgets.DEMOS:
            write_notebook(Path(folder, f"{name}.ipynb"), f"import widgets; widgets.{name}()")
            with open_notebook(browser, server, name) as page:
                rows.append(measure(page, name))
    header = ["Demo", "Median ms", "95th ms", "Slowest control's median", "Slowest step ms"]
    print(table(header, rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
