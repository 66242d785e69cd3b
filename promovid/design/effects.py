"""Sound effects, on the cuts, transitions and entrances that the look names."""

import math
from collections.abc import Iterator, Sequence

from promovid.formats.plan import Clip, Music, Plan, Sound
from promovid.formats.scoring import Effect, Scoring

# Entrances closer than this to another effect would rattle, and more in one shot would nag.
MIN_SPACING_SECONDS, MAX_ENTRANCES = 0.22, 2
# An effect that the video's end would cut short is faded over this share of its time.
FADE_SHARE, FADED_DB = 0.6, -40.0


def effects_of(plan: Plan, scoring: Scoring) -> Iterator[tuple[Sound, ...]]:
    """For each clip. The first frame is the thumbnail, and nothing enters there."""
    fps = float(plan.fps)
    for clip, cut in zip(plan.clips, plan.cuts, strict=False):
        events = [(f, scoring.effects[name]) for f, name in _events(clip, scoring, fps) if cut + f]
        pause = _pause_frames(plan.music, cut, fps)
        sounds = (
            # What builds up to a cut peaks where the music stops for it.
            _sound(effect, frame - pause * (effect.peak >= effect.seconds), cut, plan)
            for frame, effect in events
        )
        yield tuple(sound for sound in sounds if sound)


def _events(clip: Clip, scoring: Scoring, fps: float) -> list[tuple[int, str]]:
    """Frames of the clip, with the names of their effects."""
    on_cut: Sequence[str] = [
        *scoring.scenes.get(clip.scene or "", ()),
        *scoring.transitions.get(clip.transition.kind if clip.transition else "cut", ()),
    ]
    events, entrances = [(0, name) for name in dict.fromkeys(on_cut)], 0
    for layer in sorted(clip.layers, key=lambda layer: layer.start_frame):
        names = scoring.motions.get(layer.motion or "", ())
        is_clear = not events or layer.start_frame - events[-1][0] >= MIN_SPACING_SECONDS * fps
        if names and is_clear and entrances < MAX_ENTRANCES:
            events += [(layer.start_frame, name) for name in names]
            entrances += 1
    return events


def _pause_frames(music: Music | None, cut: int, fps: float) -> int:
    """How long the music has been still when it comes back on this cut."""
    stops = (s for s in (music.stops if music else ()) if s.until and abs(s.until * fps - cut) < 3)
    return next((cut - round(stop.at * fps) for stop in stops), 0)


def _sound(effect: Effect, frame: int, cut: int, plan: Plan) -> Sound | None:
    fps = float(plan.fps)
    start = frame - round(effect.peak * fps)
    whole = math.ceil(effect.seconds * fps)
    frames = min(whole, plan.frames - cut - start)
    if cut + start < 0 or frames < 1:
        return None
    fade = ((round((1 - FADE_SHARE) * frames / fps, 3), 0.0), (round(frames / fps, 3), FADED_DB))
    return Sound(
        role="effect",
        source=effect.source,
        start_frame=start,
        frames=frames,
        level_db=effect.level_db,
        gain_db=fade if frames < whole else (),
    )
