"""One spelling for a name that systems write differently."""

import unicodedata


def composed(name: str) -> str:
    """macOS writes an accent apart from its letter."""
    return unicodedata.normalize("NFC", name)


def folded(name: str) -> str:
    return composed(name).casefold()
