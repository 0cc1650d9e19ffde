"""`bo-lecture present`: standalone Voilà, with a kernel kept warm for each notebook."""

import logging
import threading
import webbrowser
from pathlib import Path
from typing import Any

from jupyter_core.utils import run_sync
from tornado.ioloop import IOLoop
from tornado.web import RedirectHandler
from traitlets.config import Config
from voila.app import Voila

from widgets.serve.settings import configure

FRONT_PAGE = "voila/render/index.ipynb"


class Dashboards(Voila):
    def init_handlers(self) -> list[Any]:
        front_page = {"url": self.base_url + FRONT_PAGE, "permanent": False}
        return [(self.base_url, RedirectHandler, front_page), *super().init_handlers()]

    def stop(self) -> None:
        # A dashboard's kernel has nothing to save, and one that is still starting would answer a
        # polite request with a traceback.
        run_sync(self.kernel_manager.shutdown_all)(now=True)
        super().stop()


def serve(notebooks: Path, host: str, port: int, open_browser: bool) -> None:
    config = configure(Config())
    config.Voila.update(
        root_dir=str(notebooks),
        ip=host,
        port=port,
        port_retries=0,
        open_browser=False,
        log_level=logging.ERROR,
        # Refuse other host names, which a foreign site could point at this machine.
        tornado_settings={"allow_remote_access": False},
    )
    config.VoilaConfiguration.preheat_kernel = True
    # Refilling the pool competes for the processor with the page that has just been opened.
    config.VoilaKernelManager.fill_delay = 3
    # A tab that closes without saying so leaves its kernel; a connected one is never culled.
    config.MappingKernelManager.update(cull_idle_timeout=600, cull_interval=60)
    logging.getLogger("tornado").setLevel(logging.ERROR)
    server = Dashboards.instance(config=config)
    server.initialize([])

    def announce() -> None:
        address = server.connection_url
        print(f"The dashboards are at {address}\nPress Ctrl-C to stop.", flush=True)
        if open_browser:  # some browsers block until they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    IOLoop.current().add_callback(announce)  # runs once the server is listening
    server.start()
