"""The `bo-lecture` command. Servers are imported late, so that `--help` answers at once."""

import argparse
import errno
import os
import socket
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from widgets.course import NOTEBOOKS

LOOPBACK = "127.0.0.1"
DEFAULT_PORTS = {"present": 8866, "lab": 8888}


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    if not NOTEBOOKS.is_dir():
        sys.exit(f"No notebooks in {NOTEBOOKS}. Install from a clone, with `pip install -e .`")
    if options.command == "refresh":
        from widgets.serve.refresh import refresh

        refresh(options.notebooks or sorted(NOTEBOOKS.glob("*.ipynb")))
        return
    port = _choose_port(options.port, DEFAULT_PORTS[options.command])
    try:
        import_module(f"widgets.serve.{options.command}").serve(
            NOTEBOOKS, LOOPBACK, port, open_browser=not options.no_browser
        )
    except KeyboardInterrupt:  # during start-up, before the server takes the signal over
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bo-lecture",
        description="An interactive companion to a Bayesian optimisation lecture.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    purposes = {
        "present": "serve the dashboards with Voilà",
        "lab": "open the notebooks in JupyterLab",
    }
    for name, purpose in purposes.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.add_argument(
            "--port", type=_port, metavar="N", help=f"default: {DEFAULT_PORTS[name]}"
        )
        command.add_argument("--no-browser", action="store_true", help="only print the address")
    refresh = commands.add_parser("refresh", help="run notebooks and save their outputs")
    refresh.add_argument("notebooks", nargs="*", type=Path, help="default: all of them")
    return parser


def _port(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 2**16):
        raise argparse.ArgumentTypeError(f"a port is a number from 1 to 65535, not {text!r}")
    return int(text)


def _choose_port(wanted: int | None, default: int) -> int:
    """A port that was asked for must be free. A busy default gives way to any free one."""
    port = wanted or default
    try:
        return _try_port(port)
    except OSError as error:
        busy = error.errno == errno.EADDRINUSE
        reason = "another program is using it" if busy else os.strerror(error.errno or 0)
    if wanted:
        sys.exit(f"Cannot listen on port {port}: {reason}. Choose another with --port, or omit it.")
    free = _try_port(0)
    print(f"Cannot listen on port {port}: {reason}. Using port {free}.", flush=True)
    return free


def _try_port(port: int) -> int:
    with socket.create_server((LOOPBACK, port)) as probe:
        return probe.getsockname()[1]
