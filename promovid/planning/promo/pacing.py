"""How long a promo is, how many slots it has, and how they bend to clips and words."""

import math
from dataclasses import replace

import numpy as np

from promovid import progress
from promovid.errors import InputError
from promovid.planning.promo.schedule import (
    Booking,
    available_frames,
    retimed,
)
from promovid.planning.promo.script import (
    closing_lines,
    middle_lines,
    opening_lines,
    reading_seconds,
)
from promovid.planning.promo.supply import Brief, Supply
from promovid.planning.rhythm.montage import Timeline, promo_timeline

# With few shots each is held this much longer than the preset's pace; then the video ends sooner.
LONGEST_HOLD = 1.4
MIN_SECONDS = 4.0
# A short video quickens a slow preset, so as to show about this many shots.
MIN_SHOTS = 3.5
# Details take less time to see than overviews: a late shot's length as a share of an early one's.
QUICKENING = 0.6
END_CARD_SECONDS, CLOSING_SECONDS = 3.0, 2.0
# Without --duration, a video of clips alone uses this share of them, so that cuts can find beats.
FOOTAGE_SHARE = 0.85
# Words may have this share of their reading time before a cut is moved, and this before a notice.
READABLE_SHARE, HURRIED_SHARE = 0.9, 0.65
# However much the words need, a shot keeps this share of the mean length.
MIN_SHARE_OF_MEAN = 0.35
# Held longer than this, a photo has outstayed its welcome.
LONG_HOLD_SECONDS = 5.0
MIN_PACE_SECONDS = 0.5


def plan_timeline(brief: Brief, supply: Supply, variant: int) -> Timeline:
    settings, target = brief.settings, brief.target
    pace, said = settings.shot_seconds, middle_lines(settings, brief.choices)
    closing = 0.0 if brief.is_paper else CLOSING_SECONDS
    if closing_lines(settings) or brief.mark:
        closing = max(END_CARD_SECONDS, reading_seconds(closing_lines(settings)))
    # What the words and the pinned shots need, whatever the pace.
    reserved = max(len(said), len(brief.choices.required))
    worded = [opening_lines(settings), *([line] for line in said), *[()] * (reserved - len(said))]
    needed = closing + sum(max(pace, reading_seconds(own)) for own in worded)
    footage = float(
        sum(available_frames(take.item, target.fps) for take in supply.takes) / target.fps
    )
    seconds = _seconds(brief, supply, closing, needed if reserved else 0, footage)
    slots = min(supply.slots, settings.max_shots or supply.slots)
    if said:
        slots = min(slots, 2 + reserved + max(round((seconds - needed) / pace), 0))
    if not brief.is_paper:
        pace = min(pace, max(seconds / MIN_SHOTS, MIN_PACE_SECONDS))
    is_tight = reserved and needed > seconds - pace
    return promo_timeline(
        brief.music,
        fps=target.fps,
        seconds=seconds,
        exact=target.exact or (seconds < MIN_SECONDS and math.isfinite(footage)),
        # A quick pace under a cap gives just that many slots.
        shot_seconds=max(min(pace, seconds / (reserved + 4)), MIN_PACE_SECONDS)
        if is_tight
        else pace,
        quickening=1 if said or brief.is_paper else QUICKENING,
        max_slots=min(slots, reserved + 2) if is_tight else slots,
        closing_seconds=min(closing, seconds / 3),
        min_seconds=target.min_seconds,
        max_seconds=min(target.max_seconds, footage),
        montage=settings.montage,
        music_start=settings.music_start,
        take=variant + settings.seed,
    )


def _seconds(brief: Brief, supply: Supply, closing: float, needed: float, footage: float) -> float:
    """The length to aim for: what was asked, less if shots are few, more if words are many."""
    target, pace = brief.target, brief.settings.shot_seconds
    least = target.seconds if target.exact else target.min_seconds
    if round(least * target.fps) > footage * target.fps + 0.5:
        asker = "--duration" if target.exact or not target.platform else target.platform.name
        raise InputError(
            f"{supply.takes[0].item.source.parent}: has too little footage: {footage:.1f} s, where "
            f"{asker} needs {least:g} s. Add photos or clips."
        )
    if target.exact:
        return target.seconds
    hold = pace if brief.is_paper else LONGEST_HOLD * pace
    windows = [take.item.features.window for take in supply.takes if take.item.features.window]
    held = hold * (supply.slots - len(windows)) + sum(end - start for start, end in windows)
    held = held if brief.is_paper else max(held + max(closing - hold, 0), MIN_SECONDS)
    seconds = max(min(target.seconds, held), needed)
    most = footage if len(supply.takes) == 1 else FOOTAGE_SHARE * footage
    return max(min(seconds, most, target.max_seconds), least)


def with_enough_footage(
    brief: Brief, supply: Supply, bookings: list[Booking], total: int
) -> list[Booking]:
    """A photo can be held for any time, but clips may need more shots than the music has slots."""
    fps = brief.target.fps
    bookings = list(bookings)
    used = [booking.take for booking in bookings]
    spare = sorted(
        (t for t in supply.takes if t not in used), key=lambda t: available_frames(t.item, fps)
    )
    while (
        spare and FOOTAGE_SHARE * sum(available_frames(b.take.item, fps) for b in bookings) < total
    ):
        bookings.insert(
            max(len(bookings) - 1, 1), replace(bookings[0], take=spare.pop(), role="shot")
        )
    return bookings


def paced(brief: Brief, bookings: list[Booking], timeline: Timeline) -> list[Booking]:
    """The music's own cuts, unless a clip runs out, words cannot be read, or holds are long."""
    fps, rate = brief.target.fps, float(brief.target.fps)
    frames = np.array([booking.frames for booking in bookings], float)
    most = np.array([available_frames(booking.take.item, fps) for booking in bookings])
    reading = rate * np.array([reading_seconds(booking.lines) for booking in bookings])
    total = timeline.cuts[-1]
    # Shots that were added for want of footage have no slots, so all start level.
    wanted = frames.copy() if frames.sum() == total else np.full_like(frames, total / len(frames))
    is_held = np.array([booking.role not in ("opening", "colourway") for booking in bookings])
    is_held &= np.isinf(most)
    if (frames[is_held] > LONG_HOLD_SECONDS * rate).any():
        wanted[is_held] = frames[is_held].mean()
        if wanted[is_held].max() > LONG_HOLD_SECONDS * rate:
            progress.notice("Each photo is held for long. More photos or fewer words would help.")
    if (frames < READABLE_SHARE * reading).any():
        # The shots without words give up the time.
        wanted, silent = np.maximum(wanted, reading), reading == 0
        excess = (wanted.sum() - total) / max(wanted[silent].sum(), 1)
        wanted[silent] *= np.clip(1 - excess, 0.5, 1)
        wanted = np.maximum(wanted, MIN_SHARE_OF_MEAN * wanted.mean())
    if (wanted != frames).any() or (frames > most).any() or frames.sum() != total:
        bookings = retimed(bookings, wanted, timeline, fps)
    if any(b.frames < HURRIED_SHARE * needed for b, needed in zip(bookings, reading, strict=True)):
        progress.notice("Some words pass too quickly to read. Give fewer words, or more time.")
    return bookings
