"""A promo's shots on the music's own slots, bent to its words, its wishes and its clips."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from promovid.arrays import Floats
from promovid.design.demands import whole_frames
from promovid.design.scenes import Booking
from promovid.design.stage import Leeway
from promovid.formats.settings import PromoSettings
from promovid.formats.storyboard import COLOURWAYS, END_CARD, HOOK
from promovid.planning.rhythm import pacing
from promovid.planning.target import Target

# A promo grows before its shots without words are squeezed to less than this share of its pace.
MIN_BARE_SHARE = 0.7
# Words may have this share of their reading time before a cut is moved.
READABLE_SHARE = 0.9
# However much the words need, a shot keeps this share of the mean length.
MIN_SHARE_OF_MEAN = 0.35
# Held longer than this, a photo has outstayed its welcome.
LONG_HOLD_SECONDS = 5.0


def slot_shares(bookings: Sequence[Booking]) -> Floats:
    """A shot takes one of the music's slots, but the colours of a run share theirs."""
    found = []
    for is_run, group in groupby(booking.is_colour for booking in bookings):
        count = len(list(group))
        found += [pacing.run_slots(count) / count if is_run else 1.0] * count
    return np.array(found)


def load_of(
    bookings: Sequence[Booking],
    wishes: Floats,
    leeways: Sequence[Leeway | None],
    settings: PromoSettings,
    target: Target,
) -> pacing.Load:
    fps, pace = float(target.fps), min(settings.shot_seconds, target.seconds / pacing.MIN_SHOTS)
    needs, holds, closing, footage = [], [], 0.0, 0.0
    for booking, wish, share, leeway in zip(
        bookings, wishes / fps, slot_shares(bookings), leeways, strict=True
    ):
        reading, room = (
            booking.reading_seconds,
            float(whole_frames(leeway.end - leeway.earliest, fps)) / fps if leeway else np.inf,
        )
        need = (
            max(pace * len(booking.shot.text), pace, reading)
            if reading
            else MIN_BARE_SHARE * pace * share
        )
        if booking is bookings[-1] and booking.scene_name == END_CARD:
            closing = wish or max(pacing.closing_seconds(settings), reading)
            need = closing + pace * len(booking.shot.text)
        needs.append(wish or min(need, room))
        holds.append(wish or (room if leeway else pacing.longest_hold(settings) * share))
        footage += wish or room
    has_points = any(booking.shot.text or booking.shot.caption for booking in bookings)
    return pacing.Load(sum(needs), holds, footage, has_points, closing)


def wanted_frames(
    bookings: Sequence[Booking], wishes: Floats, cuts: Sequence[int], fps: float
) -> tuple[Floats, list[str]]:
    """What each shot would like of the slots between `cuts`, and notices."""
    slots = slot_shares(bookings)
    edges = np.linspace(0, slots.sum(), len(cuts))
    frames = np.diff(np.interp(np.r_[0, np.cumsum(slots)], edges, cuts))
    wanted, notices = frames.copy(), []
    is_held = (wishes == 0) & [
        b.scene_name not in (HOOK, COLOURWAYS) and b.shot.start is None for b in bookings
    ]
    if (frames[is_held] > LONG_HOLD_SECONDS * fps).any():
        wanted[is_held] = frames[is_held].mean()
        if wanted[is_held].max() > LONG_HOLD_SECONDS * fps:
            notices.append("Each photo is held for long. More photos or fewer words would help.")
    reading = fps * np.array([booking.reading_seconds for booking in bookings])
    if wishes.any() or (frames < READABLE_SHARE * reading).any():
        # The shots without words give up the time.
        wanted = np.where(wishes > 0, wishes, np.maximum(wanted, reading))
        is_bare = (reading == 0) & (wishes == 0)
        excess = (wanted.sum() - cuts[-1]) / max(wanted[is_bare].sum(), 1)
        wanted[is_bare] *= np.clip(1 - excess, 0.5, 1)
        wanted = np.maximum(wanted, MIN_SHARE_OF_MEAN * wanted.mean() * slots)
    return wanted, notices
