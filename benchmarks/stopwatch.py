"""Key presses and drags, timed inside the page by `stopwatch.js`."""

import time
from itertools import count
from pathlib import Path

import numpy as np
from playwright.sync_api import Locator

SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
# Presses fall evenly over the screen's refresh, since the wait for a frame is half of the delay.
PHASES = count(0, (5**0.5 - 1) / 2)


class Stopwatch:
    def __init__(self, picture: Locator, quiet_ms: int, attribute: str | None = None) -> None:
        self.page = picture.page
        self.quiet_ms = quiet_ms
        picture.evaluate(SCRIPT, attribute)

    def collect(self, patience_ms: int = 3000) -> tuple[list[float], list[float]]:
        return self.page.evaluate(f"stopwatch.collect({self.quiet_ms}, {patience_ms})")

    def presses(self, keys: list[str], first_frame: bool = False) -> list[float]:
        """Milliseconds from each key press to the frame that completes its picture."""
        self.collect(0)
        delays = []
        for key in keys:
            time.sleep((next(PHASES) - 60 * time.monotonic()) % 1 / 60)
            self.page.keyboard.press(key)
            inputs, frames = (
                self.page.evaluate(f"stopwatch.answer({self.quiet_ms})")
                if first_frame
                else self.collect()
            )
            if shown := [frame for frame in frames if frame > inputs[-1]]:
                delays.append(shown[0 if first_frame else -1] - inputs[-1])
        return delays

    def drag(self, x: float, y: float, reach: float, seconds: float = 3) -> tuple[float, float]:
        """Frames a second while swinging about (x, y), and ms from release to the last frame."""
        mouse = self.page.mouse
        mouse.move(x, y)
        mouse.down()
        self.collect(0)
        self.page.evaluate("drag => stopwatch.swing(...drag)", [x, y, reach, 1000 * seconds])
        mouse.up()
        inputs, frames = self.collect()
        first, release = inputs[0], inputs[-1]
        rate = 1000 * np.count_nonzero(np.less_equal(frames, release)) / (release - first)
        return float(rate), max([release, *frames]) - release


def center(locator: Locator) -> tuple[float, float]:
    box = locator.bounding_box()
    assert box
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
