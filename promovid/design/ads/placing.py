"""A layout's pictures in the room that its words leave. Each kind gives None if it cannot be."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product

from promovid.design.ads.sheet import EDGES, Sheet, is_beside, opposite
from promovid.design.ads.views import Placed, View
from promovid.design.pictures import MAX_WHOLE_ENLARGEMENT
from promovid.formats.layers import Edge
from promovid.formats.layouts import Layout
from promovid.geometry import WHOLE, Box

# A cut-out grows by up to this much as it drifts and beats.
SWELL = 1.04
# As the side of a square. A larger one has no air round it, and hides its decor.
MAX_CUTOUT_SIDE = 0.9
# Where the product runs off its photo, it runs this far off the frame.
BLEED = 0.012
# The shares to which a photo's box shrinks, until the product fits it whole.
SHRINKS = (1, 0.93, 0.86, 0.79, 0.72, 0.65, 0.58, 0.51, 0.44)
MAX_WINDOW_SHAPE = 1.45
# The part of a window that its form leaves for the product.
STAGES = {"arch": Box(0.05, 0.14, 0.95, 1), "ellipse": Box(0.13, 0.13, 0.87, 0.87)}
# Of a fade into the ground, this share is clear enough for the product.
CLEAR_MELT = 0.3
# People in a row may stand this much in front of each other, which leaves every face clear.
SHOULDER_SHARE, HEADROOM = 0.46, 0.08
CELL_SHAPES = (1 / 3.8, 3)  # a standing figure fills a narrower cell than anything that lies
# A grid is judged by the sides of its products. A close-up counts for this share of its cell's,
# and each of the shot's own views for this much more.
CLOSE_SHARE, OWN_VIEW = 0.7, 0.3
FULL_CELL, FULL_HEIGHT = 0.35, 0.8  # of a cell's area and height, which its product should fill
MOST_SEEN = 0.7  # a detail photo loses nothing if this share of it shows
WHOLE_LABEL = 0.9  # the rest of its box is margin
MIN_ROOM, SAFE_DEPTH = 0.2, 0.03
GRIDS = {
    2: [[Box(0, 0, 1, 1 / 2), Box(0, 1 / 2, 1, 1)]],
    3: [
        [Box(0, 0, 1, 1 / 3), Box(0, 1 / 3, 1, 2 / 3), Box(0, 2 / 3, 1, 1)],
        [Box(0, 0, 1, 0.56), Box(0, 0.56, 1 / 2, 1), Box(1 / 2, 0.56, 1, 1)],
        [Box(0, 0, 1, 0.42), Box(0, 0.42, 1 / 2, 1), Box(1 / 2, 0.42, 1, 1)],
    ],
    4: [[Box(x, y, x + 1 / 2, y + 1 / 2) for y in (0, 1 / 2) for x in (0, 1 / 2)]],
}


@dataclass(frozen=True)
class Room:
    sheet: Sheet
    layout: Layout
    box: Box
    side: Edge | None
    """On which the words stand, if there are any."""

    @property
    def inner(self) -> Box:
        """Within the layout's margin, which the words' side has already."""
        margins = (self.layout.margin * (edge != self.side) for edge in EDGES)
        return Box(
            *(e + m * sign for e, m, sign in zip(self.box, margins, (1, 1, -1, -1), strict=True))
        )

    @property
    def raised(self) -> Box:
        """As much of `inner` as has its middle in the safe area, and so above an app's caption."""
        inner = self.inner
        lowest = 2 * (self.sheet.safe.bottom - SAFE_DEPTH) - inner.top
        return inner._replace(bottom=min(inner.bottom, max(lowest, inner.top + MIN_ROOM)))


def place(views: Sequence[View], room: Room) -> list[Placed] | None:
    if min(room.inner.width, room.inner.height) < MIN_ROOM:
        return None
    return _KINDS[room.layout.picture](views, room)


def fitted(view: View, area: Box) -> Placed:
    """The whole of a picture, which any picture allows."""
    features = view.item.features
    shape = features.content.width * features.width / features.content.height / features.height
    return Placed(view, area.narrowed(shape), features.content)


def _cutout(views: Sequence[View], room: Room) -> list[Placed] | None:
    area = room.inner if "bottom" in views[0].cut_sides else room.raised
    found = _standing(views[0], area, room, room.layout.tilt)
    return [found] if found else None


