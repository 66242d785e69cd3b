"""From a plan back to its storyboard, and a new design with the plan's own edits kept."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from promovid.cue import LEAD_SECONDS, TAIL_SECONDS
from promovid.files.drawn import BRAND_WORDS
from promovid.formats.layers import Layer, Picture, Text
from promovid.formats.look import PLAIN
from promovid.formats.plan import EXCLUDED, Clip, Plan
from promovid.formats.settings import SETTINGS, Kind
from promovid.formats.storyboard import (
    CARD,
    CLAIM,
    DETAIL,
    END_CARD,
    FILM,
    HOOK,
    LOGO,
    MOST_BESIDE,
    OWN_TITLE,
    TITLE,
    Line,
    Shot,
    Storyboard,
    wish,
)
from promovid.values import BUILTIN_FONTS

# A shot gets most scenes by its place or its keys, and need not name them.
NAMES = dict.fromkeys((HOOK, END_CARD, CLAIM, FILM, CARD, LOGO)) | {OWN_TITLE: TITLE}


def storyboard_of(plan: Plan, kind: Kind, source: Path, *, keeps_frame: bool) -> Storyboard:
    """What a plan shows counts for more than its notes, since it may have been edited."""
    noted = plan.notes.settings or SETTINGS[kind](look=PLAIN)
    texts = [text for clip in plan.clips for text in clip.texts]
    shown: dict[str, Any] = {
        t.role: t.text
        for t in texts
        if t.role in BRAND_WORDS and t.role in type(noted).model_fields
    }
    shown["platform"] = (plan.platform,) if plan.platform else ()
    shown["music"] = plan.music.source if plan.music else "none"
    if keeps_frame or len(noted.aspect) > 1:
        shown |= {"size": (plan.width, plan.height), "fps": plan.fps}
    if logos := [logo for clip in plan.clips if clip.scene != LOGO for logo in _logos(clip)]:
        shown["logo"] = logos[-1]
    fonts = [text.font for text in texts if text.font and text.font not in BUILTIN_FONTS.values()]
    if fonts and (isinstance(noted.font, Path) or not {"font", "look"} & {*noted.given}):
        shown["font"] = fonts[0]
    if struck := [(n.start, n.end) for n in plan.notes.dropped if n.why == EXCLUDED and n.end]:
        shown["exclude"] = noted.given.get("exclude") or tuple(struck)
    settings = noted.without(*BRAND_WORDS, *["aspect"] * ("size" in shown)).model_copy(update=shown)
    meant = "\n".join(text.text for text in texts if text.role).casefold()
    shots = tuple(
        _shot(clip, plan, source if kind == "trailer" else None, meant) for clip in plan.clips
    )
    return Storyboard(source, settings, shots)


def merged(old: Plan, before: Plan, after: Plan, barred: Collection[Path]) -> Plan:
    """`old`, but for the parts in which its design `before` a change differs from that `after`."""
    clips = (
        _merged(*own, barred) for own in zip(old.clips, before.clips, after.clips, strict=True)
    )
    return after.model_copy(update={"clips": tuple(clips), "music": old.music})


def _merged(old: Clip, before: Clip, after: Clip, barred: Collection[Path]) -> Clip:
    def others(clip: Clip) -> list[Any]:
        return [layer for layer in clip.layers if layer not in clip.pictures]

    changes = {name: value for name, value in after if value != getattr(before, name)}
    is_recast = before.pictures != after.pictures or any(p.source in barred for p in old.pictures)
    if is_recast or "layers" in changes:
        stack = old if others(before) == others(after) else after
        changes["layers"] = _with_pictures(stack, (after if is_recast else old).pictures)
    if is_recast or "sounds" in changes:
        heard = {old.source, *(sound.source for sound in before.sounds)}
        changes["sounds"] = (*after.sounds, *(s for s in old.sounds if s.source not in heard))
    return old.model_copy(update=changes | ({"background": after.background} if is_recast else {}))


def _with_pictures(clip: Clip, pictures: Sequence[Picture]) -> tuple[Layer, ...]:
    """Its layers with others in its pictures' places, so that what lay behind those stays there."""
    layers: list[list[Layer]] = [[] if layer in clip.pictures else [layer] for layer in clip.layers]
    places = [own for own in layers if not own]
    if not places:
        return *pictures, *clip.layers
    for number, picture in enumerate(pictures):
        places[min(number, len(places) - 1)].append(picture)
    return tuple(layer for own in layers for layer in own)


def _is_decoration(text: Text, meant: str) -> bool:
    """A look invents no words: it only repeats some of those that are `meant`, or counts."""
    is_word = any(letter.isalpha() for letter in text.text)
    return text.role is None and (text.tiled or not is_word or text.text.casefold() in meant)


def _logos(clip: Clip) -> list[Path]:
    return [layer.source for layer in clip.layers if layer.kind == "picture" and layer.logo]


def _shot(clip: Clip, plan: Plan, film: Path | None, meant: str) -> Shot:
    def said(*roles: str | None) -> list[str]:
        return [t.text for t in clip.texts if t.role in roles and not _is_decoration(t, meant)]

    room = MOST_BESIDE.get(clip.scene or CLAIM, 0)
    logo = next(iter(_logos(clip)), None) if clip.scene == LOGO else None
    return Shot(
        source=clip.source,
        beside=tuple(dict.fromkeys(picture.source for picture in clip.pictures))[1 : 1 + room],
        logo=logo,
        card=None if clip.source or logo else "\n".join(said("card")),
        by=next(iter(said("by")), None),
        start=clip.source_start or None,
        scene=DETAIL if clip.close_up and not room else NAMES.get(clip.scene or CLAIM, clip.scene),
        focus=clip.focus,
        topic=clip.topic,
        text=tuple(said("text", None)),
        caption=next(iter(said("caption")), None),
        line=film and _line(clip, plan, film),
        why=clip.why,
        loss=clip.loss,
    ).changed(seconds=wish(clip.frames, float(plan.fps)))


def _line(clip: Clip, plan: Plan, film: Path) -> Line | None:
    for sound in (s for s in clip.sounds if s.role == "speech" and s.source == film):
        start, seconds = (
            sound.source_start + LEAD_SECONDS,
            plan.seconds(sound.frames or clip.frames),
        )
        end = max(sound.source_start + seconds - TAIL_SECONDS, start + TAIL_SECONDS)
        return Line(start=round(start, 3), end=round(end, 3), text=sound.text)
    return None
