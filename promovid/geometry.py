"""Rectangles, as fractions of a picture or of the frame, and sizes in pixels."""

from typing import NamedTuple


class Box(NamedTuple):
    """A rectangle in which (0, 0) is the top left of the whole and (1, 1) its bottom right."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> Box:
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def scaled(self, factor: float) -> Box:
        return Box.around(*self.centre, self.width * factor, self.height * factor)

    def moved(self, x: float, y: float) -> Box:
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def grown(self, margin: float) -> Box:
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def widened(self, shape: float) -> Box:
        """The smallest box round this one whose width is `shape` times its height."""
        width = max(self.width, self.height * shape)
        return Box.around(*self.centre, width, width / shape)

    def narrowed(self, shape: float) -> Box:
        """The largest box in this one whose width is `shape` times its height."""
        width = min(self.width, self.height * shape)
        return Box.around(*self.centre, width, width / shape)

    def moved_into(self, outer: Box) -> Box:
        """Shifted as little as it takes to lie inside `outer` or, if larger, to cover it."""
        x = sorted((self.left, outer.left, outer.right - self.width))[1]
        y = sorted((self.top, outer.top, outer.bottom - self.height))[1]
        return Box(x, y, x + self.width, y + self.height)

    def intersection(self, other: Box) -> Box:
        """The common part; its area is zero where there is none."""
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def union(self, other: Box) -> Box:
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def contains(self, other: Box, slack: float = 1e-4) -> bool:
        return all(abs(a - b) <= slack for a, b in zip(self.union(other), self, strict=True))

    def within(self, outer: Box) -> Box:
        """Take this box as fractions of `outer`, and give it in the units of `outer`."""
        x, y, width, height = outer.left, outer.top, outer.width, outer.height
        left, top, right, bottom = self
        return Box(x + left * width, y + top * height, x + right * width, y + bottom * height)

    def relative_to(self, outer: Box) -> Box:
        """This box as fractions of `outer`: the inverse of `within`."""
        x, y, width, height = outer.left, outer.top, outer.width, outer.height
        left, top, right, bottom = self
        return Box(
            (left - x) / width, (top - y) / height, (right - x) / width, (bottom - y) / height
        )

    def toward(self, other: Box, progress: float) -> Box:
        return Box(*(a + (b - a) * progress for a, b in zip(self, other, strict=True)))

    def pixels(self, width: int, height: int) -> tuple[int, int, int, int]:
        left, top, right, bottom = self
        return (
            round(left * width),
            round(top * height),
            round(right * width),
            round(bottom * height),
        )


WHOLE = Box(0.0, 0.0, 1.0, 1.0)


def size_within(size: tuple[int, int], longest_side: int) -> tuple[int, int]:
    """A size in pixels, scaled down until it fits, and never to nothing."""
    scale = min(longest_side / max(size), 1)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)
