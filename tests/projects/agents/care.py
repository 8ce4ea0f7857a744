import enum
from typing import Annotated, Literal

from pydantic import BaseModel, Field


class Size(enum.StrEnum):
    SMALL = "small"
    LARGE = "large"


class Crate(BaseModel):
    """A crate of fruit."""

    weight: int = Field(description="In kilograms.")
    size: Size


def prune_tree(tree: str, day: str = "today", workers: int | None = None) -> str:
    """Books the pruning of one tree.

    It needs a dry day.

    Args:
        tree: The tree's tag.
        day: The day of the work,
            as a date.
        workers (int): How many people.

    Returns:
        The booking's code.
    """
    return f"{tree} {day} {workers}"


def pick_fruit(rows: list[str], kind: Literal["apple", "pear"], note: Annotated[str, "A note."] = "") -> str:
    """Books a harvest.

    Args:
        rows: The rows to pick.
        kind: Which fruit.
        note: For the pickers.
    """
    return f"{rows} {kind} {note}"


def ship_crate(crate: Crate, urgent: bool = False) -> str:
    """Ships one crate."""
    return f"{crate} {urgent}"
