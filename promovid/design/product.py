"""A product's shots on the screen: how long its clips can run, and how the camera moves."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import groupby
from pathlib import Path

import numpy as np

from promovid.analysis.picture.items import Item, Subject
from promovid.arrays import Floats
from promovid.design.arranger import Arranger
from promovid.design.layout import Layout
from promovid.design.pictures import MAX_WHOLE_ENLARGEMENT
from promovid.design.scenes import Booking
from promovid.design.stage import Leeway, Staged, kept_apart
from promovid.design.type import Typesetter
from promovid.formats.plan import Plan
from promovid.formats.settings import PromoSettings
from promovid.formats.storyboard import Shot
from promovid.geometry import Box
from promovid.planning.promo.casting import TEXT_PANEL
from promovid.planning.rhythm.pacing import longest_hold
from promovid.planning.topics import find_topics

# Moves keep about one speed, so a long shot travels further; but only within these bounds.
MOVE_SECONDS, MOVE_SCALE_RANGE = 1.8, (0.5, 1.5)
# A camera move may take a picture this far past the limit.
ENLARGEMENT_SLACK = 1.15
# On a plain backdrop a thumbnail keeps to the limit, and then spans less of the frame than this.
MIN_FRAME_SHARE = 0.75
OPPOSITE_MOVES = {"push": "pull", "pull": "push"}


@dataclass(frozen=True)
class ProductStager:
    """It shows only what the storyboard names, so that a photo that was dropped is gone."""

    items: Mapping[Shot, Item]
    subjects: Mapping[Item, Subject]
    topics: Mapping[Shot, int]
    durations: Mapping[Path, float]
    """Of the clips."""
    settings: PromoSettings

    def longest(self, shot: Shot) -> float:
        leeway = self._leeway(shot)
        return self.durations[shot.source] - leeway.earliest if shot.source and leeway else math.inf

    def leeways(
        self, bookings: Sequence[Booking], claims: Floats, stretch: float
    ) -> list[Leeway | None]:
        return kept_apart(bookings, claims, [self._leeway(booking.shot) for booking in bookings])

    def stage(self, bookings: Sequence[Booking], typesetter: Typesetter) -> dict[Booking, Staged]:
        shown = {b: self.items[b.shot] for b in bookings if b.shot.source}
        runs = [list(run) for is_run, run in groupby(bookings, lambda b: b.is_colour) if is_run]
        subjects = dict(self.subjects)
        for run in runs:  # framed alike, so that only the colour changes
            box = reduce(Box.union, (self.subjects[shown[booking]].box for booking in run))
            subjects |= {shown[b]: replace(subjects[shown[b]], box=box) for b in run}
        arranger, staged = Arranger(shown, subjects, typesetter), {}
        for index, booking in enumerate(bookings):
            if booking in shown:
                near = [shown[b] for b in bookings[max(index - 1, 0) : index + 2] if b in shown]
                laid = arranger.lay_out(booking, near)
                run = next((run for run in runs if booking in run), [booking])
                moves = self._moves(
                    laid, booking, run, index + self.settings.seed, float(typesetter.target.fps)
                )
                staged[booking] = arranger.staged(booking, laid, moves, self.topics[booking.shot])
        return staged

    def _leeway(self, shot: Shot) -> Leeway | None:
        """A clip's shot stays in its window, unless it is asked to start late or to last longer."""
        if not (shot.source and (window := self.items[shot].features.window)):
            return None
        start, hold = shot.start or 0, longest_hold(self.settings)
        is_late = start > window.start + 0.001 and start + hold > window.end + 0.001
        end = max(start + hold if is_late else window.end, start + (shot.seconds or 0))
        end = min(end, self.durations[shot.source])
        return Leeway(min(window.start, start), end, end)

    def _moves(
        self, laid: Layout, booking: Booking, run: list[Booking], turn: int, fps: float
    ) -> list[tuple[Box, Box] | None]:
        """Each pane's first and last crop. A run of colours shares one unbroken move."""
        start, frames = run[0].start_frame, run[-1].end_frame - run[0].start_frame
        amount = self.settings.motion * float(
            np.clip(frames / fps / MOVE_SECONDS, *MOVE_SCALE_RANGE)
        )
        found = []
        for number, pane in enumerate(laid.panes):
            kind: str = self.settings.moves[(turn + number) % len(self.settings.moves)]
            if pane.item.features.window or pane.item.features.text >= TEXT_PANEL:
                kind = "hold"  # footage has its own motion, and print is read best at rest
            elif kind != "hold" and (camera := booking.scene.camera):
                kind = OPPOSITE_MOVES.get(camera, camera) if number else camera
            reverse = turn // 2 % 2 == 1 and len(run) == 1
            ends = pane.crops.move(kind, amount, reverse=reverse) if pane.crops else None
            if ends and len(run) > 1:
                shares = (
                    (at - start) / frames for at in (booking.start_frame, booking.end_frame - 1)
                )
                first, last = (ends[0].toward(ends[1], share) for share in shares)
                ends = first, last
            found.append(ends)
        return found


def topics_of(items: Mapping[Shot, Item], count: int) -> dict[Shot, int]:
    """A shot without a topic joins the one before it. If none has one, they are clustered."""
    stated = [shot.topic for shot in items if shot.topic is not None]
    if not stated:
        found = find_topics(list(dict.fromkeys(items.values())), count)
        return {shot: found[item] for shot, item in items.items()}
    topics, topic = {}, stated[0]
    for shot in items:
        topics[shot] = topic = topic if shot.topic is None else shot.topic
    return topics


def picture_notices(plan: Plan, items: Sequence[Item], settings: PromoSettings) -> Iterator[str]:
    """Of a backdrop that has no effect, and of pictures that will look soft."""
    if settings.backdrop and not any(item.features.is_cutout for item in items):
        yield (
            "backdrop has no effect: it is the colour behind transparent pictures, and none of "
            "these is transparent. Give cut-outs as PNG files."
        )
    sizes = {item.source: (item.features.width, item.features.height) for item in items}
    least_side = MIN_FRAME_SHARE * min(plan.width, plan.height) / MAX_WHOLE_ENLARGEMENT
    soft: dict[Path, float] = {}
    for picture in (picture for clip in plan.clips for picture in clip.pictures):
        width, height = size = sizes[picture.source]
        crops = [*filter(None, [picture.crop, picture.crop_end])] or [picture.content]
        across, down = (
            picture.box.width * plan.width / width,
            picture.box.height * plan.height / height,
        )
        times = max(min(across / crop.width, down / crop.height) for crop in crops)
        if times > ENLARGEMENT_SLACK * MAX_WHOLE_ENLARGEMENT or max(size) < least_side:
            soft[picture.source] = max(soft.get(picture.source, 0), times)
    for source, times in soft.items():
        yield (
            f"{source}: has only {sizes[source][0]}x{sizes[source][1]} pixels, so it is enlarged "
            f"about {times:.0f} times and will look soft. Give a larger copy if you have one."
        )