def _standing(view: View, area: Box, room: Room, tilt: float = 0) -> Placed | None:
    """A cut-out in the middle of `area`, or against the frame's edges where its photo cuts it."""
    cuts, frame, features = view.cut_sides, room.sheet.frame, view.item.features
    if not (view.cutout and view.is_whole) or any(opposite(side) in cuts for side in cuts):
        return None
    for side in cuts:
        if abs(getattr(area, side) - getattr(frame, side)) > room.layout.margin + 1e-6:
            return None
        area = area._replace(**{side: getattr(frame.grown(BLEED), side)})
    # A picture's own shadow takes no room from the product, and stays level.
    crop, has_shadow = view.cutout.box, view.cutout.has_shadow
    solid = view.subject.box.intersection(crop) if has_shadow else crop
    tilt = 0 if cuts or view.is_worn or has_shadow else tilt
    width, height = solid.width * features.width, solid.height * features.height
    turned = abs(math.sin(math.radians(tilt))) / 2  # a product's corners are mostly empty
    scale = min(area.width / (width + turned * height), area.height / (height + turned * width))
    most = MAX_WHOLE_ENLARGEMENT / room.sheet.target.short_side
    most = most if cuts else min(most, MAX_CUTOUT_SIDE / math.sqrt(width * height))
    scale = min(scale * room.layout.fill / SWELL, most)
    box = Box.around(*area.centre, width * scale, height * scale)
    for side in cuts:
        box = _against(box, area, side)
    return Placed(view, crop.relative_to(solid).within(box), crop, is_cutout=True, tilt=tilt)


def _window(views: Sequence[View], room: Room) -> list[Placed] | None:
    area, mask = room.raised if views[0].is_studio else room.inner, room.layout.mask
    form = mask.form if mask else "rectangle"
    widest = {"arch": 1, "ellipse": 1}.get(form, MAX_WINDOW_SHAPE)
    area = area.narrowed(min(max(area.width / area.height, 1 / MAX_WINDOW_SHAPE), widest))
    sizes = [(share, 1.0) for share in SHRINKS] + [(1.0, share) for share in SHRINKS[1:]]
    sizes += [(share, share) for share in SHRINKS[1:]]
    for across, down in sorted(sizes, key=lambda size: -size[0] * size[1]):
        box = Box.around(*area.centre, area.width * across, area.height * down)
        is_shapely = form == "rectangle" or box.width <= 1.1 * box.height
        if is_shapely and (found := _photo(views[0], box, room, STAGES.get(form, WHOLE))):
            return [found]
    return None


def _bleed(views: Sequence[View], room: Room) -> list[Placed] | None:
    """To three edges of the frame, and as near to the words as the photo allows."""
    side, melt = room.side, room.layout.melt
    if side is None:
        return _full(views, room)
    far, near = (getattr(room.box, edge) for edge in (opposite(side), side))
    for share in SHRINKS:
        box = room.box._replace(**{side: far + share * (near - far)})
        depth = (1 - CLEAR_MELT) * melt / (box.width if is_beside(side) else box.height)
        stage = WHOLE._replace(**{side: depth if near < far else 1 - depth})
        if found := _photo(views[0], box, room, stage):
            return [found]
    return None


def _full(views: Sequence[View], room: Room) -> list[Placed] | None:
    frame = room.sheet.frame
    found = _photo(views[0], frame, room, room.box.relative_to(frame))
    return [found] if found else None


def _photo(view: View, box: Box, room: Room, stage: Box = WHOLE) -> Placed | None:
    """If it can be, the product also keeps above an app's caption."""
    clear = room.sheet.frame._replace(bottom=room.sheet.safe.bottom + room.sheet.safe.top)
    raised = stage.intersection(clear.relative_to(box))
    for part in (raised, stage) if stage.area else ():
        if part.area > stage.area / 2 and (crops := view.crops(room.sheet.pixels(box), part)):
            return Placed(view, box, crops.settled, crops, part)
    return None


def _grid(views: Sequence[View], room: Room) -> list[Placed] | None:
    """The cells, and the view for each, that show the product largest. The shot's own is first."""
    count = min(sum(not view.is_spare for view in views), max(GRIDS))
    found = [
        cells
        for number in {max(count, 2), max(count - 1, 2), max(count, 3)}
        for grid in GRIDS[number]
        for turned in (grid, [Box(b.top, b.left, b.bottom, b.right) for b in grid])
        for cells in _fillings([_cell(n, cell, room) for n, cell in enumerate(turned)], views, room)
    ]
    best = max(found, key=lambda cells: sum(map(_worth, cells)), default=None)
    return best and sorted(best, key=lambda cell: cell.view.item is not views[0].item)


def _cell(number: int, share: Box, room: Room) -> Box:
    layout = room.layout
    box = share.within(room.inner.grown(layout.margin / 2)).grown(-layout.margin / 2)
    if share.width == 1 or share.height == 1:
        ends = ("right", "left") if share.width == 1 else ("bottom", "top")
        end, other = ends[:: -1 if number % 2 else 1]
        moved = getattr(box, end) + layout.offset * (getattr(box, other) - getattr(box, end))
        box = box._replace(**{end: moved})
    return box


