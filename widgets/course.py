"""The parts of the course, in the lecture's order."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

PACKAGE = Path(__file__).parent
# A wheel carries the notebooks inside the package. In a clone they are beside it.
IN_CLONE = not (PACKAGE / "notebooks").is_dir()
NOTEBOOKS = (PACKAGE.parent if IN_CLONE else PACKAGE) / "notebooks"


class Act(NamedTuple):
    """A notebook. The front page shows its `subject` under a picture of its `cover` demo."""

    folder: str
    notebook: str
    title: str
    subject: str
    cover: str = ""
    cover_step: int = 0


ACTS = (
    Act(
        "act1", "act1_belief", "Act 1", "A belief in place of one curve", "weights_to_functions", 2
    ),
    Act(
        "act2", "act2_gaussian_process", "Act 2", "The Gaussian process", "posterior_playground", 3
    ),
    Act("act3", "act3_where_next", "Act 3", "Where to measure next", "quartic_run", 4),
    Act("act4", "act4_beyond", "Act 4", "Bandits, limits and trade-offs", "ehvi_sampler", 4),
    Act("frontier", "frontier", "Frontier", "Three walls, and ways over them", "kernel_wall", 2),
    Act("extensions", "extensions", "Extensions", "Further than the lecture", "shared_outputs", 4),
    Act("lab", "lab", "Lab", "Put the optimiser to work", "airline", 2),
)


@cache
def demo_modules() -> dict[str, str]:
    """Each demo's name and module: every file in an act's folder, unless its name starts with _."""
    return {
        file.stem: f"widgets.{act.folder}.{file.stem}"
        for act in ACTS
        for file in sorted((PACKAGE / act.folder).glob("[!_]*.py"))
    }
