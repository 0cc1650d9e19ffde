"""The widget that paints frames in the browser and reports gestures. See `browser/painter.js`."""

import re
from base64 import b64encode
from pathlib import Path

import anywidget

from widgets.plot import theme

BROWSER = Path(__file__).with_name("browser")


def _module(name: str) -> str:
    """A module's source with its imports as data URLs: anywidget serves one file, from a blob."""

    def inline(match: re.Match[str]) -> str:
        source = b64encode(_module(match[1]).encode()).decode()
        return f'from "data:text/javascript;base64,{source}"'

    return re.sub(r'from "\./(\w+\.js)"', inline, (BROWSER / name).read_text(encoding="utf-8"))


class Painter(anywidget.AnyWidget):
    _esm = _module("painter.js")
    _css = theme.css_variables() + "".join(
        sheet.read_text(encoding="utf-8") for sheet in sorted(BROWSER.glob("*.css"))
    )
