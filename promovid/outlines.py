"""Rounded rectangles, ellipses and arches, as grey pictures that are white inside."""

from PIL import Image, ImageChops, ImageDraw

# Drawn this much larger and then reduced, since Pillow does not smooth an edge.
FINENESS = 4


def outline(
    size: tuple[int, int], form: str, radius: float, stroke: float | None = None
) -> Image.Image:
    """The form that fills `size`, or a line along its inside. Lengths are pixels."""
    whole = filled(size, form, radius, 0)
    return ImageChops.subtract(whole, filled(size, form, radius, stroke)) if stroke else whole


def filled(size: tuple[int, int], form: str, radius: float, inset: float) -> Image.Image:
    """The form that fills `size`, less `inset` pixels all round."""
    image = Image.new("L", (size[0] * FINENESS, size[1] * FINENESS))
    draw, edge = ImageDraw.Draw(image), round(inset * FINENESS)
    right, bottom = image.width - 1 - edge, image.height - 1 - edge
    if min(right, bottom) > edge:
        if form == "ellipse":
            draw.ellipse((edge, edge, right, bottom), 255)
        else:
            corner = min(max(radius - inset, 0) * FINENESS, (min(right, bottom) - edge) // 2 - 1)
            draw.rounded_rectangle((edge, edge, right, bottom), max(corner, 0), 255)
        if form == "arch":
            spring = min(image.width // 2, bottom)
            draw.rectangle((0, 0, image.width, spring), 0)
            draw.pieslice((edge, edge, right, 2 * spring - edge), 180, 360, 255)
    return image.reduce(FINENESS)
