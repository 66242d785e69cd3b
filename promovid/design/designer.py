"""The one designer: it books scenes, times them, and stacks each clip's layers."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, pairwise
from pathlib import Path
from typing import NamedTuple, cast

from promovid.analysis.music.features import MusicFeatures
from promovid.design import motion
from promovid.design.captions import band_height, captions_of, draws_captions, is_for_feeds
from promovid.design.effects import effects_of
from promovid.design.music import line_level_db, scored
from promovid.design.narration import Voice, narrated, voice_sounds
from promovid.design.palette import Palette
from promovid.design.scenes import Booking, Brand, book, unshown
from promovid.design.sound import Soundtrack
from promovid.design.stage import Leeway, Staged, Stager
from promovid.design.timing import Timer, Timing
from promovid.design.type import Typesetter
from promovid.files.drawn import BRAND_WORDS
from promovid.formats.layouts import Join
from promovid.formats.look import Look
from promovid.formats.plan import VERSION, Clip, Plan, Sound, Transition
from promovid.formats.prices import saving, states_saving
from promovid.formats.scoring import Arc
from promovid.formats.settings import PromoSettings, Settings
from promovid.formats.storyboard import Shot
from promovid.planning.rhythm.pacing import FOOTAGE_SHARE
from promovid.planning.rhythm.passage import Passage
from promovid.planning.rhythm.routes import Jump
from promovid.planning.target import Target
from promovid.span import Span

Sounds = tuple[Sound, ...]


@dataclass(frozen=True)
class Materials:
    """What has been read and measured for a design, which itself opens no file."""

    stager: Stager
    palette: Palette
    font: Path | None = None
    track: Path | None = None
    music: MusicFeatures | None = None
    soundtrack: Soundtrack | None = None
    voice: Voice | None = None


class Designed(NamedTuple):
    plan: Plan
    notices: list[str]


def design(
    shots: Sequence[Shot],
    settings: Settings,
    look: Look,
    target: Target,
    materials: Materials,
    *,
    timed_as: Plan | None = None,
) -> Designed:
    """`timed_as` is an earlier plan of as many shots, whose cuts and passage of music hold."""
    is_promo, fps = isinstance(settings, PromoSettings), float(target.fps)
    brand: Brand = {"logo": settings.logo, "cta": settings.cta}
    if isinstance(settings, PromoSettings):
        words = cast(Brand, {role: getattr(settings, role) for role in BRAND_WORDS})
        brand = {**brand, **words, "saving": _saving(settings)}
    bookings = book(shots, "promo" if is_promo else "trailer", look, brand)
    notices, voice = list[str](), materials.voice
    if voice:
        ends = {b.shot.source: materials.stager.longest(b.shot) for b in reversed(bookings)}
        footage = FOOTAGE_SHARE * sum(ends.values()) if is_promo else math.inf
        bookings, notices = narrated(bookings, voice, target, footage)
        if target.platform and target.platform.sound_removed:
            notices.append(f"{target.platform.name} removes the sound, so nobody hears the voice.")
    timer = Timer(
        materials.music, settings, target, materials.stager, is_designed=is_promo and look.restages
    )
    timing = (
        timer.on_cuts(bookings, _passage_of(timed_as), timed_as.cuts)
        if timed_as
        else timer.time(bookings)
    )
    is_arced = materials.track and materials.music and not settings.uncut_music
    arc = look.sound.arcs["promo" if is_promo else "trailer"] if is_arced else None
    speech = _speech(timing, materials, arc, fps)
    has_words = any(sound.words for sounds in speech for sound in sounds)
    for_feeds = is_for_feeds(settings, target)
    if draws_captions(settings, target) and has_words:
        target = replace(target, caption_height=band_height(look, for_feeds=for_feeds))
    elif settings.burn_captions:
        notices.append("Nothing is said, so there are no captions to draw.")
    typesetter = Typesetter(look, target, materials.palette, materials.font)
    staged = materials.stager.stage(timing.bookings, typesetter)
    plan = Plan(
        version=VERSION,
        fps=target.fps,
        width=target.width,
        height=target.height,
        clips=tuple(_clips(timing, settings, typesetter, staged, speech)),
        platform=target.platform and target.platform.name,
    )
    if materials.track and materials.music:
        music = (
            timed_as.music
            if timed_as
            else scored(materials.track, materials.music, timing, arc, _speech_levels(plan))
        )
        plan = plan.model_copy(update={"music": music})
        if settings.effects == "on" and not materials.music.silent:
            plan = _with(plan, "sounds", effects_of(plan, look.sound))
    if target.caption_height:
        faces = [staged[b].faces if b in staged else () for b in timing.bookings]
        plan = _with(plan, "layers", captions_of(plan, typesetter, faces, for_feeds=for_feeds))
    return Designed(plan, [*notices, *timing.notices, *unshown(timing.bookings, brand)])


def _passage_of(plan: Plan) -> Passage:
    start, joins = (plan.music.start, plan.music.passages) if plan.music else (0, ())
    return Passage(start, plan.frames, plan.fps, tuple(Jump(j.at, j.start) for j in joins))


def _speech(timing: Timing, materials: Materials, arc: Arc | None, fps: float) -> list[Sounds]:
    """For each shot: the film's own sound, and the voice."""
    film, voice, bookings = materials.soundtrack, materials.voice, timing.bookings

    def level_db(booking: Booking) -> float:
        start, end = (booking.start_frame / fps + time for time in booking.shot.line_seconds)
        return (
            line_level_db(materials.music, timing, arc, (start, end))
            if arc and materials.music and booking.shot.line
            else 0
        )

    said = voice_sounds(bookings, voice, fps) if voice else [()] * len(bookings)
    return [
        (
            *(film.sounds(b, fps, level_db(b)) if film else ()),
            *own,
        )
        for b, own in zip(bookings, said, strict=True)
    ]


