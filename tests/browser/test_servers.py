"""That the shared settings take effect, in both real servers and as Binder serves them."""

import nbformat
import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.harness import TOKEN, DemoOnPage, Server, run_all_cells, write_notebook

# Runs inside the server, and reports the option on each socket that carries a kernel's messages.
REPORT_NODELAY = """
import socket
from jupyter_server.services.kernels.websocket import KernelWebsocketHandler as Handler
receive = Handler.on_message
def on_message(self, message):
    option = self.ws_connection.stream.socket.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
    print("nodelay", bool(option), flush=True)
    return receive(self, message)
Handler.on_message = on_message
"""
# Holds the page up just as a widget's code starts to load.
STALL = """{
  const create = URL.createObjectURL;
  URL.createObjectURL = (blob) => {
    if (blob.type === "text/javascript") {
      for (const end = performance.now() + 2500; performance.now() < end; );
      window.stalled = true;
    }
    return create(blob);
  };
}"""
WATCH_FOR_BUSY = """(bar) =>
  new MutationObserver(() => (window.wasBusy ||= bar.textContent.includes("Busy")))
    .observe(bar, { subtree: true, childList: true, characterData: true })"""


@pytest.mark.parametrize("command", ["present", "lab"])
def test_nagles_algorithm_is_off(new_page, tmp_path, command):
    write_notebook(
        tmp_path / "probe.ipynb", "import ipywidgets; ipywidgets.Button(description='here')"
    )
    with Server(command, tmp_path, prelude=REPORT_NODELAY) as server:
        page = new_page(server.url("probe"))
        if command == "lab":
            run_all_cells(page)
        page.get_by_role("button", name="here").wait_for()
        page.goto("about:blank")
        assert "nodelay True" in server.output()
        assert "nodelay False" not in server.output()


def test_jupyterlab_looks_busy_for_a_cell_but_not_for_a_demo(new_page, tmp_path):
    write_notebook(tmp_path / "probe.ipynb", "import widgets; widgets.length_scale_dial()")
    with Server("lab", tmp_path) as server:
        page = new_page(server.url("probe"))
        page.locator("#jp-main-statusbar").get_by_text("| Idle").wait_for()
        page.locator("#jp-main-statusbar").evaluate(WATCH_FOR_BUSY)
        run_all_cells(page)
        dial = DemoOnPage(page, "length_scale_dial").ready()
        assert page.evaluate("window.wasBusy")
        page.evaluate("window.wasBusy = false")
        dial.root.focus()
        for _ in range(3):
            dial.press("PageDown")
        assert not page.evaluate("window.wasBusy")
        page.goto("about:blank")


@pytest.mark.parametrize("command", ["present", "lab"])
def test_a_demo_that_is_slow_to_load_still_paints(new_page, tmp_path, command):
    write_notebook(tmp_path / "probe.ipynb", "import widgets; widgets.length_scale_dial()")
    with Server(command, tmp_path, preheat_kernel=False) as server:
        page = new_page(server.url("probe"), script=STALL)
        if command == "lab":
            run_all_cells(page)
        expect(page.locator(".demo-head")).to_contain_text("step 1 of", timeout=60_000)
        assert page.evaluate("window.stalled")
        page.goto("about:blank")


def test_leaving_a_page_ends_its_kernel(new_page, tmp_path):
    write_notebook(tmp_path / "probe.ipynb", "import widgets; widgets.length_scale_dial()")
    with Server("present", tmp_path, preheat_kernel=False) as server:
        page = new_page(server.url("probe"))
        DemoOnPage(page, "length_scale_dial").ready()
        (kernel,) = server.kernels()
        page.goto("about:blank")
        assert psutil.wait_procs([kernel], timeout=20)[1] == []


def test_a_study_cell_is_not_run_and_a_failing_cell_shows_while_presenting(new_page, tmp_path):
    study = nbformat.v4.new_code_cell("open('ran', 'w')", metadata={"tags": ["study"]})
    write_notebook(tmp_path / "probe.ipynb", study, "1 / 0")
    with Server("present", tmp_path, preheat_kernel=False) as server:
        page = new_page(server.url("probe") + "?present")
        expect(page.get_by_text("division by zero")).to_be_visible(timeout=30_000)
        page.goto("about:blank")
    assert not (tmp_path / "ran").exists()


def test_a_dashboard_works_as_binder_serves_it(new_page, tmp_path):
    formula = nbformat.v4.new_markdown_cell(r"$\ell^2$")
    study = nbformat.v4.new_code_cell("open('ran', 'w')", metadata={"tags": ["study"]})
    demo = "import widgets; widgets.length_scale_dial()"
    write_notebook(tmp_path / "probe.ipynb", formula, study, demo)
    with Server("present", tmp_path, binder=True) as server:
        page = new_page(f"{server.url('probe')}?token={TOKEN}")
        dial = DemoOnPage(page, "length_scale_dial").ready()
        with dial.repainting():
            dial.root.locator(".demo-next").click()
        assert "step 2 of" in dial.text("head")
        expect(page.locator("mjx-container").first).to_be_visible()
        link = page.locator("a[href*='act1_belief']").first.evaluate("link => link.href")
        assert link.startswith(server.url("act1_belief"))
        (kernel,) = server.kernels()
        page.goto("about:blank")
        assert psutil.wait_procs([kernel], timeout=20)[1] == []
    assert not (tmp_path / "ran").exists()
