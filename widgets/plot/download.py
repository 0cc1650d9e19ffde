"""Sends a file to the browser over a widget's own connection, so that no server has to hold it."""

from mimetypes import guess_type

from ipywidgets import Widget


def send_file(widget: Widget, name: str, content: bytes) -> None:
    """`widget` is a painter, or any other whose script uses `browser/download.js`."""
    mime = guess_type(name)[0] or "application/octet-stream"
    widget.send({"type": "file", "name": name, "mime": mime}, [content])
