"""Comparing the names of files."""

import unicodedata


def folded(name: str) -> str:
    """Names that some file systems take for one are one here."""
    return unicodedata.normalize("NFC", name).casefold()
