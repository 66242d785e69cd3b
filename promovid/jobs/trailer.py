"""A film and its music become trailer plans."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from promovid import limits, progress
from promovid.analysis.film.focus import find_focus
from promovid.analysis.film.survey import survey_film
from promovid.analysis.music.features import MusicFeatures
from promovid.errors import InputError
from promovid.files.digest import file_digest
from promovid.formats.plan import Plan
from promovid.formats.plan_file import load_plan
from promovid.formats.platforms import find_platform
from promovid.formats.preset import Request
from promovid.formats.settings import Settings
from promovid.geometry import WHOLE, Box
from promovid.jobs import trailer_footage as footage
from promovid.jobs.logo import read_mark
from promovid.jobs.music import choose_music
from promovid.jobs.trailer_sound import read_soundtrack, sound_notices
from promovid.media.fonts import check_glyphs, find_font
from promovid.media.video import Video
from promovid.planning.rhythm.cuts import MAX_TITLE_STRETCH
from promovid.planning.target import Target, targets
from promovid.planning.trailer import cards, dialogue, reframe
from promovid.planning.trailer.assemble import Film, assemble
from promovid.planning.trailer.costs import Judge
from promovid.planning.trailer.cut import Brief, History, concessions, fill, fixed_excerpt, lay_out
from promovid.planning.trailer.revise import excluded_before, revise
from promovid.planning.trailer.shortlist import free_parts
from promovid.planning.trailer.titles import folder_title
from promovid.span import Span
from promovid.training.model_file import load_attention
from promovid.values import parse_rate

MAX_LONG_SIDE, MAX_SHORT_SIDE = 1920, 1080
# An included range is lengthened by this, so that a single moment has some length.
INCLUDE_SLACK_SECONDS = 0.01
# A film's length is printed to a tenth of a second, and users copy it into --title-at.
END_SLACK_SECONDS = 0.05
# What a revision takes from the earlier plan, whatever the options say.
KEPT_SETTINGS = (
    *("duration", "aspect", "size", "fps", "platform", "music", "music_start", "bpm", "montage"),
    *("title", "title_at", "cards", "cta", "logo", "colour", "text_colour", "font", "subtitles"),
)


@dataclass(frozen=True)
class _Source:
    """What a film's headers say."""

    duration: float
    title_tag: str | None
    has_sound: bool


def trailer_targets(film: Path, request: Request) -> list[Target]:
    """By default the film's own picture, at most 1080p, and its rate."""
    if request.settings.keep:
        plan = load_plan(request.settings.keep)
        platform = find_platform(plan.platform) if plan.platform else None
        return [Target(plan.width, plan.height, plan.fps, plan.duration, True, platform=platform)]
    with Video(film, threads=1) as video:
        size, rate = _default_frame((video.width, video.height), WHOLE), video.fps
    rate = max(rate / math.ceil(rate / limits.MAX_FPS), Fraction(1)).limit_denominator(1001)
    return targets(request, size=size, fps=parse_rate(rate), short_side=min(size))


def plan_trailers(film: Path, request: Request, targets: Sequence[Target]) -> list[list[Plan]]:
    """For each target, `variants` plans, the one that loses least attention first."""
    settings = request.settings
    with Video(film, threads=1) as video:
        source = _Source(video.duration, video.tags.get("title"), video.has_sound)
    earlier = _earlier_plan(film, request)
    if earlier and earlier.notes.settings:
        remembered = Settings().model_copy(update=dict(earlier.notes.settings))
        settings = settings.overlaid(remembered).overlaid(request.options)
    excluded = footage.excluded_ranges(film, settings, source.duration)
    included = footage.included_ranges(film, settings, source.duration)
    if earlier:
        wanted = [(start, end + INCLUDE_SLACK_SECONDS) for start, end in included]
        excluded += [s for s in excluded_before(earlier) if free_parts(s, wanted) == [s]]
    else:
        _check_length(film, source.duration, settings, targets, excluded)
    title = settings.title
    if title is None:
        title = cards.film_title(source.title_tag, film.stem, folder_title(film.absolute()))
    font = find_font(settings.font)
    check_glyphs([] if earlier else [settings.title, settings.cta, *settings.cards], font)
    mark = None if earlier else read_mark(settings.logo)
    soundtrack = read_soundtrack(film, settings, has_sound=source.has_sound)
    model = load_attention(settings.attention)
    music = None if earlier else choose_music(settings)

    survey = survey_film(film)
    bounds = footage.film_bounds(survey, settings, excluded)
    seconds = max(target.seconds for target in targets)
    cues = () if earlier else soundtrack.cues
    found = footage.gather_footage(film, survey, settings, bounds, seconds=seconds, cues=cues)
    subject = Film(film, survey, title, soundtrack, mark)
    pinned = [*(f.take for f in found.included if f.take), *(take for _, take in found.spoken)]

    plans = []
    notices: list[str] = []
    for target in targets:
        if not (earlier or settings.size or settings.aspect or settings.platform):
            width, height = _default_frame(survey.size, survey.content)
            target = replace(target, width=width, height=height)
        judge, history = Judge([*found.takes, *pinned], model, target.fps), History()
        brief = Brief(found.takes, found.included, bounds, judge, None, settings, target, 0)
        variants = []
        for variant in range(settings.variants):
            brief = replace(brief, variant=variant)
            if earlier:
                plan = revise(earlier, subject, brief, history)
            else:
                plan = _cut(subject, brief, found, music, history, notices)
                plan = plan.model_copy(update={"font": font})
            variants.append(_following_subjects(plan, subject, earlier))
        plans.append(sorted(variants, key=lambda plan: (plan.notes.score or 0) / plan.duration))
    if not earlier:
        notices += [n for target in targets for n in cards.colour_notices(settings, target)]
        notices += sound_notices(film, settings, soundtrack, bounds, plans[0][0])
        if not title and settings.title is None and not settings.title_at:
            notices.append(f"{film.name} has no title in its name or its tags. Give --title.")
    for message in dict.fromkeys(notices):
        progress.notice(message)
    return plans


