"""Slider, click, drag and keys, in real Voilà and real JupyterLab."""

import shutil

import pytest

from tests.browser.harness import DemoOnPage, Server, run_all_cells, wait_for_run
from tests.browser.kernels import until
from widgets.course import NOTEBOOKS

NOTEBOOK = "act2_gaussian_process"


@pytest.fixture(params=["voila", "lab"])
def dial(request, new_page, tmp_path):
    if request.param == "voila":
        page = new_page(request.getfixturevalue("voila").url(NOTEBOOK))
        yield DemoOnPage(page, "length_scale_dial").ready()
        return
    shutil.copy(NOTEBOOKS / f"{NOTEBOOK}.ipynb", tmp_path)  # JupyterLab saves as it goes
    with Server("lab", tmp_path) as server:
        page = new_page(server.url(NOTEBOOK), viewport={"width": 1400, "height": 900})
        run_all_cells(page)
        # The end of a run moves the notebook's focus, which would take keys from the demo.
        wait_for_run(page)
        yield DemoOnPage(page, "length_scale_dial").ready()
        page.goto("about:blank")


def test_every_kind_of_input_repaints(dial):
    page, opening = dial.page, dial.readouts()
    assert opening["total"] == "−0.61"

    slider = dial.root.locator(".control-length_scale")
    handle = slider.locator(".noUi-handle")
    box = handle.bounding_box()
    dial.drag((box["x"] + 6, box["y"] + 6), (box["x"] + 500, box["y"] + 6))
    assert dial.readouts()["data fit"] == "−58.94"

    # The slider has the focus: it keeps the arrows, and gives up the page keys.
    handle.focus()
    dial.press("ArrowLeft")
    assert "step 1 of" in dial.text("head")
    handle.focus()
    dial.press("PageDown")
    assert dial.readouts()["simplicity"] == "−0.03"
    assert slider.locator(".widget-readout").inner_text() == "0.05"
    dial.press("PageUp")
    assert dial.readouts() == opening

    dial.drag(dial.at("evidence", 0.55, 0.5), dial.at("evidence", 1.1, 0.5))
    assert slider.locator(".widget-readout").inner_text() == "10"
    with dial.repainting():
        dial.root.get_by_role("button", name="Undo").click()
    assert dial.readouts() == opening

    with dial.repainting():
        page.mouse.click(*dial.at("posterior", 0.9, 0.8))
    added = dial.readouts()
    assert added["points"] == "8"
    dial.drag(dial.at("posterior", 0.9, 0.8), dial.at("posterior", 0.1, 0.25))
    assert dial.readouts()["points"] == "8"
    assert dial.readouts()["total"] != added["total"]
    page.mouse.move(*dial.at("posterior", 0.1, 0.25))
    assert dial.text("tooltip") == "observation: (−1.6, −1.2)"
    with dial.repainting():
        page.mouse.dblclick(*dial.at("posterior", 0.1, 0.25))
    assert dial.readouts() == opening

    # The picture has the focus: arrows step, until Enter selects a point.
    dial.press("ArrowRight")
    assert "step 2 of" in dial.text("head")
    dial.press("ArrowLeft")
    page.keyboard.press("Enter")
    dial.press("Shift+ArrowUp")
    assert dial.readouts()["total"] != opening["total"]
    dial.press("Delete")
    assert dial.readouts()["points"] == "6"

    with dial.repainting():
        dial.root.locator(".demo-presets select").select_option("No data")
    assert dial.readouts()["points"] == "0"
    with dial.repainting():
        dial.root.get_by_role("button", name="Reset").click()
    assert dial.readouts() == opening

    # A menu keeps the arrows too, where JupyterLab would move to another cell.
    dial.root.get_by_role("button", name="More").click()
    dial.root.locator(".control-kernel select").focus()
    dial.press("ArrowDown")
    assert dial.root.locator(".control-kernel select").input_value().endswith("5/2")

    top = dial.root.bounding_box()["y"]
    page.mouse.move(*dial.at("posterior", 0.5, 0.5))
    page.mouse.wheel(0, -200)
    until(lambda: dial.root.bounding_box()["y"] > top + 100, seconds=10)


def test_touch_on_a_phone(new_page, voila):
    page = new_page(voila.url(NOTEBOOK), viewport={"width": 390, "height": 844}, has_touch=True)
    dial = DemoOnPage(page, "length_scale_dial").ready()
    dial.root.evaluate("root => root.scrollIntoView()")
    x, y = dial.at("posterior", 0.9, 0.8)
    with dial.repainting():
        page.touchscreen.tap(x, y)
    added = dial.readouts()
    assert added["points"] == "8"
    screen = page.context.new_cdp_session(page)
    with dial.repainting():
        for kind, dy in [("touchStart", 0), ("touchMove", 40), ("touchMove", 90)]:
            touches = [{"x": x, "y": y + dy}]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert dial.readouts()["total"] != added["total"]
    assert dial.at("posterior", 0.9, 0.8) == pytest.approx((x, y), abs=1), "the page scrolled"


def test_a_race_streams_and_stops(new_page, voila):
    race = DemoOnPage(new_page(voila.url("act3_where_next")), "greedy_vs_ei").ready()
    race.root.locator(".demo-presets select").select_option("Many functions")
    race.root.locator(".control-functions .noUi-handle").press("End")
    race.root.get_by_role("button", name="Stop").click()
    race.root.get_by_role("button", name="Resume").wait_for()
    race.settle()
    stopped_at = int(race.readouts()["functions"])
    assert 0 < stopped_at < 1000
    before = race.frame()
    race.root.get_by_role("button", name="Resume").click()
    race.wait_for_frame_after(before + 2)
    assert int(race.readouts()["functions"]) > stopped_at
