"""Putting a storyboard's cuts on the beat, as near its wishes as words and footage allow."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from promovid.analysis.music.features import MusicFeatures
from promovid.arrays import Floats
from promovid.design import promo_slots
from promovid.design.cutting import Cutter, pulled
from promovid.design.demands import Demands, demands, excess, line_runs, whole_frames
from promovid.design.pulse import even_pulse, musical_pulse
from promovid.design.scenes import Booking
from promovid.design.stage import Leeway, Stager
from promovid.errors import InputError
from promovid.formats.settings import PromoSettings, Settings
from promovid.formats.storyboard import END_CARD
from promovid.planning.rhythm.choice import (
    PROMO_TAIL_SECONDS,
    Aim,
    Playing,
    caveat,
    choose_passage,
    suiting_passage,
)
from promovid.planning.rhythm.cuts import MAX_TITLE_STRETCH, cut_points
from promovid.planning.rhythm.flurry import QUICK_SECONDS, halves_of
from promovid.planning.rhythm.montage import Timeline, frames_of, timeline_of
from promovid.planning.rhythm.pacing import (
    AD_SCENES,
    BRISK_AD_SHARE,
    FOOTAGE_SHARE,
    HURRIED_SHARE,
    ad_timeline,
    title_seconds,
)
from promovid.planning.rhythm.passage import Length, Passage
from promovid.planning.rhythm.uncut import EndOn
from promovid.planning.target import Target

# Shots are not left out to keep to a slower beat than this.
MAX_BEAT_SECONDS = 0.75
# Shorter than this, not even a shot that was asked for can be seen.
FLASH_SECONDS = 0.2
# Missing a firm wish costs this many times as much as another shot's length.
WISH_WEIGHT = 20
# In an ad, a bare picture bends before the hook, the end card or a shot with words.
SCENE_WEIGHT = 4
# After the music's close there is time for a title, a closing joke and a slate, but no more.
MAX_TAIL_SECONDS = 10.0


class Timing(NamedTuple):
    bookings: list[Booking]
    timeline: Timeline
    leeways: Sequence[Leeway | None]
    notices: list[str]


class Timer:
    def __init__(
        self,
        music: MusicFeatures | None,
        settings: Settings,
        target: Target,
        stager: Stager,
        *,
        is_designed: bool = False,
    ) -> None:
        """A promo that `is_designed` is timed by its scenes, and not by the music's own slots."""
        is_edited = isinstance(settings, PromoSettings) and settings.storyline != "paper"
        self._is_ad = is_designed and is_edited
        self._music, self._settings, self._target, self._stager = music, settings, target, stager
        self._fps, self._is_promo = float(target.fps), isinstance(settings, PromoSettings)
        self._follows_music = bool(music and not music.silent and settings.montage != "even")
        beat = 60 / music.tempo if music and music.tempo and settings.montage == "beats" else 0
        self._beat = beat * self._fps if beat <= MAX_BEAT_SECONDS else 0

    def on_cuts(self, bookings: Sequence[Booking], passage: Passage, cuts: list[int]) -> Timing:
        """For cuts that the shots are known to fill, so that no film need be looked at."""
        timeline = timeline_of(self._music, passage, cuts)
        leeways = self._leeways(bookings) if self._is_promo else [None] * len(bookings)
        return self._timing(bookings, timeline, leeways, [])

    def time(self, bookings: Sequence[Booking]) -> Timing:
        asked, everything = self._demands(bookings), bookings
        if passage := self._suiting(bookings, asked.wishes):
            return self.on_cuts(
                bookings, passage, [0, *np.cumsum(asked.wishes, dtype=int).tolist()]
            )
        timeline, wanted, notices = self._propose(bookings, asked)
        while spare := excess(
            bookings, asked.ringing(timeline.passage), timeline.cuts[-1] + self._beat / 2
        ):
            bookings = [booking for booking in bookings if booking not in spare]
            timeline, wanted, notices = self._propose(bookings, asked := self._demands(bookings))
        if left_out := ", ".join(b.shot.name for b in everything if b not in bookings):
            notices.append(f"The video is too short for every shot, and leaves out {left_out}.")
        total = timeline.cuts[-1]
        if len(bookings) > max(min(total / self._fps / FLASH_SECONDS, total), 1):
            raise InputError(
                f"{len(bookings)} shots that have words or were asked for do not fit in "
                f"{total / self._fps:.1f} s. Give a longer --duration, or fewer shots."
            )
        claims = np.maximum(
            [booking.shot.seconds or 0 for booking in bookings], asked.speech / self._fps
        )
        leeways = self._stager.leeways(bookings, claims, total / float(wanted.sum()))
        rooms = np.array([w.end - w.earliest if w else np.inf for w in leeways])
        if not self._target.exact and (asked.wishes > whole_frames(rooms, self._fps)).any():
            # A length that nobody asked for yields before a shot runs over a cut.
            asked = self._demands_within(bookings, rooms)
            timeline, wanted, _ = self._propose(bookings, asked)
        asked = asked.ringing(timeline.passage)
        most = self._most(bookings, leeways, asked, timeline.cuts[-1])
        if self._has_scenes(bookings):
            most = promo_slots.with_brisk_ends(bookings, asked, most, timeline.cuts[-1], self._fps)
        matters = [self._is_ad and bool(b.scene_name in AD_SCENES or b.wordings) for b in bookings]
        weights = np.where(asked.is_firm, WISH_WEIGHT, np.where(matters, SCENE_WEIGHT, 1))
        passage, total = timeline.passage, timeline.cuts[-1]
        if not asked.wishes.any() and any(b.wanted_start for b in bookings):
            starts = [b.wanted_start and b.wanted_start * self._fps for b in bookings]
            wanted, weights = pulled(wanted, starts, total), np.full(len(wanted), WISH_WEIGHT)
        strong = musical_pulse(timeline, 0, total, self._fps)[1] if self._is_ad else ()
        marks = self._marks(passage)
        if passage.close_frame and self._beat and len(marks) and asked.wishes[-1]:
            # A last shot that is to be shorter than the ring is cut where the beat would go on.
            silent = np.arange(passage.close_frame, total, self._beat)
            marks = np.union1d(marks[(marks < silent[0]) | (marks == total)], silent.round())
        quick = (asked.wishes < QUICK_SECONDS * self._fps) & (not self._is_promo)
        cutter = Cutter(asked, wanted, most, weights, marks, strong, self._fps, quick)
        shot, close = self._landing(bookings, asked.wishes), passage.close_frame
        cuts = cutter.cuts(total, (shot, close) if shot and close and not self._is_promo else None)
        return self._timing(bookings, replace(timeline, cuts=tuple(cuts)), leeways, notices)

    def _has_scenes(self, bookings: Sequence[Booking]) -> bool:
        """Whether an ad's scenes set its length. With clips alone, their footage does."""
        lengths = (self._stager.longest(b.shot) for b in bookings if b.shot.source)
        return self._is_ad and np.inf in lengths

    def _demands(self, bookings: Sequence[Booking]) -> Demands:
        longest = np.array([self._stager.longest(booking.shot) for booking in bookings])
        for booking, seconds in zip(bookings, longest, strict=True):
            if (
                seconds < min(FLASH_SECONDS, booking.shot.seconds or 1) - 0.001
                and booking.shot.start
            ):
                raise booking.shot.error(f"start: leaves only {seconds:.2f} s to show.")
        return self._demands_within(bookings, longest)

    def _demands_within(self, bookings: Sequence[Booking], longest: Floats) -> Demands:
        reading = self._reading(bookings)
        return demands(bookings, longest, reading, self._settings, self._fps, self._beat)

    def _reading(self, bookings: Sequence[Booking]) -> Floats:
        """The seconds that each shot's words need. An ad says its name and its offer twice."""
        reading = np.array([booking.reading_seconds for booking in bookings], float)
        if not (self._is_ad and isinstance(self._settings, PromoSettings)):
            return reading
        liked = promo_slots.ad_seconds(bookings, self._settings, self._target)
        shares = [BRISK_AD_SHARE if b.scene_name == END_CARD else 1 for b in bookings]
        return np.asarray(np.minimum(reading, liked * shares))

    def _leeways(self, bookings: Sequence[Booking]) -> list[Leeway | None]:
        claims = np.array([booking.shot.seconds or 0 for booking in bookings])
        return self._stager.leeways(bookings, claims, 1)

    def _suiting(self, bookings: Sequence[Booking], wishes: Floats) -> Passage | None:
        """An edit that lies on this track's beats already keeps every cut."""
        music, asked, cuts = self._music, self._target, np.cumsum(wishes)
        length = replace(asked, seconds=float(cuts[-1]) / self._fps)
        is_timed = wishes.all() and all(b.shot.seconds or not b.shot.source for b in bookings)
        if not is_timed or cuts[-1] != asked.frames(
            asked.seconds if asked.exact else length.wanted
        ):
            return None
        if music is None:
            return Passage(0, int(cuts[-1]), asked.fps)

        landing = int(cuts[self._landing(bookings, wishes) - 1])

        def suits(passage: Passage) -> bool:
            if not (self._is_promo or passage.close_frame in (None, landing)):
                return False
            heard = passage.heard(music)
            beats = frames_of(heard.beats if music.tempo else heard.peaks, passage)
            is_on_mark = np.isin(cuts, [*self._marks(passage), *beats])
            if not self._is_promo:
                is_quick = wishes < QUICK_SECONDS * self._fps
                is_on_mark |= is_quick & (np.isin(cuts, halves_of(beats)) | (not beats))
                is_on_mark |= cuts > (passage.close_frame or passage.frames)
            return not self._follows_music or bool(is_on_mark.all())

        aim, playing = self._aim(bookings, wishes, length.seconds), Playing.of(self._settings)
        return suiting_passage(music, length, aim, playing, suits)

    def _aim(self, bookings: Sequence[Booking], wishes: Floats, seconds: float) -> Aim:
        if self._is_promo:
            aim, last = Aim.of_promo(seconds), float(wishes[-1]) / self._fps
            return aim._replace(tail=(last, last)) if last < PROMO_TAIL_SECONDS[0] else aim
        title = max((n for n, booking in enumerate(bookings) if booking.is_title), default=-1)
        titled, tail = (
            float(wishes[first:].sum()) / self._fps
            for first in (title, self._landing(bookings, wishes))
        )
        # A trailer that is squeezed keeps as much of its title as one of that length would have.
        squeezed = tail * seconds * self._fps / float(wishes.sum())
        tail = min(tail, max(squeezed, title_seconds(seconds, has_cta=False)), seconds / 2)
        return Aim.of_trailer(titled, tail)

    def _propose(
        self, bookings: Sequence[Booking], asked: Demands
    ) -> tuple[Timeline, Floats, list[str]]:
        """A passage of the music, the frames that each shot would like of it, and notices."""
        settings, wanted, notices = self._settings, asked.wishes, list[str]()
        length: Length = self._target
        if not length.exact and any(booking.speech for booking in bookings):
            spoken = (asked.least.sum() + self._beat) / self._fps
            least = min(float(spoken), float(asked.most.sum()) / self._fps, length.max_seconds)
            length = replace(length, min_seconds=max(length.min_seconds, least))
        if isinstance(settings, PromoSettings) and not wanted.all() and self._has_scenes(bookings):
            liked = promo_slots.ad_seconds(bookings, settings, self._target)
            liked = np.maximum(liked, asked.speech / self._fps)
            load = promo_slots.ad_load(liked, wanted, self._leeways(bookings), self._fps)
            length = load.length(length, settings)
            timeline = ad_timeline(self._music, length, settings)
            total = timeline.cuts[-1]
            wanted, notices = promo_slots.ad_frames(bookings, liked, wanted, total, self._fps)
        elif isinstance(settings, PromoSettings) and not wanted.all():
            load = promo_slots.load_of(
                bookings, wanted, self._leeways(bookings), settings, self._target
            )
            length, count = load.length(length, settings), len(bookings)
            timeline = load.timeline(self._music, length, settings, range(count, count + 1))
            wanted, notices = promo_slots.wanted_frames(bookings, wanted, timeline.cuts, self._fps)
        else:
            if not length.exact:
                seconds = np.maximum(wanted, asked.least).sum() / self._fps
                footage = float(asked.most.sum()) / self._fps
                most = min(length.max_seconds, max(footage, length.min_seconds))
                length = replace(length, seconds=seconds, max_seconds=most)
            aim = self._aim(bookings, wanted, length.wanted)
            end_on: EndOn = "beats" if self._follows_music else None
            passage = choose_passage(self._music, length, aim, Playing.of(settings), end_on)
            timeline = timeline_of(self._music, passage, [0, passage.frames])
        cost = caveat(self._music, length, timeline.passage, settings.music_start)
        return timeline, wanted, [*filter(None, [cost]), *notices]

    def _most(
        self,
        bookings: Sequence[Booking],
        leeways: Sequence[Leeway | None],
        asked: Demands,
        total: int,
    ) -> Floats:
        """A video's shot keeps its start if it can, and runs over a cut only if it must."""
        is_film = not self._is_promo and any(leeways)  # whose cards do not take up all the slack
        cards = (
            np.ceil(MAX_TITLE_STRETCH * np.maximum(asked.wishes, asked.least))
            if is_film
            else np.inf
        )
        spans = [
            (w.end - (b.shot.start or 0), w.end - w.earliest, w.limit - w.earliest)
            if w
            else (np.nan,) * 3
            for b, w in zip(bookings, leeways, strict=True)
        ]
        in_place, earlier, over_cuts = np.where(
            np.isnan(spans).T, cards, whole_frames(np.array(spans).T, self._fps)
        )
        in_place = np.maximum(in_place, np.minimum(asked.wishes * asked.is_firm, earlier))
        for most, share in ((in_place, FOOTAGE_SHARE), (earlier, 1), (over_cuts, 1)):
            if share * most.sum() >= total:
                return np.asarray(most)
        target = self._target
        asker = "--duration" if target.exact or not target.platform else target.platform.name
        asker = "the voice" if self._settings.has_voice and not target.exact else asker
        raise InputError(
            f"there is too little footage: {over_cuts.sum() / self._fps:.1f} s, where {asker} "
            f"needs {total / self._fps:.4g} s. Add photos or clips, or shots to the storyboard."
        )

    def _landing(self, bookings: Sequence[Booking], wishes: Floats) -> int:
        """The shot on whose cut a trailer's music closes: its title, unless much follows that."""
        titles = (n for n, booking in enumerate(bookings) if booking.is_title)
        near = (n for n in titles if wishes[n:].sum() <= MAX_TAIL_SECONDS * self._fps)
        return max(near, default=len(bookings) - 1)

    def _marks(self, passage: Passage) -> Floats:
        """The frames on which a cut may fall. Without any, it may fall anywhere."""
        if not self._follows_music:
            return np.empty(0)
        points = cut_points(
            self._music and passage.heard(self._music),
            passage,
            on_beats=self._settings.montage == "beats",
        )
        return np.asarray(points.frames, float)

    def _timing(
        self,
        bookings: Sequence[Booking],
        timeline: Timeline,
        leeways: Sequence[Leeway | None],
        notices: list[str],
    ) -> Timing:
        placed = []
        for booking, (first, last), leeway in zip(
            bookings, pairwise(timeline.cuts), leeways, strict=True
        ):
            start = booking.shot.start or 0
            if leeway and last - first > whole_frames(leeway.end - start, self._fps):
                start = round(max(leeway.end - (last - first) / self._fps, leeway.earliest), 4)
            beats, strong_beats = (
                musical_pulse(timeline, first, last, self._fps)
                if self._music and self._music.tempo
                else even_pulse(last - first, self._fps)
            )
            timed = replace(booking, start_frame=first, frames=last - first, source_start=start)
            placed.append(replace(timed, beats=beats, strong_beats=strong_beats))
        self._check_lines(placed)
        return Timing(placed, timeline, leeways, [*notices, *self._shortfalls(placed, leeways)])

    def _check_lines(self, placed: Sequence[Booking]) -> None:
        if placed[0].shot.line_seconds[0] < -FLASH_SECONDS:
            raise placed[0].shot.error(
                "line: starts before the video does. Start this shot earlier."
            )
        for run, needed, speaker in line_runs(placed):
            is_cut_off = sum(booking.frames for booking in placed[run]) + 1 < needed * self._fps
            if is_cut_off and speaker.shot.line:
                raise speaker.shot.error(
                    f"line: needs {needed:.1f} s, and would be cut off or talked over. "
                    "Give a longer --duration, or more shots after it."
                )

    def _shortfalls(
        self, placed: Sequence[Booking], leeways: Sequence[Leeway | None]
    ) -> Iterator[str]:
        """Where every shot has a wish, all bend to a length together, as is to be expected."""
        bend_together = all(booking.shot.seconds for booking in placed) or not self._is_promo
        for booking, leeway, reading in zip(placed, leeways, self._reading(placed), strict=True):
            shot, seconds = booking.shot, booking.frames / self._fps
            where = shot.place or shot.name
            wish, longest = shot.seconds or seconds, self._stager.longest(shot)
            if abs(seconds - wish) > MAX_BEAT_SECONDS and (wish > longest or not bend_together):
                cause = "its video holds no more" if wish > longest else "of the video's length"
                cause = "of what is said over it" if booking.speech and seconds > wish else cause
                yield f"{where}: lasts {seconds:.1f} s, not {wish:g}, because {cause}."
            if leeway and booking.source_start + seconds > leeway.cut + 1 / self._fps:
                yield f"{where}: runs over the film's cut at {leeway.cut:.2f} s."
            if (
                seconds < HURRIED_SHARE * reading - self._beat / self._fps / 2
                and not booking.is_title
            ):
                yield "Some words pass too quickly to read. Give fewer words, or more time."
