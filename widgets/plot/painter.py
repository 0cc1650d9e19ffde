"""The widget that paints frames in the browser and reports gestures. See `browser/painter.js`."""

import re
from collections.abc import Iterable
from pathlib import Path

import anywidget

from widgets.plot import theme

BROWSER = Path(__file__).with_name("browser")


def _joined(files: Iterable[Path]) -> str:
    return "".join(file.read_text(encoding="utf-8") for file in files)


def one_module(*files: Path) -> str:
    """anywidget loads one module, from a blob, where relative imports cannot resolve. So the files
    are joined, and their top-level names must differ."""
    return re.sub(r"^import .*\n|^export (?!default)", "", _joined(files), flags=re.MULTILINE)


class Painter(anywidget.AnyWidget):
    _esm = one_module(*sorted(BROWSER.glob("*.js")))
    _css = theme.css_variables() + _joined(sorted(BROWSER.glob("*.css")))
