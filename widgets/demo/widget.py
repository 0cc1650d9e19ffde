"""A demo on the page: a player, joined to the painter, the controls and the kernel's event loop."""

import asyncio
import os
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any

import ipywidgets as ipw
import scipy.optimize  # noqa: F401  (core imports it late, which would stall the first fit)

from widgets.demo.controls import Controls
from widgets.demo.player import Player
from widgets.demo.spec import Demo, Gesture, State
from widgets.errors import describe
from widgets.plot import Scene, wire
from widgets.plot.download import send_file
from widgets.plot.painter import Painter

if TYPE_CHECKING:
    from widgets.plot.export import Picture

# Input waits behind a running callback, so long work pauses this often, and for this long.
SLICE_SECONDS = 0.025
PAUSE_SECONDS = 0.004
# Set while notebooks are regenerated, when a demo leaves a picture in place of a widget.
SAVING = "BO_LECTURE_SAVING"


class DemoWidget(ipw.VBox):
    """Calls from Python finish any long work and raise their errors. Input from the page does
    its long work in slices, and its errors show inside the demo."""

    def __init__(self, demo: Demo, opening: State) -> None:
        self._player = Player(demo, opening)
        self._controls: Controls | None = None
        self._extras: list[Any] = []
        self._timer: asyncio.TimerHandle | None = None
        self._held: Scene | None = None  # the scene whose axes a drag keeps
        self._error = ""
        layout = ipw.Layout()
        self._painter = Painter(layout=layout)
        self._painter.on_msg(lambda _, message, buffers: self._receive(message))
        super().__init__([self._painter], layout=layout, _dom_classes=["demo", f"demo-{demo.name}"])

    def set(self, **changes: Any) -> None:
        """Change settings: any field of `state`."""
        player = self._player
        self._call(lambda: player.go(player.demo.changed(player.state, changes)))

    def step(self, by: int = 1) -> None:
        """Go forwards, or backwards with `by=-1`. Past either end, the step stays as it is."""
        self._call(lambda: self._player.step(by))

    def reset(self) -> None:
        """Return to the opening state."""
        self._call(lambda: self._player.go(self._player.opening))

    def undo(self) -> None:
        self._call(self._player.undo)

    @property
    def state(self) -> State:
        return self._player.state

    @property
    def readouts(self) -> dict[str, float | None]:
        """The numbers shown, unrounded. None stands for a dash."""
        self._first_use()
        return {name: readout.value for name, readout in self._player.view.readouts.items()}

    @property
    def caption(self) -> str:
        self._first_use()
        return self._player.view.caption

    def figure(self, captioned: bool = False) -> "Picture":
        """The present picture in matplotlib; `captioned` adds the title, readouts and caption."""
        from widgets.plot.export import to_figure  # slow to import, and no dashboard needs it

        self._first_use()
        demo, view = self._player.demo, self._player.view
        if not captioned:
            return to_figure(view.scene)
        unbroken = (f"{n} {v}".replace(" ", "\N{NO-BREAK SPACE}") for n, v in view.readouts.items())
        readouts = "  ·  ".join(unbroken)
        return to_figure(
            view.scene, f"{demo.title} ({demo.citation})", f"{readouts}\n{view.caption}"
        )

    def __repr__(self) -> str:
        try:
            lines = [f"  {name}: {value}" for name, value in self._player.view.readouts.items()]
        except Exception as error:  # raising here would keep the demo off the page
            lines = [f"  {describe(error)}"]
        return "\n".join([self._player.demo.title, *lines])

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        if SAVING in os.environ:
            # The text comes first: a live run shows it before any long work, and nbval compares it.
            return {"text/plain": repr(self), "image/png": self.figure(captioned=True)._repr_png_()}
        # Nobody reads a dashboard's text, and computing it would hold the page up.
        text = self._player.demo.title if "VOILA_KERNEL_ID" in os.environ else repr(self)
        return {
            "text/plain": text,
            "application/vnd.jupyter.widget-view+json": self.get_view_spec(),
        }

    def _download(self, suffix: str) -> None:
        name = f"{self._player.demo.name}.{suffix}"
        send_file(self._painter, name, self.figure().to_bytes(suffix))

    def _first_use(self) -> None:
        if self._controls is None:
            self._call(lambda: None)

    def _call(self, action: Callable[[], object]) -> None:
        action()
        self._player.advance()
        self._error, self._held = "", None
        self._paint()

    def _receive(self, message: dict[str, Any]) -> None:
        reply = {"answers": message.get("sender"), "leave": 0}
        player = self._player

        def handle() -> None:
            dragging = message.get("kind") == "drag" and not message.get("done")
            self._held = (self._held or player.view.scene) if dragging else None
            if message["type"] == "step" and not player.step(message["by"]):
                reply["leave"] = message["by"]
            elif message["type"] == "gesture":
                at = Gesture(message["kind"], message["x"], message["y"], message["index"])
                moved = player.demo.gestures[message["target"]](player.state, at)
                player.go(moved, message.get("id"))

        self._act(handle, reply)

    def _change(self, to_next: Callable[[Any], State], source: Hashable = None) -> str:
        self._act(lambda: self._player.go(to_next(self._player.state), source))
        return self._error

    def _act(
        self,
        action: Callable[[], object],
        reply: dict[str, Any] | None = None,
        keep_error: bool = False,
    ) -> None:
        if not keep_error:
            self._error = ""
        try:
            action()
            self._continue_work()
        except Exception as error:  # Voilà would swallow it without a trace
            self._error = describe(error)
        self._paint(reply)

    def _continue_work(self) -> None:
        if self._timer:
            self._timer.cancel()
        # The first piece is done at once: most states have none, and so need no timer.
        self._player.advance(0)
        if self._player.work is None:
            return
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:  # no kernel, so nobody is waiting
            self._player.advance()
        else:
            self._timer = loop.call_later(PAUSE_SECONDS, self._work_a_slice)

    def _work_a_slice(self) -> None:
        self._act(lambda: self._player.advance(SLICE_SECONDS), keep_error=True)

    def _paint(self, reply: dict[str, Any] | None = None) -> None:
        """Send the frame, as one message, and then bring the controls into line."""
        player, demo = self._player, self._player.demo
        step, count = player.state.step, len(demo.steps)
        flags = {"first": step == 0, "last": step == count - 1, "undo": bool(player.history)}
        # A flag, since an anywidget ignores changes to its classes once it is on the page.
        flags["covered"] = any(each.covers and each.covers(player.state) for each in demo.extras)
        frame = {
            "title": demo.title,
            "subtitle": f"{demo.citation} · step {step + 1} of {count}",
            "hint": demo.steps[step].hint,
            "flags": [name for name, raised in flags.items() if raised],
            "error": self._error,
            **(reply or {}),
        }
        try:
            view = player.view
            scene, arrays = wire.encode(
                view.scene.on_axes_of(self._held) if self._held else view.scene
            )
        except Exception as error:
            failure = {"error": describe(error), "caption": "", "readouts": []}
            self._painter.send(frame | failure)
            return
        readouts = [(name, str(each), each.color) for name, each in view.readouts.items()]
        shown = {"caption": view.caption, "readouts": readouts, "progress": view.progress}
        self._painter.send(frame | shown | {"scene": scene}, [arrays])
        if self._controls is None:
            self._controls = Controls(player, self._act, self._download)
            self._extras = [
                each.build(self._change).add_class("demo-extra") for each in demo.extras
            ]
            for each, widget in zip(demo.extras, self._extras, strict=True):
                if each.covers:
                    widget.add_class("demo-cover")
            self.children = [self._painter, self._controls.bar, self._controls.tools, *self._extras]
        self._controls.show()
        for widget in self._extras:
            widget.show(player.state, view)
