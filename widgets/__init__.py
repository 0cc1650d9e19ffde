"""The lecture's demos. `widgets.<name>()` makes one, and `widgets.DEMOS` maps every name to it.

Demos are imported on first use, so that a notebook pays only for its own.
"""

from importlib import import_module
from typing import Any

from widgets.course import demo_modules


def __getattr__(name: str) -> Any:
    modules = demo_modules()
    if name == "DEMOS":
        demos = sorted(map(__getattr__, modules), key=lambda demo: demo.first_slide)
        return globals().setdefault(name, {demo.name: demo for demo in demos})
    if name not in modules:
        raise AttributeError(f"widgets has no demo {name!r}; the demos are {', '.join(modules)}")
    return getattr(import_module(modules[name]), name)


def __dir__() -> list[str]:
    return ["DEMOS", *demo_modules()]
