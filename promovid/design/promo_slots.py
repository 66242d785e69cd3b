"""A promo's shots on the music's own slots, bent to its words, its wishes and its clips."""

from collections.abc import Sequence

import numpy as np

from promovid.arrays import Floats
from promovid.design.demands import Demands, whole_frames
from promovid.design.scenes import Booking
from promovid.design.stage import Leeway
from promovid.formats.settings import PromoSettings
from promovid.formats.storyboard import END_CARD, HOOK
from promovid.planning.rhythm import pacing
from promovid.planning.target import Target

# A promo grows before its shots without words are squeezed to less than this share of its pace.
MIN_BARE_SHARE = 0.7
# Words may have this share of their reading time before a cut is moved.
READABLE_SHARE = 0.9
# However much the words need, a shot keeps this share of the mean length.
MIN_SHARE_OF_MEAN = 0.35
# In an ad, a shot without words lingers for this share of the time that one with words does.
BARE_LINGERING_SHARE = 0.75
# Held longer than this, a photo has outstayed its welcome.
LONG_HOLD_SECONDS = 5.0
MAX_HOOK_SECONDS = 3.5
LONG_HOLD = "Each photo is held for long. More photos or fewer words would help."


def load_of(
    bookings: Sequence[Booking],
    wishes: Floats,
    leeways: Sequence[Leeway | None],
    settings: PromoSettings,
    target: Target,
) -> pacing.Load:
    fps, pace = float(target.fps), pacing.pace(settings, target.seconds)
    needs, holds, closing, footage = [], [], 0.0, 0.0
    for booking, wish, room in zip(bookings, wishes / fps, _rooms(leeways, fps), strict=True):
        reading = _taking_in(booking)
        need = (
            max(pace * len(booking.shot.text), pace, reading) if reading else MIN_BARE_SHARE * pace
        )
        if booking is bookings[-1] and booking.scene_name == END_CARD:
            closing = wish or max(pacing.closing_seconds(settings), reading)
            need = closing + pace * len(booking.shot.text)
        hold, seeing = (
            pacing.longest_hold(settings),
            pacing.seeing_seconds(len(booking.shot.pictures)),
        )
        needs.append(wish or min(need, room))
        holds.append(wish or (room if room < np.inf else max(hold, seeing)))
        footage += wish or room
    has_points = any(booking.shot.text or booking.shot.caption for booking in bookings)
    return pacing.Load(sum(needs), holds, footage, has_points, closing)


def wanted_frames(
    bookings: Sequence[Booking], wishes: Floats, cuts: Sequence[int], fps: float
) -> tuple[Floats, list[str]]:
    """What each shot would like of the slots between `cuts`, and notices."""
    edges = np.linspace(0, len(bookings), len(cuts))
    frames = np.diff(np.interp(np.arange(len(bookings) + 1), edges, cuts))
    wanted, notices = frames.copy(), []
    is_held = (wishes == 0) & [b.scene_name != HOOK and b.shot.start is None for b in bookings]
    if (frames[is_held] > LONG_HOLD_SECONDS * fps).any():
        wanted[is_held] = frames[is_held].mean()
        if wanted[is_held].max() > LONG_HOLD_SECONDS * fps:
            notices.append(LONG_HOLD)
    reading = fps * np.array([_taking_in(booking) for booking in bookings])
    if wishes.any() or (frames < READABLE_SHARE * reading).any():
        # The shots without words give up the time.
        wanted = np.where(wishes > 0, wishes, np.maximum(wanted, reading))
        is_bare = (reading == 0) & (wishes == 0)
        excess = (wanted.sum() - cuts[-1]) / max(wanted[is_bare].sum(), 1)
        wanted[is_bare] *= np.clip(1 - excess, 0.5, 1)
        wanted = np.maximum(wanted, MIN_SHARE_OF_MEAN * wanted.mean())
    return wanted, notices


def ad_seconds(bookings: Sequence[Booking], settings: PromoSettings, target: Target) -> Floats:
    """How long each shot of an ad would like to last."""
    shots = ((b.scene_name, b.shot.words, len(b.shot.pictures)) for b in bookings)
    return np.array([pacing.ad_seconds(*shot, settings, target.seconds) for shot in shots])


def ad_load(
    liked: Floats, wishes: Floats, leeways: Sequence[Leeway | None], fps: float
) -> pacing.Load:
    """`liked` are the seconds of `ad_seconds`."""
    rooms, wished = _rooms(leeways, fps), wishes / fps
    longest = np.maximum(pacing.LONGEST_HOLD * liked, pacing.LINGERING_SECONDS)
    needs, holds, footage = (
        np.where(wished > 0, wished, np.minimum(seconds, rooms))
        for seconds in (pacing.BRISK_AD_SHARE * liked, longest, np.inf)
    )
    return pacing.Load(needs.sum(), holds.tolist(), footage.sum(), has_points=False, closing=0)


def ad_frames(
    bookings: Sequence[Booking], liked: Floats, wishes: Floats, total: int, fps: float
) -> tuple[Floats, list[str]]:
    """What each shot would like, and notices. Spare time goes to words before bare pictures."""
    wanted = np.where(wishes > 0, wishes, liked * fps)
    is_end = np.array([booking.scene_name in (HOOK, END_CARD) for booking in bookings])
    is_read = is_end | [bool(booking.wordings) for booking in bookings]
    most = fps * pacing.LINGERING_SECONDS * np.where(is_read, 1, BARE_LINGERING_SHARE)
    room = np.maximum(most - wanted, 0) * (wishes == 0)
    wanted += room * np.clip((total - wanted.sum()) / max(room.sum(), 1), 0, 1)
    if (gives := (wishes == 0) & ~is_end).any() and total > wanted.sum():
        wanted[gives] += (total - wanted.sum()) / gives.sum()
    is_long = wanted * total / wanted.sum() > np.maximum(liked, LONG_HOLD_SECONDS) * fps + 1
    return wanted, [LONG_HOLD] * bool((is_long & (wishes == 0)).any())


def with_brisk_ends(
    bookings: Sequence[Booking], asked: Demands, most: Floats, total: int, fps: float
) -> Floats:
    """The most frames for each shot, so that the hook and the end card take up no slack."""
    most = most.copy()
    ends = (-1, END_CARD, pacing.MAX_END_CARD_SHARE * total), (0, HOOK, MAX_HOOK_SECONDS * fps)
    for place, scene, limit in ends:
        if bookings[place].scene_name == scene and not asked.wishes[place]:
            spoken = asked.least[place] if bookings[place].speech else asked.speech[place]
            left = total - float(np.delete(most, place).sum())
            most[place] = min(float(most[place]), max(int(limit), left, float(np.ceil(spoken)), 1))
    return most


def _rooms(leeways: Sequence[Leeway | None], fps: float) -> Floats:
    """The seconds of footage that each shot has."""
    return whole_frames(np.array([w.end - w.earliest if w else np.inf for w in leeways]), fps) / fps


def _taking_in(booking: Booking) -> float:
    """The seconds in which its words are read, and all its photos seen."""
    return max(booking.reading_seconds, pacing.seeing_seconds(len(booking.shot.pictures)))
