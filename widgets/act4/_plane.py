"""The plane of two minimised objectives that slides 65-68 share."""

import numpy as np

import core
from widgets.demo import Pair, Pairs
from widgets.plot import Axis, Marks, boxes, line, points, polygon

F1 = Axis("objective f₁ (lower is better)", 0, 10.9)
F2 = Axis("objective f₂", 0, 8.3)
FRONT = ((1.6, 5.55), (2.8, 4.2), (4.4, 2.55), (5.6, 1.95), (7.1, 0.8))
REFERENCE = (10.0, 7.8)
# A belief of width σ has the sds σ × SD_RATIOS.
SD_RATIOS = np.array([1, 0.72])
CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 72, endpoint=False))


def front_marks(front: Pairs, reference: Pair) -> Marks:
    """The dominated staircase, with its points and the reference as handles."""
    _, upper = core.improving_boxes(front, reference)
    x = np.append(upper[:, 0].repeat(2)[:-1], reference[0])
    y = np.append(upper[:, 1].repeat(2)[1:], reference[1])
    fence = [0, reference[0], reference[0]], [reference[1], reference[1], 0]
    return [
        line(*fence, "context", width=1, dash="dotted"),
        polygon(x, y, "context", fill=0.17, width=1.2),
        points(*np.reshape(front, (-1, 2)).T, name="result", drag="front", remove="front"),
        points(*reference, shape="square", label="reference r", side="left", drag="reference"),
    ]


def gain_marks(outcome: Pair, front: Pairs, reference: Pair) -> Marks:
    """The area that an outcome adds."""
    lower, upper = core.improving_boxes(front, reference)
    lower = np.maximum(lower, outcome)
    (left, bottom), (right, top) = (edge[(lower < upper).all(axis=1)].T for edge in (lower, upper))
    return boxes(left, right, bottom, top, "acquisition", fill=0.5)


def belief_marks(mean: Pair, width: float, drag: str) -> Marks:
    """Contours at one, two and three sds around a draggable mean."""
    rings = np.outer([1, 2, 3], CIRCLE) * width
    x, y = mean[0] + rings.real * SD_RATIOS[0], mean[1] + rings.imag * SD_RATIOS[1]
    return [
        polygon(x, y, "belief", fill=0.05, width=1.1, dash="dashed"),
        points(*mean, "belief", shape="diamond", size=5.5, name="mean μ", drag=drag),
    ]
