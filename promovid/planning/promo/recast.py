"""Kept shots without the files that are now excluded, and with those that are now included."""

from collections.abc import Collection, Sequence
from pathlib import Path

from promovid.formats.storyboard import CALLOUT, COLOURWAYS, DETAIL, OFFER, Shot
from promovid.planning.proposal import Proposal


def revise(
    shots: Sequence[Shot], barred: Collection[Path], fresh: Proposal, wanted: set[Path]
) -> Proposal:
    """Shots of `barred` files get other pictures from a `fresh` proposal, and `wanted` files join.

    Texts and wishes stay in their places. A caption goes with the picture that it describes.
    """

    def uses(shot: Shot) -> tuple[int, int]:
        same = [other for other in revised if shot.source in other.pictures]
        return sum((s.scene, s.start) == (shot.scene, shot.start) for s in same), len(same)

    revised = [_without(shot, barred) for shot in shots]
    pictures = [
        shot.changed(source=file, beside=(), text=(), caption=None)
        if shot.scene == DETAIL
        else Shot(source=file, start=shot.start, topic=shot.topic, why=shot.why)
        for shot in fresh.shots
        for file in shot.pictures
    ]
    heroes = [pictures[0], pictures[-1]]
    for number, old in enumerate(revised):
        if old.source not in barred:
            continue
        near = [shot.source for shot in revised[max(number - 1, 0) : number + 2]]
        is_hero = old.scene == OFFER or number in (0, len(shots) - 1)
        fit = heroes if is_hero else [s for s in pictures if not (old.text and s.scene)] or pictures
        new = min(fit, key=lambda s: (s.source in near, uses(s), s.source not in wanted))
        scene = None if old.scene in (DETAIL, CALLOUT, COLOURWAYS) else old.scene
        seconds = old.seconds if new.start is None else None  # a clip may not last as long
        revised[number] = new.changed(text=old.text, scene=new.scene or scene, seconds=seconds)
    for shot in pictures:
        if shot.source in wanted and not shot.scene and not uses(shot)[1]:
            revised.insert(max(len(revised) - 1, 1), shot)
    shown = {file for shot in revised for file in shot.pictures}
    dropped = (entry for entry in fresh.dropped if entry.source not in shown)
    return Proposal(tuple(revised), tuple(dropped))


def _without(shot: Shot, barred: Collection[Path]) -> Shot:
    """A shot of several photos goes on with those that are left."""
    left = [file for file in shot.pictures if file not in barred]
    if len(left) in (0, len(shot.pictures)):
        return shot
    if left[0] != shot.source:
        shot = shot.changed(source=left[0], start=None, focus=None, caption=None)
    scene = None if shot.scene == COLOURWAYS and len(left) == 1 else shot.scene
    return shot.changed(beside=tuple(left[1:]), scene=scene)
