"""A stretch of a source's time."""

Span = tuple[float, float]
"""Its start and end, in seconds."""
OVERLAP_SLACK = 0.002


def overlaps(one: Span, other: Span) -> bool:
    return min(one[1], other[1]) - max(one[0], other[0]) > OVERLAP_SLACK