def _speech_levels(plan: Plan) -> dict[Span, float]:
    said = ((s, plan.seconds(a), plan.seconds(b)) for s, a, b in plan.timed_sounds())
    return dict(sorted(((a, b), s.level_db or 0) for s, a, b in said if s.role == "speech"))


def _with(plan: Plan, part: str, additions: Iterable[tuple[object, ...]]) -> Plan:
    clips = (
        clip.model_copy(update={part: (*getattr(clip, part), *more)})
        for clip, more in zip(plan.clips, additions, strict=True)
    )
    return plan.model_copy(update={"clips": tuple(clips)})


def _saving(settings: PromoSettings) -> str | None:
    """A badge that states a saving is never contradicted."""
    is_stated = settings.badge and states_saving(settings.badge)
    return settings.badge if is_stated else saving(settings.price, settings.old_price)


def _clips(
    timing: Timing,
    settings: Settings,
    typesetter: Typesetter,
    staged: dict[Booking, Staged],
    sounds: list[Sounds],
) -> list[Clip]:
    bookings, fps, accent = timing.bookings, float(typesetter.target.fps), typesetter.palette.accent
    look = typesetter.look
    stages = [staged.get(booking) or Staged((), accent, ground=accent) for booking in bookings]
    spare = [_spare_frames(*pair, fps) for pair in zip(bookings, timing.leeways, strict=True)]
    wanted = _wanted_joins(stages, settings, look, fps)
    joins = motion.transitions(bookings, wanted, spare, in_a_row=bool(look.transitions))
    handles = [join.handle if join else 0 for join in (*joins, None)]
    dips = motion.dips(bookings, timing.timeline.bars, look, fps)
    clips = []
    for index, (booking, stage) in enumerate(zip(bookings, stages, strict=True)):
        before, after = handles[index : index + 2]
        stays = (stage.has_panel and not after) or booking is bookings[-1]
        words = (
            []
            if stage.paints
            else typesetter.layers(
                booking, stage.words_area, stage.ground, handles=(before, after), stays=stays
            )
        )
        clip = Clip(
            frames=booking.frames,
            background=stage.background,
            layers=(*stage.layers, *words),
            sounds=sounds[index],
            transition=joins[index],
            fade_out=dips.get(booking, 0),
            scene=booking.scene_name,
            topic=stage.topic,
            focus=booking.shot.focus,
            close_up=stage.close_up,
            loss=booking.shot.loss,
            why=booking.shot.why,
        )
        clips.append(clip)
    return clips


def _wanted_joins(
    stages: Sequence[Staged], settings: Settings, look: Look, fps: float
) -> list[Transition | None]:
    """Into each shot but the first: the look's own in turn, or the setting's between topics."""
    frames, found = 2 * max(round(look.transition_seconds * fps / 2), 1), list[Transition | None]()
    if not isinstance(settings, PromoSettings):
        return [None] * (len(stages) - 1)
    for (last, stage), own in zip(pairwise(stages), cycle(look.transitions or [None])):
        join = own or Join(kind="cut" if last.topic == stage.topic else settings.transition)
        colour = getattr(stage.paints, join.paint) if stage.paints and join.paint else None
        found.append(
            None
            if join.kind == "cut"
            else Transition(kind=join.kind, frames=frames, towards=join.towards, colour=colour)
        )
    return found


def _spare_frames(booking: Booking, leeway: Leeway | None, fps: float) -> tuple[float, float]:
    if leeway is None:
        return math.inf, math.inf
    start = booking.source_start
    return (start - leeway.earliest) * fps, (leeway.end - start) * fps - booking.frames
