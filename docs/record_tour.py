"""Record the README's animation from the real dashboards: `python -m docs.record_tour`."""

from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from tests.browser.harness import DemoOnPage, Server, chromium

POINTER = """addEventListener("pointermove", ({ x, y }) => {
  window.dot ??= document.body.appendChild(document.createElement("div"));
  dot.style = `position:fixed;left:${x - 13}px;top:${y - 13}px;width:26px;height:26px;
    border-radius:50%;background:#16181d40;pointer-events:none;z-index:99`;
}, true)"""


class Tour:
    def __init__(self, page, server):
        self.page, self.server = page, server
        self.frames, self.durations = [], []

    def open(self, notebook, name, step=0):
        self.page.goto(f"{self.server.url(notebook)}?present#{name}")
        self.page.add_style_tag(content=".demo-tooltip { display: none }")
        self.demo = DemoOnPage(self.page, name).ready()
        for _ in range(step):
            self.demo.press("PageDown")
        self.shoot(900)

    def shoot(self, milliseconds):
        shot = Image.open(BytesIO(self.page.screenshot())).convert("RGB")
        self.frames.append(shot.resize((960, 540), Image.Resampling.LANCZOS))
        self.durations.append(milliseconds)

    def drag(self, panel, *corners):
        self.page.mouse.move(*self.demo.at(panel, *corners[0]))
        self.page.mouse.down()
        for place in np.concatenate(np.linspace(corners[:-1], corners[1:], 10, axis=1)):
            self.page.mouse.move(*self.demo.at(panel, *place.tolist()))
            self.demo.settle()
            self.shoot(80)
        self.page.mouse.up()
        self.shoot(600)

    def step(self, count):
        for _ in range(count):
            self.demo.press("PageDown")
            self.shoot(650)


with Server("present") as server, chromium() as browser:
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.add_init_script(POINTER)
    tour = Tour(page, server)
    tour.open("act2_gaussian_process", "length_scale_dial")
    tour.drag("evidence", (0.55, 0.3), (0.15, 0.3), (0.76, 0.3), (0.55, 0.3))
    tour.open("act3_where_next", "greedy_vs_ei", step=5)
    tour.step(3)
    tour.open("act4_beyond", "ehvi_sampler", step=4)
    tour.drag("plane", (3.5 / 10.9, 3.5 / 8.3), (0.47, 0.4), (0.27, 0.42))
first, *rest = (frame.quantize(96, dither=Image.Dither.NONE) for frame in tour.frames)
target = Path(__file__).with_name("tour.gif")
first.save(target, save_all=True, append_images=rest, duration=tour.durations, loop=0)
