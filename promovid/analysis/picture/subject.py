"""What design needs to know of the product in one picture or window, all from its matte."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from promovid.analysis.cache import cached
from promovid.analysis.film.frame_condition import inside
from promovid.analysis.film.shots import SourceShot
from promovid.analysis.picture.backdrop import Sides, cut_sides
from promovid.analysis.picture.clips import Window
from promovid.analysis.picture.details import (
    detail_points,
    find_label,
    is_worth_seeing,
    texture_at,
    with_label,
)
from promovid.analysis.picture.evidence import (
    core_of,
    product_evidence,
    salience,
    salient_patches,
)
from promovid.analysis.picture.masks import holes, resized
from promovid.analysis.picture.matte import UNCLEAR, Matte
from promovid.analysis.picture.perception import PERCEPTION_VERSION, chance
from promovid.analysis.picture.sample import (
    CUT_DETAIL,
    LIKELY_DETAIL,
    SURE_DETAIL,
    TEXT_PANEL,
    WHITE,
    Sample,
)
from promovid.analysis.picture.scene import checked, choose, closer_matte
from promovid.analysis.picture.segments import Candidates, find_candidates
from promovid.analysis.picture.studio import FAINT_LEVELS, studio_matte
from promovid.analysis.picture.swatches import Swatch, find_swatches, own_colours
from promovid.analysis.picture.tracking import (
    Flow,
    StudioTrack,
    TimedBoxes,
    follow,
    measure_flow,
    studio_track,
)
from promovid.analysis.picture.wearer import (
    faint_head,
    find_face,
    has_head,
    head_patches,
    is_worn,
    likely_place,
    product_weight,
    with_wearer,
)
from promovid.arrays import Flags, Floats, Pixels
from promovid.files.digest import file_key
from promovid.geometry import Box
from promovid.media.stills import read_still

MATTE_VERSION = (11, PERCEPTION_VERSION)  # part of cache keys
CLOSER_PIXELS = 1024  # leaves SAM enough pixels of a product a third as wide as its photo
MAX_COMPARED = 8  # further photos add work but no evidence
DETAIL_POINTS = 6
SEE_THROUGH = 0.5  # SigLIP's chance
MAX_PALE_SHARE = 0.25  # of a see-through product: more than highlights, so it is the paper
WHITE_PAPER, MURKY = 225, 70  # levels of 255
SIDE_NAMES = ("left", "top", "right", "bottom")


@dataclass(frozen=True)
class Subject:
    """The product in an item, and points for close-ups, as fractions of the source."""

    box: Box
    details: tuple[Box, ...]
    textures: tuple[Floats, ...]  # what DINOv2 sees round each of the details, of unit length
    matte: Pixels  # grey, over the whole source; with whoever wears it, if it is a garment
    doubt: str | None  # why the matte cannot be trusted as a cut-out, in words for users
    cut_sides: Sides  # where it runs off the content
    face: Box | None = None  # the head of whoever wears or holds it
    swatches: tuple[Swatch, ...] = ()  # its own colours, largest first
    track: TimedBoxes = ()  # in a clip: source seconds, and its box then
    label: Box | None = None  # round its lines of print


class Exemplar(NamedTuple):
    """One of the product's photos, as evidence of where it is in the others."""

    patches: Floats
    is_alone: bool  # whole, and on nobody


def exemplar_of(sample: Sample) -> Exemplar | None:
    seen = sample.models
    is_alone = not is_worn(sample) and seen.detail < LIKELY_DETAIL
    return Exemplar(salient_patches(seen.dino), is_alone) if seen.text < TEXT_PANEL else None


