"""Writing a cut down as a plan."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from promovid.analysis.film.refine import Take
from promovid.analysis.film.survey import Survey
from promovid.formats.plan import (
    EXCLUDED,
    SPOILERS,
    Clip,
    Dropped,
    Music,
    Notes,
    Plan,
    Revisable,
    Sound,
)
from promovid.planning.promo.words import Mark
from promovid.planning.trailer import cards, sound
from promovid.planning.trailer.costs import Excerpt, Judge
from promovid.planning.trailer.cut import Brief, Cut, by_appeal
from promovid.planning.trailer.reframe import centre_crop, crop_shares
from promovid.planning.trailer.slots import Slot

# Where the acts end, as shares of the trailer before its title.
ACT_ENDS = (0.3, 0.68)
ACT_REACH = 0.1
MIN_SECONDS_FOR_ACTS = 25
# The picture sinks to black and the next act cuts in on the beat.
DIP_SECONDS, MIN_DIPPED_SECONDS = 0.3, 1.2
MAX_DROPPED_NOTES = 24


@dataclass(frozen=True)
class Film:
    path: Path
    survey: Survey
    title: str
    soundtrack: sound.Soundtrack
    mark: Mark | None


def assemble(
    film: Film, brief: Brief, cut: Cut, excerpts: Mapping[int, Excerpt], track: Path | None
) -> Plan:
    settings, target, timeline = brief.settings, brief.target, cut.timeline
    background = cards.card_colours(settings, target)[0]
    dips = _dips(cut, float(target.fps))
    clips, texts, sounds = [], [], []
    for number, slot in enumerate(cut.slots):
        if slot.fixture and slot.fixture.words is not None:
            clips.append(_card(slot, "card", background))
            texts.append(cards.tagline(slot.fixture.words, slot, settings, target))
            continue
        fade_out = round(DIP_SECONDS * target.fps) * (number in dips)
        clip = shot_clip(film, target.ratio, brief.judge, slot, excerpts, number, fade_out=fade_out)
        clips.append(clip)
        sounds += clip_sounds(film, clip, slot, brief)
    last = Slot(cut.slots[-1].end_frame, timeline.cuts[-1] - cut.slots[-1].end_frame)
    clips.append(_title(film, last, brief, background))
    title_texts, logos = cards.title_overlays(film.title, film.mark, last, settings, target)
    music = track and Music(
        source=track,
        start=round(timeline.music_start, 6),
        fade_out=round(timeline.fade_out, 3),
        gain_db=sound.ducking(sounds, target.fps),
    )
    return Plan(
        version=1,
        fps=target.fps,
        width=target.width,
        height=target.height,
        music=music,
        clips=tuple(clips),
        texts=(*texts, *title_texts),
        logos=tuple(logos),
        sounds=tuple(sounds),
        platform=target.platform and target.platform.name,
        notes=notes(film, clips, cut.dropped, brief),
    )


def shot_clip(
    film: Film,
    ratio: float,
    judge: Judge,
    slot: Slot,
    excerpts: Mapping[int, Excerpt],
    number: int,
    *,
    fade_out: int,
) -> Clip:
    excerpt, fixture, content = excerpts[number], slot.fixture, film.survey.content
    act = ("opening", "build", "climax")[sum(slot.place > end for end in ACT_ENDS)]
    why = "asked for with --include" if fixture else judge.why(excerpt, slot)
    return Clip(
        source=film.path,
        source_start=excerpt.start,
        start_frame=slot.start_frame,
        frames=slot.frames,
        content=content,
        crop=centre_crop(content, crop_shares(content, film.survey.size, ratio)),
        fade_out=fade_out,
        role=fixture.role if fixture else act,
        loss=round(judge.loss(excerpt, excerpts.get(number - 1)), 4),
        why="says: " + " ".join(fixture.cue.text.split()) if fixture and fixture.cue else why,
    )


def clip_sounds(film: Film, clip: Clip, slot: Slot, brief: Brief) -> list[Sound]:
    if slot.fixture and slot.fixture.cue:
        return [sound.line_sound(clip, slot.fixture.cue, brief.target.fps, film.soundtrack.track)]
    return sound.shot_sound(clip, brief.target.fps, film.soundtrack)


def notes(film: Film, clips: Sequence[Clip], dropped: Mapping[Take, str], brief: Brief) -> Notes:
    """The total loss, the ranges that were barred, and the best takes that a rule kept out."""
    survey, bounds, judge = film.survey, brief.bounds, brief.judge
    ranges = [(*span, EXCLUDED) for span in bounds.excluded]
    ranges += [(bounds.spoiler_start, survey.story_end, SPOILERS)]
    ranges += [(survey.story_end, survey.duration, "credits")]
    notable = by_appeal([take for take in dropped if not bounds.reason(take.span)], judge)
    ranges += [(*take.span, dropped[take]) for take in notable[:MAX_DROPPED_NOTES]]
    return Notes(
        kind="trailer",
        score=round(sum(clip.loss or 0 for clip in clips), 4),
        dropped=tuple(
            Dropped(source=film.path, start=round(start, 3), end=round(end, 3), why=why)
            for start, end, why in sorted(ranges)
            if end > start
        ),
        settings=Revisable(
            spoiler_guard=brief.settings.spoiler_guard,
            opening_shot_seconds=brief.settings.opening_shot_seconds,
            film_audio=film.soundtrack.mode,
            audio_track=film.soundtrack.track,
        ),
    )


def _card(slot: Slot, role: str, background: str) -> Clip:
    start, frames = slot.start_frame, slot.frames
    return Clip(source=None, start_frame=start, frames=frames, background=background, role=role)


def _title(film: Film, slot: Slot, brief: Brief, background: str) -> Clip:
    """The film's own title is fitted whole, since a crop would cut its words."""
    if not brief.settings.title_at:
        return _card(slot, "title", background)
    start, end = brief.settings.title_at
    spare = max(end - start - float(slot.frames / brief.target.fps), 0)
    content = film.survey.content
    shares = crop_shares(content, film.survey.size, brief.target.ratio)
    return Clip(
        source=film.path,
        source_start=round(start + spare / 2, 6),
        start_frame=slot.start_frame,
        frames=slot.frames,
        content=content,
        crop=centre_crop(content, shares) if min(shares) > 0.95 else None,
        fill="blur",
        role="title",
        why="the film's own title",
    )


def _dips(cut: Cut, fps: float) -> set[int]:
    """The slots that end an act: the nearest long ones that end on a bar line. A card is a dip."""
    body = cut.slots[-1].end_frame
    if body < MIN_SECONDS_FOR_ACTS * fps:
        return set()
    dips = set()
    for share in ACT_ENDS:
        near = {
            number: abs(slot.end_frame / body - share)
            + ACT_REACH / 2 * (slot.end_frame not in cut.timeline.bars)
            for number, slot in enumerate(cut.slots)
            if abs(slot.end_frame / body - share) <= ACT_REACH
        }
        fixtures = {number: cut.slots[number].fixture for number in near}
        if not any(fixture and fixture.words for fixture in fixtures.values()):
            long = [n for n in near if cut.slots[n].frames >= MIN_DIPPED_SECONDS * fps]
            dips |= set(sorted((n for n in long if not fixtures[n]), key=near.__getitem__)[:1])
    return dips
