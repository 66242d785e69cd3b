"""A measured text as pixels."""

import math
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import groupby

import cv2
import numpy as np
import uharfbuzz as hb
from PIL import Image

from promovid.geometry import Box
from promovid.lettering.placing import Measure, Patch, Placed
from promovid.outlines import covered
from promovid.values import to_rgb

# A stroke is measured on letters enlarged to at least this em, where pixels do not show.
STROKE_EM, MAX_STROKE_FINENESS = 400, 4


def draw(measure: Measure, zoom: float, part: int | None) -> Image.Image:
    text, size = measure.fit.column.text, measure.zoomed_size(zoom)
    glyphs = [placed for placed in measure.glyphs if part in (None, placed.part)]
    if text.leading is None:  # there is room to set the baseline on a pixel, which is sharper
        glyphs = [placed._replace(y=round(placed.y * zoom) / zoom) for placed in glyphs]
    strikes, plates = (
        [patch for patch in patches if part in (None, patch.part)]
        for patches in (measure.strikes, measure.plates)
    )
    stress = (text.emphasis and text.emphasis.colour) or text.colour

    def paint_of(placed: Placed) -> tuple[bool, str]:
        face, is_stressed = placed.glyph.font.face, placed.glyph.character >= start
        return face.has_color_paint or face.has_color_layers, stress if is_stressed else text.colour

    start = measure.fit.emphasis_from
    layers = [
        _painted(alike, size, zoom, colour)
        if is_coloured
        else tinted(colour, _inked(alike, size, zoom))
        for (is_coloured, colour), alike in groupby(sorted(glyphs, key=paint_of), paint_of)
    ]
    if strikes:
        layers.append(tinted(text.colour, _patched(strikes, size, zoom)))
    image = _flattened(layers) if layers else Image.new("RGBA", size, (*to_rgb(text.colour), 0))
    under = [tinted(text.plate, _patched(plates, size, zoom))] if text.plate and plates else []
    if text.stroke:
        grown = _grown(image.getchannel("A"), text.stroke.width, measure.em * zoom)
        under.append(tinted(text.stroke.colour, grown))
    return _flattened([*under, image])


def tinted(colour: str, alpha: Image.Image) -> Image.Image:
    image = Image.new("RGBA", alpha.size, to_rgb(colour))
    image.putalpha(alpha)
    return image


def _flattened(layers: Sequence[Image.Image]) -> Image.Image:
    for layer in layers[1:]:
        layers[0].alpha_composite(layer)
    return layers[0]


def _transform(placed: Placed, zoom: float) -> tuple[float, ...]:
    """HarfBuzz keeps its rows from the bottom up, so a glyph drawn upside down comes out right."""
    glyph, x, y, em, _ = placed
    scale = em * zoom / glyph.font.face.upem
    return scale, 0, 0, -scale, (x + glyph.x * em) * zoom, (y + glyph.y * em) * zoom


def _inked(glyphs: Iterable[Placed], size: tuple[int, int], zoom: float) -> Image.Image:
    raster = hb.RasterDraw()
    raster.extents = hb.RasterExtents(0, 0, *size, 0)
    for placed in glyphs:
        raster.transform = _transform(placed, zoom)
        raster.draw_glyph(placed.glyph.font, placed.glyph.number)
    image = raster.render()
    return Image.frombytes("L", size, image.buffer, "raw", "L", image.extents.stride)


def _painted(
    glyphs: Iterable[Placed], size: tuple[int, int], zoom: float, colour: str
) -> Image.Image:
    """Glyphs that have colours of their own."""
    image = Image.new("RGBA", size)
    for placed in glyphs:
        left, top, right, bottom = _whole_pixels(placed.ink, zoom)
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
    covers = (covered(np.array(patch.points) * zoom, size) for patch in patches)
    return Image.fromarray(np.asarray(reduce(cv2.add, covers)))


def _grown(alpha: Image.Image, width: float, em: float) -> Image.Image:
    """All that lies within `width` ems of the ink."""
    grown, reach = Image.new("L", alpha.size), width * em
    if not (inked := alpha.getbbox()):
        return grown
    ink = Box(*inked)
    around = _whole_pixels(
        Box.around(*ink.centre, ink.width + 2 * reach, ink.height + 2 * reach), 1
    )
    part, fineness = alpha.crop(around), min(math.ceil(STROKE_EM / em), MAX_STROKE_FINENESS)
    fine = part.resize((part.width * fineness, part.height * fineness), Image.Resampling.BICUBIC)
    outside = (np.asarray(fine) < 128).astype(np.uint8)
    distance = cv2.distanceTransform(outside, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    cover = np.clip(reach * fineness + 1 - distance, 0, 1) * 255
    grown.paste(Image.fromarray(cover.astype(np.uint8)).reduce(fineness), around[:2])
    return grown


def _whole_pixels(box: Box, zoom: float) -> tuple[int, int, int, int]:
    left, top, right, bottom = (edge * zoom for edge in box)
    return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)
