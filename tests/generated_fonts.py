"""Fonts that tests make, or need to find installed."""

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables.TupleVariation import TupleVariation

from promovid.errors import InputError
from promovid.media.fonts import check_glyphs


def _has_chinese_font():
    try:
        check_glyphs(["夏季连衣裙"], None)
    except InputError:
        return False
    return True


needs_chinese = pytest.mark.skipif(not _has_chinese_font(), reason="needs a Chinese font")


def write_variable_font(path):
    """Its one letter, I, is a stem of 0.02 em at the default weight of 100, and 0.18 em at 900."""
    stem = TTGlyphPen(None)
    stem.moveTo((0, 0))
    for corner in ((0, 700), (20, 700), (20, 0)):
        stem.lineTo(corner)
    stem.closePath()
    glyphs = {".notdef": TTGlyphPen(None).glyph(), "I": stem.glyph()}
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord("I"): "I"})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (300, 0)))
    builder.setupHorizontalHeader()
    builder.setupNameTable({"familyName": "Stem", "styleName": "Thin"})
    builder.setupPost()
    builder.setupFvar([("wght", 100, 100, 900, "Weight")], [])
    wider = [(x, 0) for x in (0, 0, 160, 160, 0, 0, 0, 0)]
    builder.setupGvar({"I": [TupleVariation({"wght": (0, 1, 1)}, wider)]})
    builder.font.flavor = path.suffix[1:] if "woff" in path.suffix else None
    builder.save(path)
    return path
