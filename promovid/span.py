"""A stretch of a source's time."""

Span = tuple[float, float]
"""Its start and end, in seconds."""
