from pathlib import Path

import pytest
from playwright.sync_api import expect

import widgets
from tests.browser.harness import DemoOnPage, demos_in
from widgets.course import ACTS

FAULTS = Path(__file__).with_name("faults.js").read_text(encoding="utf-8")


def test_page_down_alone_walks_the_whole_lecture(new_page, voila):
    page = new_page(voila.address)
    page.get_by_role("button", name="Present").click()
    faults = {}
    for name in (name for act in ACTS for name in demos_in(act.notebook)):
        expect(page.locator(f".current .demo-{name}")).to_be_visible(timeout=30_000)
        demo = DemoOnPage(page, name).ready()
        assert page.locator(".demo:visible").count() == 1
        assert page.locator(".jp-MarkdownOutput:visible").count() == 0
        for step in range(len(widgets.DEMOS[name].steps)):
            expect(demo.root.locator(".demo-head")).to_contain_text(f"step {step + 1} of")
            assert demo.root.bounding_box()["height"] <= 720
            faults[name, step] = demo.root.evaluate(FAULTS, 18)
            page.keyboard.press("PageDown")
    assert not {where: found for where, found in faults.items() if found}


def test_page_up_goes_back_and_escape_returns_to_the_prose(new_page, voila):
    act, earlier = ACTS[-1].notebook, ACTS[-2].notebook
    first, second, *_ = demos_in(act)
    page = new_page(f"{voila.url(act)}?present#{second}")
    DemoOnPage(page, second).ready()
    page.keyboard.press("PageUp")
    DemoOnPage(page, first).ready()
    page.keyboard.press("PageUp")
    DemoOnPage(page, demos_in(earlier)[-1]).ready()
    page.keyboard.press("Escape")
    expect(page.locator("h1")).to_be_visible()


@pytest.mark.parametrize("act", ACTS, ids=lambda act: act.folder)
def test_reading_on_a_phone_in_the_dark(new_page, voila, act):
    page = new_page(
        voila.url(act.notebook), viewport={"width": 390, "height": 844}, color_scheme="dark"
    )
    faults = {
        name: DemoOnPage(page, name).ready().root.evaluate(FAULTS, 13)
        for name in demos_in(act.notebook)
    }
    assert not {name: found for name, found in faults.items() if found}
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 17, 17)")
    expect(page.locator("mjx-container").first).to_be_visible()
    page.wait_for_function(
        "[...document.fonts].some(f => f.family.includes('MJX') && f.status == 'loaded')"
    )
    prose = page.locator("#rendered_cells").inner_text()
    assert "$" not in prose
    assert page.locator("mjx-merror").count() == 0
    assert "The same in NumPy" not in prose, "study cells must be dropped"
