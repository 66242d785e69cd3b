"""Putting a storyboard's cuts on the beat, as near its wishes as words and footage allow."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np

from promovid.analysis.music.features import MusicFeatures
from promovid.arrays import Floats
from promovid.design.scenes import Booking
from promovid.design.stage import Leeway, Stager
from promovid.errors import InputError
from promovid.formats.settings import PromoSettings, Settings, TrailerSettings
from promovid.formats.storyboard import COLOURWAYS, END_CARD, HOOK, OWN_TITLE, TITLE
from promovid.planning.rhythm import pacing
from promovid.planning.rhythm.cuts import MAX_TITLE_STRETCH, MIN_SLOT_SECONDS, cut_points
from promovid.planning.rhythm.montage import Timeline, frames_of, timeline_of
from promovid.planning.rhythm.passage import (
    Length,
    Merit,
    Passage,
    build_up,
    caveat,
    choose_passage,
    strength,
    suiting_passage,
)
from promovid.planning.rhythm.retime import shares, snapped
from promovid.planning.target import Target

# A promo grows before its shots without words are squeezed to less than this share of its pace.
MIN_PACE_SHARE = 0.7
# Rather than be squeezed to less than this share of its wish, or under a beat, a shot is left out.
MIN_WISH_SHARE, MAX_BEAT_SECONDS = 0.35, 0.75
# Shorter than this, not even a shot that was asked for can be seen.
FLASH_SECONDS = 0.2
# Words may have this share of their reading time before a cut is moved, and this before a notice.
READABLE_SHARE, HURRIED_SHARE = 0.9, 0.65
# However much the words need, a shot keeps this share of the mean length.
MIN_SHARE_OF_MEAN = 0.35
# Held longer than this, a photo has outstayed its welcome.
LONG_HOLD_SECONDS = 5.0
# Where only some shots have a wish, missing it costs this many times as much.
WISH_WEIGHT = 20


class Timing(NamedTuple):
    bookings: list[Booking]
    timeline: Timeline
    leeways: list[Leeway | None]
    notices: list[str]


class Timer:
    def __init__(
        self, music: MusicFeatures | None, settings: Settings, target: Target, stager: Stager
    ) -> None:
        self._music, self._settings, self._target, self._stager = music, settings, target, stager
        self._fps = float(target.fps)

    def on_cuts(self, bookings: Sequence[Booking], music_start: float, cuts: list[int]) -> Timing:
        """For cuts that the shots are known to fill."""
        timeline = timeline_of(self._music, Passage(music_start, cuts[-1], self._target.fps), cuts)
        leeways: list[Leeway | None] = [None] * len(bookings)
        if isinstance(self._settings, PromoSettings):  # whose transitions need to know
            leeways = self._stager.leeways(bookings, 1)
        return Timing(self._placed(bookings, cuts, leeways), timeline, leeways, [])

    def time(self, bookings: Sequence[Booking]) -> Timing:
        wishes = self._wishes(bookings)
        if wishes.all() and (passage := self._suiting(bookings, wishes)):
            return self.on_cuts(
                bookings, passage.start, [0, *accumulate(wishes.astype(int).tolist())]
            )
        timeline, wanted, notices = self._propose(bookings, wishes)
        if spare := self._excess(bookings, wishes, timeline.cuts[-1]):
            left_out = ", ".join(booking.shot.name for booking in spare)
            bookings = [booking for booking in bookings if booking not in spare]
            timeline, wanted, notices = self._propose(bookings, wishes := self._wishes(bookings))
            notices.append(f"The video is too short for every shot, and leaves out {left_out}.")
        total = timeline.cuts[-1]
        if len(bookings) > max(total / self._fps / FLASH_SECONDS, 1):
            raise InputError(
                f"{len(bookings)} shots that have words or lines do not fit in "
                f"{total / self._fps:.1f} s. Give a longer --duration, or fewer shots."
            )
        leeways = self._stager.leeways(bookings, total / wanted.sum())
        most, runs_on = self._most(bookings, leeways, wanted, total)
        least = np.minimum(self._least(bookings, wishes), most)
        least *= min(total / least.sum(), 1)
        is_firm = (wishes > 0) & (not wishes.all())
        firm = np.minimum(wishes, most)
        low, high = np.where(is_firm, firm, least), np.where(is_firm, firm, most)
        if not low.sum() <= total <= high.sum():
            low, high = least, most
        lengths = shares(wanted, low, high, total)
        cuts = snapped(
            lengths,
            least=np.minimum(least, lengths),
            most=most,
            weights=np.where(is_firm, WISH_WEIGHT, 1),
            marks=self._marks(timeline),
            fps=self._fps,
        )
        placed = self._placed(bookings, cuts, leeways)
        if runs_on:
            notices.append("The shots are too short for this length, so some run on over a cut.")
        if any(
            b.frames < HURRIED_SHARE * self._fps * b.reading_seconds
            for b in placed
            if b.scene_name != TITLE
        ):
            notices.append("Some words pass too quickly to read. Give fewer words, or more time.")
        return Timing(placed, replace(timeline, cuts=tuple(cuts)), leeways, notices)

    def _wishes(self, bookings: Sequence[Booking]) -> Floats:
        """In frames, and 0 where the music is to decide. A line gets the time that it takes."""
        seconds = np.array([booking.shot.seconds or 0 for booking in bookings], float)
        if isinstance(settings := self._settings, TrailerSettings):
            paces = np.linspace(
                settings.opening_shot_seconds, settings.climax_shot_seconds, len(seconds)
            )
            title = pacing.title_seconds(math.inf, has_cta=bool(settings.cta))
            usual = [
                title
                if b.scene_name in (TITLE, OWN_TITLE)
                else max(pace, b.reading_seconds, _line_end(b))
                for b, pace in zip(bookings, paces, strict=True)
            ]
            seconds = np.where(seconds > 0, seconds, usual)
            for run, needed in _line_runs(bookings):
                seconds[run] *= max(needed / seconds[run].sum(), 1)
        return np.asarray(np.where(seconds > 0, np.maximum(np.round(seconds * self._fps), 1), 0))

    def _suiting(self, bookings: Sequence[Booking], wishes: Floats) -> Passage | None:
        """An edit that lies on this track's beats already keeps every cut."""
        music, asked, cuts = self._music, self._target.length, np.cumsum(wishes)
        length = replace(asked, seconds=float(cuts[-1]) / self._fps)
        if cuts[-1] != asked.frames(asked.seconds if asked.exact else length.wanted):
            return None
        if any(
            b.shot.source and self._stager.overruns(b, wish / self._fps)
            for b, wish in zip(bookings, wishes, strict=True)
        ):
            return None
        if music is None:
            return Passage(0, int(cuts[-1]), asked.fps)

        def suits(passage: Passage) -> bool:
            if music.silent or self._settings.montage == "even":
                return True
            points = cut_points(music, passage, on_beats=self._settings.montage == "beats")
            marks = [
                *points.frames,
                *frames_of(music.beats if music.tempo else music.peaks, passage),
            ]
            return bool(np.isin(cuts, marks).all())

        start, take = self._settings.music_start, self._settings.seed
        return suiting_passage(
            music, length, self._merit(bookings, wishes), suits, music_start=start, take=take
        )

    def _merit(self, bookings: Sequence[Booking], wishes: Floats) -> Merit:
        if isinstance(self._settings, PromoSettings):
            return strength
        titles = (n for n, b in enumerate(bookings) if b.scene_name in (TITLE, OWN_TITLE))
        return partial(build_up, title_seconds=wishes[max(titles, default=-1) :].sum() / self._fps)

    def _propose(
        self, bookings: Sequence[Booking], wishes: Floats
    ) -> tuple[Timeline, Floats, list[str]]:
        """A passage of the music, and the frames that each shot would like of it."""
        settings, asked = self._settings, self._target.length
        if isinstance(settings, PromoSettings) and not wishes.all():
            return self._propose_promo(bookings, wishes, settings)
        length = asked if asked.exact else replace(asked, seconds=wishes.sum() / self._fps)
        length = replace(
            length,
            max_seconds=min(length.max_seconds, max(self._footage(bookings), length.min_seconds)),
        )
        passage = choose_passage(
            self._music,
            length,
            self._merit(bookings, wishes),
            end_on=None if settings.montage == "even" else "beats",
            music_start=settings.music_start,
            take=settings.seed,
        )
        timeline = timeline_of(self._music, passage, [0, passage.frames])
        return timeline, wishes, self._caveats(length, timeline)

    def _propose_promo(
        self, bookings: Sequence[Booking], wishes: Floats, settings: PromoSettings
    ) -> tuple[Timeline, Floats, list[str]]:
        slots = np.array(_slot_shares(bookings))
        load = self._load(bookings, slots, settings)
        length, count = load.length(self._target.length, settings), round(slots.sum())
        timeline = load.timeline(self._music, length, settings, range(count, count + 1))
        cuts, notices = timeline.cuts, self._caveats(length, timeline)
        frames = np.diff(
            np.interp(np.r_[0, np.cumsum(slots)], np.linspace(0, count, len(cuts)), cuts)
        )
        wanted = frames.copy()
        is_held = np.array(
            [b.scene_name not in (HOOK, COLOURWAYS) and b.shot.start is None for b in bookings]
        )
        is_held &= wishes == 0
        if (frames[is_held] > LONG_HOLD_SECONDS * self._fps).any():
            wanted[is_held] = frames[is_held].mean()
            if wanted[is_held].max() > LONG_HOLD_SECONDS * self._fps:
                notices.append(
                    "Each photo is held for long. More photos or fewer words would help."
                )
        reading = self._fps * np.array([booking.reading_seconds for booking in bookings])
        if wishes.any() or (frames < READABLE_SHARE * reading).any():
            # The shots without words give up the time.
            wanted = np.where(wishes > 0, wishes, np.maximum(wanted, reading))
            silent = (reading == 0) & (wishes == 0)
            excess = (wanted.sum() - cuts[-1]) / max(wanted[silent].sum(), 1)
            wanted[silent] *= np.clip(1 - excess, 0.5, 1)
            wanted = np.maximum(wanted, MIN_SHARE_OF_MEAN * wanted.mean() * slots)
        return timeline, wanted, notices

    def _load(
        self, bookings: Sequence[Booking], slots: Floats, settings: PromoSettings
    ) -> pacing.Load:
        pace = min(settings.shot_seconds, self._target.seconds / pacing.MIN_SHOTS)
        needs, holds, closing = [], [], 0.0
        leeways = self._stager.leeways(bookings, 1)
        for booking, share, leeway in zip(bookings, slots, leeways, strict=True):
            shot, reading = booking.shot, booking.reading_seconds
            need = max(pace, reading) if reading else MIN_PACE_SHARE * pace * share
            if booking is bookings[-1] and booking.scene_name == END_CARD:
                need = closing = shot.seconds or max(pacing.closing_seconds(settings), reading)
            hold = leeway.end - leeway.earliest if leeway else pacing.longest_hold(settings) * share
            needs.append(shot.seconds or min(need, hold if leeway else need))
            holds.append(shot.seconds or hold)
        has_points = any(booking.shot.text or booking.shot.caption for booking in bookings)
        return pacing.Load(sum(needs), holds, self._footage(bookings), has_points, closing)

    def _footage(self, bookings: Sequence[Booking]) -> float:
        """How long a promo's shots can last. A film is taken to be long enough."""
        if not isinstance(self._settings, PromoSettings):
            return math.inf
        leeways = self._stager.leeways(bookings, 1)
        return sum(self._frames(w.earliest, w.end) if w else math.inf for w in leeways) / self._fps

    def _frames(self, start: float, end: float) -> int:
        return max(int((end - start) * self._fps + 0.05), 1)

    def _caveats(self, length: Length, timeline: Timeline) -> list[str]:
        return [
            *filter(
                None, [caveat(self._music, length, timeline.cuts[-1], self._settings.music_start)]
            )
        ]

    def _least(self, bookings: Sequence[Booking], wishes: Floats) -> Floats:
        """The frames below which a shot is not worth having, or its line would be chopped."""
        needs = [
            0
            if b.shot.source and not b.shot.line
            else max(b.reading_seconds * HURRIED_SHARE, _line_end(b))
            for b in bookings
        ]
        least = np.maximum(MIN_WISH_SHARE * wishes, self._fps * np.maximum(needs, MIN_SLOT_SECONDS))
        for run, needed in _line_runs(bookings):
            least[run] = np.maximum(
                least[run], np.ceil(needed * self._fps * wishes[run] / wishes[run].sum())
            )
        return np.asarray(np.where(wishes > 0, np.minimum(least, wishes), least))

    def _excess(self, bookings: Sequence[Booking], wishes: Floats, total: int) -> list[Booking]:
        """As few shots as must go, evenly spread among those that carry nothing but a picture."""
        tempo = self._music and self._music.tempo
        beat = self._fps * 60 / tempo if tempo and 60 / tempo <= MAX_BEAT_SECONDS else 0
        least = np.maximum(self._least(bookings, wishes), np.minimum(wishes, beat))
        spare = [n for n, b in enumerate(bookings[1:-1], 1) if not (b.wordings or b.shot.line)]
        if not spare or least.sum() <= total:
            return []
        count = min(math.ceil((least.sum() - total) / least[spare].mean()), len(spare))
        return [bookings[spare[int((n + 0.5) * len(spare) / count)]] for n in range(count)]

    def _most(
        self,
        bookings: Sequence[Booking],
        leeways: Sequence[Leeway | None],
        wanted: Floats,
        total: int,
    ) -> tuple[Floats, bool]:
        """A video's shot keeps its start if it can, and runs over a cut only if it must."""
        is_film = isinstance(self._settings, TrailerSettings) and any(leeways)
        still = np.ceil(MAX_TITLE_STRETCH * wanted) if is_film else np.full(len(wanted), np.inf)
        spans = [
            w and ((b.shot.start or 0, w.end), (w.earliest, w.end), (w.earliest, w.limit))
            for b, w in zip(bookings, leeways, strict=True)
        ]
        for step, share in enumerate((pacing.FOOTAGE_SHARE, 1, 1)):
            most = np.array(
                [
                    self._frames(*own[step]) if own else cap
                    for own, cap in zip(spans, still, strict=True)
                ],
                float,
            )
            if share * most.sum() >= total:
                return most, step == 2
        target = self._target
        asker = "--duration" if target.exact or not target.platform else target.platform.name
        raise InputError(
            f"there is too little footage: {most.sum() / self._fps:.1f} s, where {asker} needs "
            f"{total / self._fps:.3g} s. Add photos or clips, or shots to the storyboard."
        )

    def _marks(self, timeline: Timeline) -> Floats:
        """Where a cut may fall. Without any, it may fall anywhere."""
        music, montage = self._music, self._settings.montage
        if music is None or music.silent or montage == "even":
            return np.empty(0)
        passage = Passage(timeline.music_start, timeline.cuts[-1], self._target.fps)
        return np.asarray(cut_points(music, passage, on_beats=montage == "beats").frames, float)

    def _placed(
        self, bookings: Sequence[Booking], cuts: Sequence[int], leeways: Sequence[Leeway | None]
    ) -> list[Booking]:
        placed = []
        for booking, (first, last), leeway in zip(bookings, pairwise(cuts), leeways, strict=True):
            start = booking.shot.start or 0
            if leeway and last - first > self._frames(start, leeway.end):
                start = round(max(leeway.end - (last - first) / self._fps, leeway.earliest), 4)
            placed.append(
                replace(booking, start_frame=first, frames=last - first, source_start=start)
            )
        return placed


def _slot_shares(bookings: Sequence[Booking]) -> list[float]:
    """A shot takes one of the music's slots, but the colours of a run share theirs."""
    found = []
    for is_run, group in groupby(booking.is_colour for booking in bookings):
        count = len(list(group))
        found += [pacing.run_slots(count) / count if is_run else 1.0] * count
    return found


def _line_end(booking: Booking) -> float:
    """In seconds from the start of its shot."""
    line = booking.shot.line
    return (
        line.end - (booking.shot.start or 0 if booking.shot.is_in_step else line.start)
        if line
        else 0
    )


def _line_runs(bookings: Sequence[Booking]) -> list[tuple[slice, float]]:
    """The shots from each line's up to the next line's, and the seconds that they must last."""
    spoken = [number for number, booking in enumerate(bookings) if booking.shot.line]
    return [(slice(a, b), _line_end(bookings[a])) for a, b in pairwise([*spoken, len(bookings)])]
