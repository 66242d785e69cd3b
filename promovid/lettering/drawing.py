"""A measured text as pixels."""

import math
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import groupby

import cv2
import numpy as np
import uharfbuzz as hb
from PIL import Image, ImageChops

from promovid.arrays import Floats
from promovid.geometry import Box
from promovid.lettering.placing import Measure, Patch, SetGlyph, whole_pixels
from promovid.lettering.shaping import mapped
from promovid.outlines import covered
from promovid.values import to_rgb

# A stroke is measured on letters enlarged to at least this em, where pixels do not show.
STROKE_EM, MAX_STROKE_FINENESS = 400, 4
# Round letters stand a little higher than flat capitals, as a share of those.
OVERSHOOT = 0.05


def draw(measure: Measure, zoom: float, part: int | None) -> Image.Image:
    text, size = measure.fit.column.text, measure.zoomed_size(zoom)
    glyphs = [placed for placed in measure.glyphs if part in (None, placed.part)]
    strikes, plates = (
        [patch for patch in patches if part in (None, patch.part)]
        for patches in (measure.strikes, measure.plates)
    )
    if text.leading is None:  # there is room to set the baseline on a pixel, which is sharper
        glyphs = [placed._replace(y=round(placed.y * zoom) / zoom) for placed in glyphs]
    layers = _letters(measure, glyphs, zoom)
    if strikes:
        layers.append(tinted(text.colour, _patched(strikes, size, zoom)))
    ink = reduce(Image.alpha_composite, layers or [Image.new("RGBA", size)])
    under = [tinted(text.plate, _patched(plates, size, zoom))] if text.plate and plates else []
    if text.stroke:
        stroke = _stroked(ink.getchannel("A"), text.stroke.width, measure.em * zoom)
        under.append(tinted(text.stroke.colour, stroke))
    return reduce(Image.alpha_composite, [*under, ink])


def _letters(measure: Measure, glyphs: list[SetGlyph], zoom: float) -> list[Image.Image]:
    """A layer for each colour. Glyphs that overlap, as Arabic's do, are inked as one shape."""
    text, size = measure.fit.column.text, measure.zoomed_size(zoom)
    stress = (text.emphasis and text.emphasis.colour) or text.colour
    first, last = (text.emphasis and text.emphasis.letters) or (measure.fit.emphasis_from, math.inf)

    def paint_of(placed: SetGlyph) -> tuple[bool, str]:
        face = placed.glyph.font.face
        is_stressed = first <= placed.glyph.character < last
        return face.has_color_paint or face.has_color_layers, stress if is_stressed else text.colour

    def inked(colour: str, alpha: Image.Image) -> Image.Image:
        if text.sheen and colour == text.colour:
            return _shaded(colour, text.sheen, _depths(measure, zoom), alpha)
        return tinted(colour, alpha)

    return [
        _painted(alike, size, zoom, colour)
        if is_coloured
        else inked(colour, _inked(alike, size, zoom))
        for (is_coloured, colour), alike in groupby(sorted(glyphs, key=paint_of), paint_of)
    ]


def _depths(measure: Measure, zoom: float) -> Floats:
    """For each row of pixels, how far it lies from the top of its line's capitals to their foot."""
    cap = measure.fit.column.shaper.cap_height
    rows = (np.arange(measure.zoomed_size(zoom)[1]) + 0.5) / zoom
    depths = np.zeros(len(rows))
    for y, em in sorted({(placed.y, placed.em) for placed in measure.glyphs}):
        own = 1 + (rows - y) / (cap * em)
        depths = np.where(own > -OVERSHOOT, own, depths)
    return depths.clip(0, 1)


def _shaded(top: str, foot: str, depths: Floats, alpha: Image.Image) -> Image.Image:
    """The upper part of each letter keeps its colour, as metal does under a light."""
    shares = depths[:, None, None] ** 2
    column = np.rint((1 - shares) * to_rgb(top) + shares * to_rgb(foot)).astype(np.uint8)
    image = Image.fromarray(column).resize(alpha.size, Image.Resampling.NEAREST)
    image.putalpha(alpha)
    return image


def tinted(colour: str, alpha: Image.Image) -> Image.Image:
    image = Image.new("RGBA", alpha.size, to_rgb(colour))
    image.putalpha(alpha)
    return image


def _transform(placed: SetGlyph, zoom: float) -> tuple[float, ...]:
    """HarfBuzz keeps its rows from the bottom up, so a glyph drawn upside down comes out right."""
    glyph, x, y, em, _ = placed
    scale = em * zoom / glyph.font.face.upem
    return scale, 0, 0, -scale, (x + glyph.x * em) * zoom, (y + glyph.y * em) * zoom


def _inked(glyphs: Iterable[SetGlyph], size: tuple[int, int], zoom: float) -> Image.Image:
    raster = hb.RasterDraw()
    raster.extents = hb.RasterExtents(0, 0, *size, 0)
    for placed in glyphs:
        raster.transform = _transform(placed, zoom)
        raster.draw_glyph(placed.glyph.font, placed.glyph.number)
    image = raster.render()
    return Image.frombytes("L", size, image.buffer, "raw", "L", image.extents.stride)


def _painted(
    glyphs: Iterable[SetGlyph], size: tuple[int, int], zoom: float, colour: str
) -> Image.Image:
    """Glyphs that have colours of their own."""
    image = Image.new("RGBA", size)
    for placed in glyphs:
        left, top, right, bottom = whole_pixels(mapped(placed.ink, 0, 0, zoom))
        raster, own_size = hb.RasterPaint(), (right - left, bottom - top)
        raster.foreground = hb.Color(*to_rgb(colour), 255)
        raster.transform = _transform(placed, zoom)
        raster.extents = hb.RasterExtents(left, top, *own_size, 0)
        raster.paint_glyph(placed.glyph.font, placed.glyph.number)
        painted = Image.frombytes("RGBA", own_size, raster.render().buffer, "raw", "BGRa")
        image.alpha_composite(painted, (left, top))
    return image


def _patched(patches: Sequence[Patch], size: tuple[int, int], zoom: float) -> Image.Image:
    """Added up, so that two plates leave no seam where they share a pixel."""
    covers = (Image.fromarray(covered(np.array(patch.points) * zoom, size)) for patch in patches)
    return reduce(ImageChops.add, covers)


def _stroked(alpha: Image.Image, width: float, em: float) -> Image.Image:
    """All that lies within `width` ems of the ink."""
    stroke, reach = Image.new("L", alpha.size), width * em
    if not (inked := alpha.getbbox()):
        return stroke
    around = whole_pixels(Box(*inked).grown(reach))
    part, fineness = alpha.crop(around), min(math.ceil(STROKE_EM / em), MAX_STROKE_FINENESS)
    fine = part.resize((part.width * fineness, part.height * fineness), Image.Resampling.BICUBIC)
    outside = (np.asarray(fine) < 128).astype(np.uint8)
    distance = cv2.distanceTransform(outside, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    cover = np.clip(reach * fineness + 1 - distance, 0, 1) * 255
    stroke.paste(Image.fromarray(cover.astype(np.uint8)).reduce(fineness), around[:2])
    return stroke
