"""The film's own sound in a trailer. The mixer ducks the music under its speech."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from promovid.cue import LEAD_SECONDS, TAIL_SECONDS, Cue
from promovid.design.scenes import Booking
from promovid.formats.plan import Envelope, Sound
from promovid.formats.storyboard import BUTTON, FILM
from promovid.span import Span, overlaps

# Relative to the music at its full level. Effects and ambience are felt, and the
# score of the film is mostly masked.
UNDER_DB = -13.0
# After the title the music has stopped, and a scene is heard as it is.
BUTTON_DB = -4.0
# Long enough to hide the jump in ambience at a cut.
FADE_SECONDS, FADED_DB = 0.08, -30.0


@dataclass(frozen=True)
class Soundtrack:
    """What a trailer may take from the sound of its film."""

    film: Path
    track: str | None = None
    is_mixed: bool = False
    """Whether shots bring their sound, besides the lines."""
    cues: Sequence[Cue] = ()
    time_words: Callable[[Span, str | None], Sequence[Cue]] | None = None
    """Finds when a text's words are said in a stretch of the film, or else which are."""

    def sounds(self, booking: Booking, fps: float, line_db: float) -> tuple[Sound, ...]:
        if booking.shot.line:
            return (self._line(booking, fps, line_db),)
        seconds, start = booking.frames / fps, booking.source_start
        is_button = booking.scene_name == BUTTON and self.time_words is not None
        is_mixed = self.is_mixed and booking.scene_name == FILM
        is_heard = (is_button or is_mixed) and booking.shot.source == self.film
        # Subtitles show where a cut would chop words.
        if not is_heard or any(overlaps((start, start + seconds), cue[:2]) for cue in self.cues):
            return ()
        under = Sound(
            source=self.film,
            source_start=start,
            track=self.track,
            level_db=BUTTON_DB if is_button else UNDER_DB,
            gain_db=_faded(seconds),
        )
        return (under,)

    def _line(self, booking: Booking, fps: float, level_db: float) -> Sound:
        """In step with its picture, if that shows it. Its first breath may come before the cut."""
        line = booking.shot.line
        assert line
        is_in_step = booking.shot.line_origin == (booking.shot.start or 0)
        origin = booking.source_start if is_in_step else line.start
        first = round((line.start - LEAD_SECONDS - origin) * fps)
        first = max(first, -booking.start_frame, -int(origin * fps))
        frames = max(round((line.end + TAIL_SECONDS - origin) * fps) - first, 1)
        start = round(origin + first / fps, 6)
        span = max(line.start - LEAD_SECONDS, start), line.end + TAIL_SECONDS
        words = self.time_words(span, line.text) if self.time_words else ()
        return Sound(
            role="speech",
            source=self.film,
            source_start=start,
            start_frame=first,
            frames=frames,
            track=self.track,
            level_db=level_db,
            gain_db=_faded(frames / fps),
            text=line.text,
            words=tuple(
                Cue(round(a - start, 3), round(b - start, 3), word) for a, b, word in words
            ),
        )


def _faded(seconds: float) -> Envelope:
    fade = min(FADE_SECONDS, seconds / 3)
    times = (0, fade, seconds - fade, seconds)
    return tuple(zip((round(time, 3) for time in times), (FADED_DB, 0, 0, FADED_DB), strict=True))