def photo_subject(path: Path, content: Box, sample: Sample, others: Sequence[Exemplar]) -> Subject:
    matte = _photo_matte(path, content, sample, others)
    figure = resized(matte.alpha, sample.preview.shape) > 127
    weight = product_weight(sample, figure, _alone(others))
    label = find_label(sample.preview, figure)
    points = with_label(detail_points(sample.preview, figure, weight, DETAIL_POINTS), label)
    sides = _cut_sides(sample, figure)
    # A detail that spans the picture goes on beyond it, whichever of its parts the matte holds.
    spans = sample.models.detail > LIKELY_DETAIL and (all(sides[::2]) or all(sides[1::2]))
    # From close by, glass is a blur.
    is_clear = chance(sample.models.meaning, "clear") >= SEE_THROUGH
    spans |= sample.models.detail > CUT_DETAIL and any(sides) and not is_clear
    face = find_face(sample, figure)
    if sample.models.detail <= LIKELY_DETAIL:  # a detail photo's points only aim its crop
        head = face or faint_head(sample, figure)
        points = [at for at in points if is_worth_seeing(at, sample.preview, figure, head)]
        # Grass or a hand may lie across an unclear outline.
        points = [] if others and (is_clear or matte.doubt == UNCLEAR) else points
    return Subject(
        box=content if spans else matte.box.within(content),
        details=tuple(Box.around(x, y, 0, 0).within(content) for x, y in points),
        textures=tuple(texture_at(sample.models.dino, x, y) for x, y in points),
        matte=_over_source(matte.alpha, content),
        doubt=_unfit(sample, figure, sides) or matte.doubt,
        cut_sides=sides,
        face=face and face.within(content),
        swatches=find_swatches(own_colours(sample.preview, figure, weight)),
        label=label and label.within(content),
    )


def window_subject(
    path: Path, content: Box, window: Window, best_time: float, others: Sequence[Exemplar]
) -> Subject:
    span = SourceShot(window.start, window.end)
    samples = dict(zip(window.times, window.samples, strict=True))
    figures = {time: _frame_mask(path, time, sample, others) for time, sample in samples.items()}
    track: TimedBoxes = ()
    if all(sample.backdrop for sample in window.samples):
        track = _kept(StudioTrack, path, span, lambda: studio_track(path, span, content)).boxes
    if not track:
        flow = _kept(Flow, path, span, lambda: measure_flow(path, span, content))
        track = follow(flow, list(figures.items()))
    best, figure = samples[best_time], figures[best_time]
    faces = [face for time in samples if (face := find_face(samples[time], figures[time]))]
    weight = product_weight(best, figure, _alone(others))
    return Subject(
        box=reduce(Box.union, (box for _, box in track)).within(content),
        details=(),
        textures=(),
        matte=_over_source(figure.astype(np.uint8) * 255, content),
        doubt="it is a video",
        cut_sides=_cut_sides(best, reduce(np.logical_or, figures.values())),
        face=reduce(Box.union, faces).within(content) if faces else None,
        swatches=find_swatches(own_colours(best.preview, figure, weight)),
        track=tuple((time, box.within(content)) for time, box in track),
    )


def _alone(exemplars: Sequence[Exemplar]) -> list[Floats]:
    return [exemplar.patches for exemplar in exemplars if exemplar.is_alone][:MAX_COMPARED]


def _kept[T](kind: type[T], path: Path, part: object, compute: Callable[[], T]) -> T:
    """Cached for the file, whatever other photos it is shown with."""
    return cached(kind, (file_key(path), part, MATTE_VERSION), compute)


def _photo_matte(path: Path, content: Box, sample: Sample, others: Sequence[Exemplar]) -> Matte:
    if sample.alpha is not None:
        return Matte(sample.alpha)
    is_text = sample.models.text >= TEXT_PANEL
    if sample.backdrop:
        return _kept(Matte, path, None, lambda: studio_matte(sample.preview, quick=is_text))
    if is_text:
        return Matte.of(np.ones(sample.preview.shape[:2]))
    evidence = _evidence(sample, others)
    rough = _rough_mask(path, 0, sample, evidence)

    def closer() -> Matte:
        picture = inside(read_still(path, longest_side=CLOSER_PIXELS).on(WHITE), content)
        return closer_matte(picture, rough, core_of(salience(sample.models.dino)))

    return checked(_kept(Matte, path, np.packbits(rough).tobytes(), closer), evidence)