def _cut(
    film: Film,
    brief: Brief,
    found: footage.Footage,
    music: tuple[Path, MusicFeatures] | None,
    history: History,
    notices: list[str],
) -> Plan:
    settings, target = brief.settings, brief.target
    taken = [fixture.take for fixture in found.included if fixture.take]
    count = dialogue.line_count(min(target.seconds, brief.bounds.spoiler_start / 2))
    lines = dialogue.choose_lines(found.spoken, count, taken, brief.variant)
    fixtures = [*found.included, *cards.card_fixtures(settings.cards), *lines]
    brief = replace(brief, fixtures=fixtures, music=music[1] if music else None)
    cut, excerpts = lay_out(brief), None
    if cut:
        fixed = {
            number: fixed_excerpt(slot.fixture, slot.frames, target.fps)
            for number, slot in enumerate(cut.slots)
            if slot.fixture and slot.fixture.take
        }
        seed = (settings.seed, brief.variant)
        excerpts = fill(cut.slots, cut.pool, fixed, brief.judge, seed=seed, history=history)
    if not cut or not excerpts:
        raise InputError(_too_little(film.path, brief))
    notices += concessions(brief, cut, film.path.name)
    return assemble(film, brief, cut, excerpts, music[0] if music else None)


def _following_subjects(plan: Plan, film: Film, earlier: Plan | None) -> Plan:
    survey, old = film.survey, earlier.clips if earlier else ()
    shares = reframe.crop_shares(survey.content, survey.size, plan.width / plan.height)
    if min(shares) >= reframe.FOLLOW_BELOW_SHARE:
        return plan
    spans = {c: reframe.focus_span(c, plan.fps) for c in plan.clips if c.crop and c not in old}
    focus = find_focus(film.path, survey, list(spans.values()))
    clips = (
        reframe.followed(clip, plan.fps, shares, focus.get(spans[clip])) if clip in spans else clip
        for clip in plan.clips
    )
    return plan.model_copy(update={"clips": tuple(clips)})


def _default_frame(size: Sequence[int], content: Box) -> tuple[int, int]:
    scale = min(MAX_LONG_SIDE / max(size), MAX_SHORT_SIDE / min(size), 1)
    sides = size[0] * content.width * scale, size[1] * content.height * scale
    width, height = (max(2 * round(side / 2), limits.MIN_OUTPUT_SIDE) for side in sides)
    return width, height


def _earlier_plan(film: Path, request: Request) -> Plan | None:
    """The plan to revise, naming the film as this job does."""
    if not (path := request.settings.keep):
        return None
    plan = load_plan(path)
    files = {clip.source for clip in plan.clips if clip.source and clip.source.is_file()}
    same = {file for file in files if file_digest(file) == file_digest(film)}
    if not same:
        raise InputError(f"{path}: has no shot of {film.name}. Give --keep a plan of this film.")
    if given := [name for name in KEPT_SETTINGS if name in request.options.model_fields_set]:
        names = ", ".join(name.replace("_", " ") for name in given)
        progress.notice(f"--keep changes only shots, so these stay as in {path.name}: {names}.")
    renamed = {
        field: tuple(
            part.model_copy(update={"source": film}) if part.source in same else part
            for part in getattr(plan, field)
        )
        for field in ("clips", "sounds")
    }
    return plan.model_copy(update=renamed)


def _check_length(
    film: Path, duration: float, settings: Settings, targets: Sequence[Target], excluded: list[Span]
) -> None:
    """Refuse at once what no analysis could make possible."""
    if settings.title_at and settings.title_at[1] > duration + END_SLACK_SECONDS:
        raise InputError(f"{film}: lasts {duration:.1f} s, so --title-at is past its end.")
    story = (0.0, duration * (1 - settings.spoiler_guard))
    usable = sum(end - start for start, end in free_parts(story, excluded))
    for target in targets:
        least = target.seconds if target.exact else target.min_seconds
        drawn = sum(card.seconds[2] for card in cards.card_fixtures(settings.cards))
        if least - drawn - MAX_TITLE_STRETCH * cards.title_seconds(settings, least) > usable:
            raise InputError(
                f"{film}: is too short for a trailer of {least:g} s: only {usable:.0f} s of it "
                "may be shown. Give a shorter --duration, or none, or a lower --spoiler-guard."
            )


def _too_little(film: Path, brief: Brief) -> str:
    settings, target = brief.settings, brief.target
    if settings.cards or settings.include:
        return (
            f"{film}: its trailer has too little room or footage for all of --card and --include. "
            "Give fewer of them, or another --duration."
        )
    if target.exact:
        return (
            f"{film}: has too few usable shots for a trailer of {target.seconds:g} s. "
            "Give a shorter --duration, or none."
        )
    return (
        f"{film}: has too few usable shots for a trailer. 'promovid score' says why of each shot."
    )
