"""From a plan back to its storyboard, and a new design with the plan's own edits kept."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from promovid.formats import storyboard
from promovid.formats.plan import EXCLUDED, Clip, Plan, Sound
from promovid.formats.settings import SETTINGS, Kind
from promovid.formats.storyboard import Line, Shot, Storyboard, wish
from promovid.geometry import WHOLE
from promovid.planning.trailer.dialogue import LEAD_SECONDS, TAIL_SECONDS

# A shot is given these scenes by its place or its keys, and need not name them.
UNNAMED = (
    storyboard.HOOK,
    storyboard.END_CARD,
    storyboard.CLAIM,
    storyboard.FILM,
    storyboard.CARD,
    storyboard.LOGO,
)
TITLES = (storyboard.TITLE, storyboard.OWN_TITLE)


def storyboard_of(plan: Plan, kind: Kind, source: Path) -> Storyboard:
    """What a plan shows counts for more than its notes, since it may have been edited."""
    noted = plan.notes.settings or SETTINGS[kind]()
    said = {text.text for clip in plan.clips for text in clip.texts}
    gone = [name for name in ("title", "price", "cta") if noted.given.get(name) not in said]
    shown: dict[str, Any] = {
        "size": (plan.width, plan.height),
        "fps": plan.fps,
        "platform": (plan.platform,) if plan.platform else (),
        "music": plan.music.source if plan.music else "none",
    }
    settings = noted.without("aspect", *gone).model_copy(update=shown | _brand(plan, noted.given))
    if kind == "trailer":
        struck = ((n.start, n.end) for n in plan.notes.dropped if n.why == EXCLUDED and n.end)
        settings = settings.model_copy(
            update={"exclude": settings.given.get("exclude") or tuple(struck)}
        )
    brand = {settings.given.get(name) for name in ("title", "price", "cta")}
    return Storyboard(source, settings, tuple(_shot(clip, plan, brand) for clip in plan.clips))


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
    is_barred = any(picture.source.resolve() in barred for picture in old.pictures)
    is_recast = is_barred or before.pictures != after.pictures
    if is_recast or "layers" in changes:
        words = others(old if others(before) == others(after) else after)
        changes["layers"] = (*(after if is_recast else old).pictures, *words)
    if is_recast or "sounds" in changes:
        heard = {old.source, *(sound.source for sound in before.sounds)}
        changes["sounds"] = (*after.sounds, *(s for s in old.sounds if s.source not in heard))
    return old.model_copy(update=changes | ({"background": after.background} if is_recast else {}))


def _brand(plan: Plan, noted: Collection[str]) -> dict[str, Any]:
    """What the last clip shows of the brand, for notes that do not say."""
    last = plan.clips[-1]
    fonts = (text.font for clip in plan.clips for text in clip.texts)
    logos = (layer.source for layer in last.layers if layer.kind == "picture" and layer.logo)
    found: dict[str, Any] = {
        "font": next(fonts, None),
        "logo": next(logos, None) if last.scene != storyboard.LOGO else None,
    }
    if last.scene in TITLES:
        found["cta"] = next((text.text for text in last.texts if text.weight == "regular"), None)
        found["colour"] = None if last.source or last.background == "#000000" else last.background
    return {
        name: value
        for name, value in found.items()
        if value and (name not in noted or name in ("logo", "font"))
    }


def _shot(clip: Clip, plan: Plan, brand: Collection[object]) -> Shot:
    words = [text.text for text in clip.texts if text.text not in brand]
    logos = (layer.source for layer in clip.layers if layer.kind == "picture" and layer.logo)
    logo = next(logos, None) if clip.scene == storyboard.LOGO else None
    speech = next((sound for sound in clip.sounds if sound.role == "speech"), None)
    scene = (
        storyboard.TITLE if clip.scene in TITLES else None if clip.scene in UNNAMED else clip.scene
    )
    return Shot(
        source=clip.source,
        logo=logo,
        card=None if clip.source or logo else words.pop(0) if words else "",
        start=clip.source_start or None,
        scene=storyboard.DETAIL if clip.close_up else scene,
        focus=clip.close_up and clip.close_up.moved_into(WHOLE).centre,
        topic=clip.topic,
        text=tuple(words),
        line=speech and _line(speech, clip, plan),
        why=clip.why,
        loss=clip.loss,
    ).changed(seconds=wish(clip.frames, float(plan.fps)))


def _line(speech: Sound, clip: Clip, plan: Plan) -> Line:
    start = speech.source_start + LEAD_SECONDS
    end = speech.source_start + plan.seconds(speech.frames or clip.frames) - TAIL_SECONDS
    start = max(start, clip.source_start) if start > clip.source_start - LEAD_SECONDS else start
    return Line(
        start=round(start, 3), end=round(max(end, start + TAIL_SECONDS), 3), text=speech.text
    )