def _frame_mask(path: Path, time: float, sample: Sample, others: Sequence[Exemplar]) -> Flags:
    if sample.backdrop:
        return studio_matte(sample.preview, quick=True).mask
    rough = _rough_mask(path, time, sample, _evidence(sample, others))
    return resized(rough, sample.preview.shape) >= 0.5


def _evidence(sample: Sample, others: Sequence[Exemplar]) -> Floats:
    alone = _alone(others) if is_worn(sample) else []
    elsewhere = alone or [exemplar.patches for exemplar in others[:MAX_COMPARED]]
    return product_evidence(sample.models.dino, elsewhere, likely_place(sample))


def _rough_mask(path: Path, time: float, sample: Sample, evidence: Floats) -> Flags:
    """The product among a scene's objects."""
    dino = sample.models.dino
    objects = _kept(Candidates, path, time, lambda: find_candidates(sample.preview, dino)).each
    return with_wearer(choose(objects, evidence, dino), sample, objects)


def _cut_sides(sample: Sample, figure: Flags) -> Sides:
    """A studio photo is often cropped to its product, so there a mere touch is no cut."""
    if not sample.backdrop:
        return (
            bool(figure[:, 0].any()),
            bool(figure[0].any()),
            bool(figure[:, -1].any()),
            bool(figure[-1].any()),
        )
    return cut_sides(figure) if sample.alpha is None else sample.backdrop.cut_sides


def _unfit(sample: Sample, figure: Flags, sides: Sides) -> str | None:
    """Why even a true matte would make no cut-out."""
    seen = sample.models
    if seen.text >= TEXT_PANEL:
        return "it is a panel of text"
    if seen.detail > (LIKELY_DETAIL if any(sides) else SURE_DETAIL):
        return "it shows only a detail"
    if sum(sides) > 2:
        return f"it runs out of the photo on {'three' if sum(sides) == 3 else 'all'} sides"
    if _is_see_through(sample, figure):
        return "what lies behind it shows through it"
    if _is_murky(sample, figure):
        return "it and its surroundings are both too dark"
    if not is_worn(sample):
        side = next((name for name, cut in zip(SIDE_NAMES, sides, strict=True) if cut), None)
        return side and f"it runs out of the photo at the {side}"
    if head_patches(sample)[0].any() and sides[1]:
        return "the photo cuts through the wearer's head"
    is_whole = sample.backdrop or has_head(sample, figure)
    return None if is_whole else "it is worn or held, so part of it is hidden"


def _is_murky(sample: Sample, figure: Flags) -> bool:
    """Straps and shadows are then the same black."""
    if sample.alpha is not None or sample.backdrop or not figure.any():
        return False
    grey = cv2.cvtColor(sample.preview, cv2.COLOR_RGB2GRAY)
    return bool(grey.mean() < MURKY and grey[figure].mean() < MURKY)


def _is_see_through(sample: Sample, figure: Flags) -> bool:
    """Glass shows any scene or tint behind it, but white paper hardly shows through dark lenses."""
    if sample.alpha is not None or chance(sample.models.meaning, "clear") < SEE_THROUGH:
        return False
    if not sample.backdrop or min(sample.backdrop.colour) < WHITE_PAPER:
        return True
    contrast = abs(sample.preview.astype(int) - sample.backdrop.colour).max(axis=2)
    filled = figure | holes(figure)
    return bool((filled & (contrast < FAINT_LEVELS)).sum() > MAX_PALE_SHARE * filled.sum())


def _over_source(alpha: Pixels, content: Box) -> Pixels:
    rows, columns = alpha.shape
    width, height = round(columns / content.width), round(rows / content.height)
    left, top = content.pixels(width, height)[:2]
    return np.asarray(
        cv2.warpAffine(alpha, np.array([[1.0, 0, left], [0, 1, top]]), (width, height))
    )
