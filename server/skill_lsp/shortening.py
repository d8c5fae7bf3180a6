"""Cuts text that is too long to show."""

from collections.abc import Sequence


def cut(text: str, length: int) -> str:
    """At most `length` characters, of which the last is an ellipsis if any were dropped."""
    return text if len(text) <= length else text[: length - 1] + "…"


def first_of(names: Sequence[str]) -> str:
    """As in "sample-1.in and 2 more"."""
    return f"{names[0]} and {len(names) - 1} more" if names[1:] else names[0]
