"""Cuts text that is too long to show."""


def cut(text: str, length: int) -> str:
    """At most `length` characters, of which the last is an ellipsis if any were dropped."""
    return text if len(text) <= length else text[: length - 1] + "…"
