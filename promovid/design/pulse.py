"""The beats within a clip, on which its layers move."""

from bisect import bisect_right

from promovid.planning.rhythm.montage import Timeline

# Without music that has a pulse, things happen about this often.
EVEN_PULSE_SECONDS = 0.5
# A beat this soon after a cut, or before one, is the cut's own.
ON_CUT_SECONDS = 0.1

Metre = tuple[tuple[int, ...], tuple[int, ...]]


def even_pulse(frames: int, fps: float) -> Metre:
    """Beats, and the strong ones among them."""
    count = min(max(round(frames / fps / EVEN_PULSE_SECONDS), 1), frames)
    beats = tuple(number * frames // count for number in range(count))
    return beats, beats[::2]


def musical_pulse(timeline: Timeline, first: int, last: int, fps: float) -> Metre:
    """Beats from frame `first` to `last`, and those that are the first or third of a bar."""
    near = ON_CUT_SECONDS * fps
    downbeats = [n for n, frame in enumerate(timeline.beats) if frame in timeline.bars] or [0]
    is_strong = {0: False}
    for number, frame in enumerate(timeline.beats):
        if first - near <= frame < last - near:
            downbeat = downbeats[max(bisect_right(downbeats, number) - 1, 0)]
            is_strong[frame - first if frame > first + near else 0] = (number - downbeat) % 2 == 0
    return tuple(is_strong), tuple(frame for frame, strong in is_strong.items() if strong)
