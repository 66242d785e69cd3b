"""A product's shots on the screen: how long its clips can run, and how the camera moves."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from promovid.analysis.picture.items import Item, Subject
from promovid.arrays import Floats
from promovid.design.arrangement import Arrangement, Pane
from promovid.design.arranger import Arranger
from promovid.design.follow import Course, follow_from
from promovid.design.pictures import MAX_WHOLE_ENLARGEMENT
from promovid.design.scenes import Booking
from promovid.design.stage import Leeway, Staged, kept_apart
from promovid.design.type import Typesetter
from promovid.formats.layers import Picture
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
# The first of several colours is there already for a transition of up to twice this.
LEAD_IN_SECONDS = 1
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
    files: Mapping[Path, Item]
    """An item of each file that is shown, those `beside` a shot's own among them."""

    def longest(self, shot: Shot) -> float:
        leeway = self._leeway(shot)
        return self.durations[shot.source] - leeway.earliest if shot.source and leeway else math.inf

    def leeways(
        self, bookings: Sequence[Booking], claims: Floats, stretch: float
    ) -> list[Leeway | None]:
        return kept_apart(bookings, claims, [self._leeway(booking.shot) for booking in bookings])

    def stage(self, bookings: Sequence[Booking], typesetter: Typesetter) -> dict[Booking, Staged]:
        shown = {b: self.items[b.shot] for b in bookings if b.shot.source}
        arranger, staged = Arranger(shown, self.subjects, typesetter), {}
        fps = float(typesetter.target.fps)
        for index, booking in enumerate(bookings):
            if booking not in shown:
                continue
            if beside := [self.files[path] for path in booking.shot.beside]:
                layouts = arranger.lay_out_several(booking, [shown[booking], *beside])
            else:
                near = [shown[b] for b in bookings[max(index - 1, 0) : index + 2] if b in shown]
                layouts = [arranger.lay_out(booking, near)]
            pictures = []
            for laid in layouts:
                courses = self._moves(laid, booking, index + self.settings.seed, fps)
                if arranger.is_followed(booking):
                    courses[0] = self._followed(laid.panes[0], booking, fps)
                pictures += arranger.pictures(booking, laid, courses)
            pictures = _in_turn(pictures, booking, fps) if len(layouts) > 1 else pictures
            staged[booking] = arranger.staged(
                booking, layouts[0], pictures, self.topics[booking.shot]
            )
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
        self, laid: Arrangement, booking: Booking, turn: int, fps: float
    ) -> list[Course | None]:
        scale = float(np.clip(booking.frames / fps / MOVE_SECONDS, *MOVE_SCALE_RANGE))
        found = []
        for number, pane in enumerate(laid.panes):
            kind: str = self.settings.moves[(turn + number) % len(self.settings.moves)]
            if pane.item.features.window or pane.item.features.text >= TEXT_PANEL:
                kind = "hold"  # footage has its own motion, and print is read best at rest
            elif kind != "hold" and (camera := booking.scene.camera):
                kind = OPPOSITE_MOVES.get(camera, camera) if number else camera
            amount, reverse = self.settings.motion * scale, turn // 2 % 2 == 1
            ends = pane.crops.move(kind, amount, reverse=reverse) if pane.crops else None
            found.append(ends and Course(ends[0], ends[1] if ends[0] != ends[1] else None))
        return found

    def _followed(self, pane: Pane, booking: Booking, fps: float) -> Course | None:
        if not pane.crops:
            return None
        sides = zip(pane.framing.content, (-1, -1, 1, 1), pane.framing.walls, strict=True)
        reach = Box(*(edge if is_wall else outward * math.inf for edge, outward, is_wall in sides))
        return follow_from(
            self.subjects[pane.item].track,
            pane.crops.settled,
            reach,
            pane.stage,
            source_start=booking.source_start,
            frames=booking.frames,
            fps=fps,
        )


def _in_turn(pictures: Sequence[Picture], booking: Booking, fps: float) -> list[Picture]:
    """Each takes over from the last, on a beat if there are enough, under one unbroken move."""
    count, total = len(pictures), booking.frames
    marks = booking.beats if len(booking.beats) >= count else range(total)
    starts = [marks[number * len(marks) // count] for number in range(count)]
    found = []
    for picture, (first, last) in zip(pictures, pairwise([*starts, total]), strict=True):
        start = first or -round(LEAD_IN_SECONDS * fps)
        changes: dict[str, object] = {
            "start_frame": start,
            "frames": last - start if last < total else None,
        }
        if (crop := picture.crop) and (end := picture.crop_end):
            own = (crop.toward(end, frame / max(total - 1, 1)) for frame in (first, last - 1))
            changes |= dict(zip(("crop", "crop_end"), own, strict=True))
        found += [Picture.model_validate(vars(picture) | changes)] if first < last else []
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
