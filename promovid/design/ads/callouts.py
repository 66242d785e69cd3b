"""A line from a shot's words to the part that they name, which a loupe enlarges if it can."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from promovid.design.ads.animation import Animator
from promovid.design.ads.drafts import GAP, Draft
from promovid.design.ads.inks import Inks
from promovid.design.ads.sheet import is_beside
from promovid.design.ads.views import Placed
from promovid.design.framing import Pair
from promovid.design.palette import contrast
from promovid.design.pictures import MAX_WHOLE_ENLARGEMENT
from promovid.formats.layers import Layer, Mask, Picture, Shadow, Shape
from promovid.formats.layouts import Moves
from promovid.geometry import Box

RING_SIDE, LOUPE_SIDES = 0.13, (0.38, 0.3)
# A loupe magnifies as much as the photo's pixels allow, within these bounds.
MIN_POWER, MAX_POWER = 1.45, 2.2
LINE_WIDTH, CASING, LINE_GAP = 0.006, 0.002, 0.025
# A loupe speaks for itself, and does without a line that would run this far over the product.
MAX_CROSSING, LINE_SAMPLES = 0.1, 12
LINE_SECONDS, RING_SECONDS = 0.15, 0.38
LOUPE_SHADOW = Shadow(opacity=0.4, blur=0.015, y=0.012)


@dataclass(frozen=True)
class Callout:
    draft: Draft
    line: list[Pair]
    ring: Box
    power: float
    """1 for a ring without a loupe."""

    def layers(self, inks: Inks, animator: Animator) -> Iterator[Layer]:
        sheet, span = self.draft.room.sheet, self.ring
        for point in self.line:
            span = span.union(Box(*point, *point).grown(GAP))
        shares = (Box(*point, *point).relative_to(span) for point in self.line)
        line = tuple((round(share.left, 4), round(share.top, 4)) for share in shares)
        drawn = animator.timed(Moves(enter="draw"), delay=LINE_SECONDS * animator.fps)
        marked = animator.timed(
            Moves(enter="mark", beat="pulse"), delay=RING_SECONDS * animator.fps
        )
        if self.power > 1:
            yield self._loupe(inks.paints.ground).checked(**marked)
        # In its casing the line shows on any colour. A loupe's rim is the lighter of the two.
        pair = sorted((inks.paints.ground, inks.words("ink")), key=partial(contrast, "#000000"))
        casing, core = pair if self.power > 1 else (inks.paints.ground, inks.words("ink"))
        for colour, edge in ((casing, CASING), (core, 0)):
            width = LINE_WIDTH + 2 * edge
            if line:
                box = sheet.fractions(span)
                yield Shape(box=box, colour=colour, line=line, line_width=width, **drawn)
            box, mask = self.ring.grown(edge + LINE_WIDTH / 2), Mask(form="ellipse", stroke=width)
            yield Shape(box=sheet.fractions(box), colour=colour, mask=mask, **marked)

    def _loupe(self, ground: str) -> Picture:
        placed = self.draft.placed[0]
        view, seen = placed.view, self.ring.scaled(1 / self.power)
        return Picture(
            source=view.item.source,
            box=self.draft.room.sheet.fractions(self.ring),
            content=view.item.features.content,
            crop=seen.relative_to(placed.box).within(placed.crop),
            backdrop=ground,
            outline=view.cutout.outline
            if view.cutout and (placed.is_cutout or view.is_studio)
            else None,
            mask=Mask(form="ellipse"),
            shadow=LOUPE_SHADOW,
        )


def callout(draft: Draft) -> Callout | None:
    """None where the place is not in view, or the line would cross a face."""
    if not (draft.placed and draft.room.side and (focus := draft.placed[0].view.focus)):
        return None
    placed, sheet = draft.placed[0], draft.room.sheet
    features, face = placed.view.item.features, placed.view.subject.face
    if features.window or placed.tilt:
        return None
    enlarged = sheet.pixels(placed.box)[0] / (placed.crop.width * features.width)
    power = min(MAX_WHOLE_ENLARGEMENT / enlarged, MAX_POWER)
    x, y = placed.onto(Box.around(*focus, 0, 0)).centre
    loupes = [(side, power) for side in LOUPE_SIDES if power >= MIN_POWER]
    for side, own in (*loupes, (RING_SIDE, 1)):
        ring = Box.around(x, y, side, side)
        line = _line(draft, ring)
        legs = (Box(*a, *a).union(Box(*b, *b)).grown(LINE_WIDTH) for a, b in pairwise(line))
        is_on_face = face and any(placed.onto(face).intersection(b).area for b in (ring, *legs))
        is_in_view = draft.room.box.grown(-LINE_GAP).contains(ring) and placed.box.contains(
            ring.scaled(0)
        )
        if is_in_view and not is_on_face:
            is_in_the_way = own > 1 and _crossing(line, placed) > MAX_CROSSING
            return Callout(draft, [] if is_in_the_way else line, ring, own)
    return None


def _crossing(line: list[Pair], placed: Placed) -> float:
    """The length of a line that lies on the product."""
    return sum(
        math.dist(*leg) / LINE_SAMPLES * placed.covered(Box.around(x, y, LINE_GAP, LINE_GAP))
        for leg in pairwise(line)
        for x, y in np.linspace(*leg, LINE_SAMPLES).tolist()
    )


def _line(draft: Draft, ring: Box) -> list[Pair]:
    """Along the words, away from them, and then slanting to the ring."""
    side, words, end = draft.room.side or "top", draft.block.box, ring.centre
    along, toward = 0 if is_beside(side) else 1, 1 if side in ("left", "top") else -1
    across, start = 1 - along, words.grown(LINE_GAP)[along + 1 + toward]
    # It runs past the product rather than over it, as far as the words reach.
    edges = draft.placed[0].product.grown(GAP)[across::2]
    lane = min(edges, key=lambda edge: abs(edge - end[across]))
    lane = min(max(lane, words[across]), words[across + 2])
    bend = toward * max(toward * end[along] - abs(lane - end[across]), toward * start)
    corners = dict.fromkeys([(lane, start), (lane, bend)])
    points = [(a, b) if along else (b, a) for a, b in corners]
    while len(points) > 1 and math.dist(points[-1], end) < ring.width / 2 + LINE_GAP:
        points.pop()
    share = ring.width / 2 / max(math.dist(points[-1], end), ring.width / 2)
    x, y = (b + (a - b) * share for a, b in zip(points[-1], end, strict=True))
    return [*points, (x, y)]
