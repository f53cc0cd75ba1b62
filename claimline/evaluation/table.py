from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    """For the terminal and the report alike."""

    title: str
    header: list[str]
    rows: list[list[str]]
