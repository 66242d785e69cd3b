"""A plan's music, as the passages that are heard in turn."""

from pathlib import Path

from promovid.formats.plan import Plan


def passages_of(plan: Plan) -> list[tuple[Path, float, float]]:
    """Each one's track, the time in the video at which it takes over, and that in the track."""
    if not (music := plan.music):
        return []
    later = [(p.source or music.source, p.at, p.start) for p in music.passages]
    return [(music.source, 0, music.start), *later]
