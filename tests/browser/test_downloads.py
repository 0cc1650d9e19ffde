from io import BytesIO
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.harness import DemoOnPage, Server, run_all_cells, write_notebook


def download(demo, suffix):
    with demo.page.expect_download() as started:
        demo.root.get_by_role("combobox", name="Download").select_option(suffix.upper())
    assert started.value.suggested_filename == f"length_scale_dial.{suffix}"
    expect(demo.root.locator(".demo-download select")).to_have_value("Download")
    return started.value.path().read_bytes()


@pytest.mark.parametrize("command", ["present", "lab"])
def test_the_present_picture_downloads_in_three_formats(new_page, tmp_path, command):
    write_notebook(tmp_path / "probe.ipynb", "import widgets; widgets.length_scale_dial()")
    with Server(command, tmp_path, preheat_kernel=False) as server:
        page = new_page(server.url("probe"))
        if command == "lab":
            run_all_cells(page)
        dial = DemoOnPage(page, "length_scale_dial").ready()
        opening = download(dial, "png")
        assert Image.open(BytesIO(opening)).width >= 1920
        assert download(dial, "png") == opening
        with dial.repainting():
            dial.root.get_by_role("combobox", name="Presets").select_option("Long: ℓ = 10")
        readouts = dial.readouts()
        assert download(dial, "png") != opening
        assert ElementTree.fromstring(download(dial, "svg")).tag.endswith("svg")
        pdf = download(dial, "pdf")
        assert pdf.startswith(b"%PDF") and pdf.rstrip().endswith(b"%%EOF")
        assert dial.readouts() == readouts
        # A screen reader gets the slider's name and value, not its index.
        expect(dial.root.get_by_role("slider", name="ℓ")).to_have_attribute("aria-valuetext", "10")
        page.goto("about:blank")
