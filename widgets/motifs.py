"""What many demos draw, or offer, in the same way."""

from typing import Any

from numpy.typing import ArrayLike

import core
from core.checks import Array
from widgets.plot import Marks, band, line

KERNELS: dict[str, type[core.Radial]] = {
    "squared exponential": core.SquaredExponential,
    "Matérn 5/2": core.Matern52,
    "Matérn 3/2": core.Matern32,
    "Matérn 1/2": core.Matern12,
}


def xy(pairs: Array) -> tuple[Array, Array]:
    """The two coordinates of one point, or of each row, as a mark takes them."""
    return pairs[..., 0], pairs[..., 1]


def indexed(symbol: str, index: int) -> str:
    """`indexed("f", 12)` is "f₁₂"."""
    return symbol + str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def belief(
    x: ArrayLike, prediction: core.Prediction, *, of: str = "f", labelled: bool = True
) -> Marks:
    """A posterior's mean, inside two sds of the latent function."""
    mean, sd = prediction
    band_name, mean_name = f"μ ± 2σ of {of}", "mean μ"
    band_label, mean_label = (band_name, mean_name) if labelled else ("", "")
    return [
        band(x, mean - 2 * sd, mean + 2 * sd, "belief", name=band_name, label=band_label),
        line(x, mean, "belief", name=mean_name, label=mean_label),
    ]


def truth(x: ArrayLike, y: ArrayLike, **style: Any) -> Marks:
    """The hidden function, which the reader sees and the algorithm does not."""
    return line(x, y, "truth", **{"dash": "dashed", "width": 1.7, "name": "truth", **style})
