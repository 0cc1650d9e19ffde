"""The one mechanism behind every demo. `docs/adding-a-demo.md` walks through it."""

from widgets.demo.fields import (
    Choice,
    Coordinates,
    Function,
    OwnFunction,
    Pair,
    Pairs,
    Result,
    Slider,
    Toggle,
)
from widgets.demo.gestures import edit_points, set_x, set_xy, set_y
from widgets.demo.spec import (
    Button,
    Change,
    Demo,
    Extra,
    Gesture,
    Readout,
    State,
    Step,
    View,
    counted,
    number,
)
