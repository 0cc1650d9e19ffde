"""The widget that paints frames in the browser and reports gestures. See `browser/painter.js`."""

import re
from pathlib import Path

import anywidget

from widgets.plot import theme

BROWSER = Path(__file__).with_name("browser")


def _joined(pattern: str) -> str:
    return "".join(file.read_text(encoding="utf-8") for file in sorted(BROWSER.glob(pattern)))


class Painter(anywidget.AnyWidget):
    # anywidget loads one module, from a blob, where relative imports cannot resolve. So the files
    # are joined, and their top-level names must differ.
    _esm = re.sub(r"^import .*\n|^export (?!default)", "", _joined("*.js"), flags=re.MULTILINE)
    _css = theme.css_variables() + _joined("*.css")
