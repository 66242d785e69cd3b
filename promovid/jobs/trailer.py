"""A trailer's files are read here, for its planner and for its design."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import cast

from promovid import limits
from promovid.analysis.film.focus import find_focus
from promovid.analysis.film.refine import refine, shots_around
from promovid.analysis.film.shots import find_shots
from promovid.analysis.film.survey import survey_film
from promovid.design.captions import draws_captions
from promovid.design.designer import Designed, Materials, design
from promovid.design.film import FilmFile, FilmStager
from promovid.design.palette import film_palette
from promovid.design.sound import Soundtrack
from promovid.errors import InputError
from promovid.formats.plan import Notes, Plan
from promovid.formats.preset import Request
from promovid.formats.settings import TrailerSettings
from promovid.formats.storyboard import TITLE, Shot
from promovid.geometry import WHOLE, Box
from promovid.jobs.keep import Kept, blaming
from promovid.jobs.production import Production, check_start
from promovid.jobs.trailer_direction import check_direction, read_direction
from promovid.jobs.trailer_sound import read_dialogue, read_soundtrack, sound_notices
from promovid.media.folder import Listing
from promovid.media.fonts import check_glyphs, find_font
from promovid.media.stills import is_still, still_size
from promovid.media.video import Video
from promovid.planning.attention import AttentionModel
from promovid.planning.proposal import Proposal
from promovid.planning.target import Target, targets
from promovid.planning.trailer import planner, revise
from promovid.planning.trailer.footage import Film, film_bounds
from promovid.planning.trailer.titles import film_title, folder_title
from promovid.training.shipped import load_attention
from promovid.values import parse_rate

MAX_LONG_SIDE, MAX_SHORT_SIDE = 1920, 1080
MAX_UNNOTICED_SECONDS = 0.5


class TrailerProduction(Production[TrailerSettings]):
    def __init__(
        self, film: Path, request: Request[TrailerSettings], kept: Kept | None = None
    ) -> None:
        if film.is_dir():
            raise InputError(
                f"{film}: is a folder. Give a film, or use 'promovid render' for a promo."
            )
        request = request.readmitting(
            kept and kept.settings, partial(planner.is_included, settings=request.settings)
        )
        super().__init__(film, request, kept)
        settings, self.listing = self.settings, Listing([film])
        with Video(film, threads=1) as video:
            size, rate = _default_frame((video.width, video.height), WHOLE), video.fps
            self._tag, self._has_sound = video.tags.get("title"), video.has_sound
        rate = max(rate / math.ceil(rate / limits.MAX_FPS), Fraction(1)).limit_denominator(1001)
        # By default the film's own picture, at most 1080p, and its rate.
        self.targets = targets(request, size=size, fps=parse_rate(rate))
        check_glyphs([settings.title, settings.cta, *settings.cards, *settings.quotes], self.font)
        self._narrowest = min(target.ratio for target in self.targets)
        self._survey = cache(survey_film)
        self._soundtracks: dict[object, Soundtrack] = {}

    def own_settings(self) -> TrailerSettings:
        return super().own_settings().without("title")  # the title's card holds it

    def propose(self, target: Target) -> list[Proposal]:
        settings, path = self.settings, self.source
        duration = self._duration_of(path)
        planner.check_ranges(path, duration, settings)
        check_direction(path, duration, settings)
        if not self.kept:
            planner.check_length(path, duration, settings, target)
        # Their faults are named before the film is analysed.
        self.logo_inks(self.shots, settings)
        soundtrack, model = self._soundtrack(settings), load_attention(settings.attention)
        music, survey = self.music, self._survey(path)
        bounds = film_bounds(survey, settings)
        film = Film(path, survey, partial(refine, path, survey), lambda: find_shots(path).shots)

        def directed() -> Film:
            seconds = planner.speech_seconds(settings, target.seconds, bounds)
            dialogue = read_dialogue(soundtrack, settings, bounds, seconds=seconds)
            direction = read_direction(path, survey, settings)
            return replace(film, dialogue=dialogue, direction=direction)

        if self.kept:
            return self._revised(self.kept, film, directed, target, model)
        title = settings.title
        if title is None:
            title = film_title(self._tag, path.stem, folder_title(path.absolute()))
        film = directed()
        found = planner.plan_trailers(
            film, music, settings, target, model, title=title, ratio=self._narrowest
        )
        notices = sound_notices(
            settings,
            soundtrack,
            bounds,
            found[0].shots,
            has_sound=self._has_sound,
            dialogue=film.dialogue,
        )
        if not title and settings.title is None and not settings.title_at:
            notices.append(f"{path.name} has no title in its name or its tags. Give --title.")
        return [proposal._replace(notices=(*proposal.notices, *notices)) for proposal in found]

    def design(
        self,
        shots: Sequence[Shot],
        settings: TrailerSettings,
        target: Target,
        timed_as: Plan | None,
    ) -> Designed:
        survey = self._survey(self.source)
        if not (settings.size or settings.aspect or settings.platform):
            width, height = _default_frame(survey.size, survey.content)
            target = replace(target, width=width, height=height)
        captioned = {"burn_captions": draws_captions(settings, target)}
        soundtrack = self._soundtrack(settings.model_copy(update=captioned))
        stager = FilmStager(
            self._film_files(shots),
            {self.source: film_bounds(survey, settings).barred},
            lambda path, windows: shots_around(path, self._survey(path), windows),
            lambda path, spans: find_focus(path, self._survey(path), spans),
        )
        for shot in shots:
            if shot.line and (not self._has_sound or shot.line.end > survey.duration + 0.1):
                raise shot.error(f"line: {self.source.name} has no sound at that time.")
        palette = film_palette(settings, target, self.look.colours, self.logo_inks(shots, settings))
        heard = None if settings.film_audio == "off" else soundtrack
        materials = Materials(
            stager,
            palette,
            find_font(settings.font),
            self.track,
            self.music,
            heard,
            self.voice_of(settings),
        )
        plan, notices = design(shots, settings, self.look, target, materials, timed_as=timed_as)
        wished = sum(shot.seconds or math.nan for shot in shots)
        if (
            self.kept
            and not self.request.options.duration
            and settings.duration
            and abs(wished - settings.duration) > MAX_UNNOTICED_SECONDS
        ):
            notices.append(
                f"The shots add up to {wished:.1f} s, and are fitted to a duration of "
                f"{settings.duration:g}. Delete that setting to let them set the length."
            )
        if isinstance(settings.voice, Path) and any(shot.line for shot in shots):
            notices.append(f"The film's lines are left out, since {settings.voice.name} is heard.")
        ink = palette.ink(palette.accent)
        if settings.text_colour not in (None, ink) and any(shot.card for shot in shots):
            notices.append(
                f"--text-colour {settings.text_colour} would be lost on the {palette.accent} "
                f"cards, so their words are {ink}. Give another --text-colour or --colour."
            )
        return Designed(plan, notices)

    def scored(self, plan: Plan, shots: Sequence[Shot]) -> tuple[Notes, float]:
        """Only the planner knows a shot's loss, so a storyboard's trailer has no score."""
        losses = [shot.loss for shot in shots if shot.source and shot.scene != TITLE]
        total = round(sum(filter(None, losses)), 4)
        return Notes(kind="trailer", score=None if None in losses else total), total / plan.duration

    def _soundtrack(self, settings: TrailerSettings) -> Soundtrack:
        key = settings.film_audio, settings.subtitles, settings.audio_track, settings.burn_captions
        if key not in self._soundtracks:
            self._soundtracks[key] = read_soundtrack(
                self.source, settings, has_sound=self._has_sound
            )
        return self._soundtracks[key]

    def _film_files(self, shots: Sequence[Shot]) -> dict[Path, FilmFile]:
        files = {}
        for shot in shots:
            if shot.source and shot.source not in files:
                with blaming(shot):
                    files[shot.source] = self._film_file(shot.source)
            if shot.source:
                check_start(shot, files[shot.source].duration)
        return files

    def _film_file(self, path: Path) -> FilmFile:
        if is_still(path):
            return FilmFile(still_size(path), WHOLE, None)
        survey = self._survey(path)
        return FilmFile(survey.size, survey.content, survey.duration)

    def _revised(
        self,
        kept: Kept,
        film: Film,
        directed: Callable[[], Film],
        target: Target,
        model: AttentionModel,
    ) -> list[Proposal]:
        """Speech and wishes are looked for only if a shot is to be chosen anew."""
        settings, options = self.settings, self.request.options
        is_stricter = (
            options.given.get("spoiler_guard", 0)
            > cast(TrailerSettings, kept.settings).spoiler_guard
        )
        bounds = film_bounds(film.survey, settings)
        barred = [*bounds.excluded, *filter(None, [options.title_at])]
        barred += [(bounds.spoiler_start, math.inf)] * is_stricter
        shots, notices = revise.reworded(self.shots, film.path, settings, options, barred)
        struck = revise.struck_shots(shots, self.shots, film, barred, settings)
        is_directed = bool(options.more or options.less)
        if struck or settings.include or is_directed:
            film = directed()
            notices += (
                *(() if is_stricter or options.title_at else self.strikes(struck)),
                *film.direction.notices,
            )
            proposals = revise.revise(
                shots,
                struck,
                film,
                settings,
                target,
                model,
                ratio=self._narrowest,
                is_directed=is_directed,
            )
            return [proposal._replace(notices=notices) for proposal in proposals]
        dropped = planner.out_of_bounds(film, bounds)
        dropped += tuple(
            n for n in (kept.plan.notes.dropped if kept.plan else ()) if n not in dropped
        )
        return [Proposal(shots, dropped, notices)] * settings.variants


def _default_frame(size: Sequence[int], content: Box) -> tuple[int, int]:
    scale = min(MAX_LONG_SIDE / max(size), MAX_SHORT_SIDE / min(size), 1)
    sides = size[0] * content.width * scale, size[1] * content.height * scale
    width, height = (max(2 * round(side / 2), limits.MIN_OUTPUT_SIDE) for side in sides)
    return width, height
