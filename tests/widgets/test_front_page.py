import re
from base64 import b64decode
from xml.etree import ElementTree

import pytest

import widgets
from tests.browser.harness import write_notebook
from widgets import catalog, front_page
from widgets.plot import Axis, Panel, Scene, marks
from widgets.plot.thumbnail import thumbnail


@pytest.mark.parametrize(
    ("slides", "numbers"), [("5", (5,)), ("62, 50", (62, 50)), ("23–25, 90", (23, 24, 25, 90))]
)
def test_slide_numbers(slides, numbers):
    assert catalog.slide_numbers(slides) == numbers


def test_the_catalog_follows_the_notebook_and_puts_absent_demos_last(tmp_path, monkeypatch):
    monkeypatch.setattr(catalog, "NOTEBOOKS", tmp_path)
    cells = ["widgets.function_as_vector()", "widgets.gp_2d()", "x = widgets.curve_or_belief()"]
    write_notebook(tmp_path / "act1_belief.ipynb", *cells)
    names = [entry.name for entry in catalog.entries()]
    assert names[:3] == ["function_as_vector", "curve_or_belief", "blind_search"]
    assert sorted(names) == sorted(widgets.DEMOS)


def test_every_act_has_a_picture_and_every_demo_a_link():
    entries = catalog.entries()
    cards = re.findall(r'href="(\w+)\.ipynb"[^>]*><div><img src="data:', front_page.acts().html)
    assert cards == list(dict.fromkeys(entry.act.notebook for entry in entries))
    links = re.findall(r'href="(\w+)\.ipynb#(\w+)"', front_page.slide_table().html)
    assert sorted(links) == sorted((entry.act.notebook, entry.name) for entry in entries)


def test_a_thumbnail_puts_marks_where_the_axes_say():
    drawn = [marks.image([[0, 1]], (0, 1), "belief"), marks.points(10, 0.75)]
    scene = Scene([Panel("only", Axis("x", 1, 100, log=True), Axis("y", 0, 1), drawn)])
    svg = ElementTree.fromstring(b64decode(thumbnail(scene).partition(",")[2]))
    dot = svg.find(".//{*}circle")
    assert (float(dot.get("cx")), float(dot.get("cy"))) == (200, 50)
    assert svg.find(".//{*}image").get("href").startswith("data:image/png")
