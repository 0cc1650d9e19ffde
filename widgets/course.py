"""The parts of the course, in the lecture's order."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

PACKAGE = Path(__file__).parent
NOTEBOOKS = PACKAGE.parent / "notebooks"


class Act(NamedTuple):
    folder: str
    notebook: str
    title: str


ACTS = (
    Act("act1", "act1_belief", "Act 1"),
    Act("act2", "act2_gaussian_process", "Act 2"),
    Act("act3", "act3_where_next", "Act 3"),
    Act("act4", "act4_beyond", "Act 4"),
    Act("extensions", "extensions", "Extensions"),
)


@cache
def demo_modules() -> dict[str, str]:
    """Each demo's name and module: every file in an act's folder, unless its name starts with _."""
    return {
        file.stem: f"widgets.{act.folder}.{file.stem}"
        for act in ACTS
        for file in sorted((PACKAGE / act.folder).glob("[!_]*.py"))
    }
