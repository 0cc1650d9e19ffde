"""A server's kernels, seen from outside as processes."""

import json
import time
from contextlib import suppress

import psutil
from playwright.sync_api import Error


def kernel_of(server, page):
    """The process behind a dashboard, whose connection file is named after its id."""
    name = json.loads(page.locator("#jupyter-config-data").text_content())["kernelId"]
    for kernel in server.kernels():
        with suppress(psutil.NoSuchProcess):
            if name in " ".join(kernel.cmdline()):
                return kernel
    raise LookupError(f"the page's kernel, {name}, is not running")


def patient_page(browser):
    """With an empty cache, and time to spare for the other pages that are loading."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(180_000)
    return page


def reload(page, moment):
    """Chromium refuses a reload that finds the page between two documents, so ask again."""

    def accepted():
        try:
            page.reload(wait_until=moment)
        except Error as error:
            if "Not attached" not in error.message:
                raise
            return False
        return True

    until(accepted)


def megabytes(processes):
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss / 1e6
    return total


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.05)
    return result


def wait_for_spares(server, count, seconds=180):
    """Until there are `count` kernels, and they and the server have stopped computing."""

    def work():
        with suppress(psutil.NoSuchProcess):
            processes = [psutil.Process(server.process.pid), *server.kernels()]
            if len(processes) == count + 1:
                return sum(sum(process.cpu_times()[:2]) for process in processes)

    def resting():
        before = work()
        time.sleep(0.1 if before is None else 0.5)
        return before is not None and (after := work()) is not None and after - before < 0.04

    until(resting, seconds)
