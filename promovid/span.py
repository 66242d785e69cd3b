"""A stretch of a source's time."""

from collections.abc import Sequence

Span = tuple[float, float]
"""Its start and end, in seconds."""
OVERLAP_SLACK = 0.002


def overlaps(one: Span, other: Span) -> bool:
    return min(one[1], other[1]) - max(one[0], other[0]) > OVERLAP_SLACK


def free_parts(span: Span, barred: Sequence[Span]) -> list[Span]:
    parts = [span]
    for first, last in barred:
        sides = ((start, min(end, first), max(start, last), end) for start, end in parts)
        parts = [part for s in sides for part in (s[:2], s[2:]) if part[1] > part[0]]
    return parts