def _fillings(cells: list[Box], views: Sequence[View], room: Room) -> Iterator[list[Placed]]:
    """The shot's own picture is in each; as a close-up only if other photos show the product."""
    if not all(CELL_SHAPES[0] < cell.width / cell.height < CELL_SHAPES[1] for cell in cells):
        return
    has_others = any(not view.is_spare for view in views[1:])
    fitting = [
        [
            Placed(view, cell, crops.settled, crops)
            for view in views
            if (crops := view.crops(room.sheet.pixels(cell))) and not _slices(view, crops.settled)
        ]
        for cell in cells
    ]
    for filling in product(*fitting):
        shown = {one.view for one in filling}
        has_own = views[0] in shown or (has_others and any(v.item is views[0].item for v in shown))
        if has_own and len(shown) == len(cells):
            yield list(filling)


def _slices(view: View, crop: Box) -> bool:
    """Whether a close-up that nobody asked for lacks some of the product's print."""
    if not (view.is_spare and (label := view.subject.label)):
        return False
    return label.intersection(crop).area < WHOLE_LABEL * label.area


def _worth(cell: Placed) -> float:
    """The side of what it shows, less for a cell that is mostly empty."""
    shown = cell.product if cell.view.is_whole else cell.box.scaled(CLOSE_SHARE)
    emptiness = max(1 - shown.area / cell.box.area / FULL_CELL, 0)
    if cell.view.cut_sides and cell.view.is_whole:  # it keeps to one end, and leaves the other bare
        emptiness += 2 * max(FULL_HEIGHT - shown.height / cell.box.height, 0)
    is_framed = not (cell.view.is_whole or cell.view.is_close_up)  # a detail, by its maker
    lost = is_framed * max(1 - cell.crop.area / cell.view.item.features.content.area / MOST_SEEN, 0)
    return (
        math.sqrt(shown.area) * (1 - 2 * lost)
        - emptiness * math.sqrt(cell.box.area)
        + OWN_VIEW * (not cell.view.is_spare)
    )


def _lineup(views: Sequence[View], room: Room) -> list[Placed] | None:
    views = [view for view in views if not view.is_spare]
    found = [row for row in _lineups(views, room) if len(row) == len(views) > 1]
    return max(found, key=lambda row: min(one.box.area for one in row), default=None)


def _lineups(views: Sequence[View], room: Room) -> Iterator[list[Placed]]:
    """For each number of columns. A row is filled from its ends, so that its middle is in front."""
    overlap = SHOULDER_SHARE * all(view.is_worn or view.cut_sides for view in views)
    for columns in range(1, len(views) + 1):
        rows, found = math.ceil(len(views) / columns), list[Placed]()
        width = 1 / (1 + (columns - 1) * (1 - overlap))
        for (row, turn), view in zip(product(range(rows), range(columns)), views, strict=False):
            count = min(columns, len(views) - row * columns)
            column = count - 1 - turn // 2 if turn % 2 else turn // 2
            cell = Box(column / count, row / rows, (column + 1) / count, (row + 1) / rows)
            area = Box.around(*cell.centre, width, cell.height).moved_into(WHOLE)
            one = _standing(view, area.within(room.inner), room)
            found += [replace(one, cell=cell.within(room.box))] if one else []
        yield _trimmed(found, room) if rows == 1 else found


def _trimmed(row: list[Placed], room: Room) -> list[Placed]:
    """Cells end a little beyond figures that stand against the far edge of the frame."""
    side = room.side
    if not (side and row and all(opposite(side) in one.view.cut_sides for one in row)):
        return row
    reach = reduce(Box.union, (one.box for one in row)).grown(HEADROOM)
    kept = room.box._replace(**{side: getattr(reach, side)})
    return [replace(one, cell=one.cell and one.cell.intersection(kept)) for one in row]


def _swap(views: Sequence[View], room: Room) -> list[Placed] | None:
    """Each in the same place, so that only the colour changes."""
    found = [_cutout([view], room) or [] for view in views if not view.is_spare]
    return [one for own in found for one in own] if all(found) and len(found) > 1 else None


def _against(box: Box, area: Box, side: Edge) -> Box:
    shift = getattr(area, side) - getattr(box, side)
    return box.moved(shift, 0) if is_beside(side) else box.moved(0, shift)


_KINDS: dict[str, Callable[[Sequence[View], Room], list[Placed] | None]] = {
    "cutout": _cutout,
    "window": _window,
    "bleed": _bleed,
    "full": _full,
    "grid": _grid,
    "lineup": _lineup,
    "swap": _swap,
}
