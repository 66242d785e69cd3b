"""Reading answers off pictures and sound."""

from itertools import pairwise

import av
import cv2
import numpy as np
from av.video.reformatter import Interpolation

EXACT = Interpolation.BICUBIC | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT


def colour_error(rgb, probes):
    """The largest error in any channel at the opaque probes."""
    height, width, _ = rgb.shape
    return max(
        np.abs(rgb[int(p["y"] * height), int(p["x"] * width)].astype(int) - p["rgb"]).max()
        for p in probes
        if p["rgb"]
    )


def barcode(rgb):
    """The frame number that the awkward videos carry along their bottom edge."""
    height, width, _ = rgb.shape
    bits = rgb[height * 31 // 32, width // 16 :: width // 8].mean(axis=1)[:8] > 110
    return int(bits @ 2 ** np.arange(8))


def onsets(samples, rate):
    """Seconds at which beeps start."""
    loud = np.flatnonzero(np.abs(samples) > max(0.3 * np.abs(samples).max(), 0.01))
    return loud[np.diff(loud, prepend=-rate) > rate // 10] / rate


def of_kind(awkward, kind):
    found = {p: a for p, a in awkward.items() if a["kind"] == kind and not a.get("unreadable")}
    assert found
    return found.items()


def decoded(path):
    """Every frame of a file as RGB, by FFmpeg's own conversion and the file's own tags."""
    with av.open(str(path)) as container:
        return [
            frame.to_ndarray(format="rgb24", interpolation=EXACT)
            for frame in container.decode(video=0)
        ]


def shake(frames):
    """The RMS second difference of tracked corners' x and y, in pixels per frame squared."""
    greys = [cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in frames]
    inner = np.zeros_like(greys[0])
    inner[len(inner) // 5 : -len(inner) // 5, inner.shape[1] // 5 : -inner.shape[1] // 5] = 255
    tracks = [cv2.goodFeaturesToTrack(greys[0], 80, 0.05, 15, mask=inner)]
    for before, after in pairwise(greys):
        tracks.append(
            cv2.calcOpticalFlowPyrLK(before, after, tracks[-1], None, winSize=(31, 31))[0]
        )
    return float(np.sqrt((np.diff(np.array(tracks), 2, axis=0) ** 2).mean()))


def samples_at(sound, start, count):
    """Shape (2, count), from an open `Sound`."""
    return np.hstack(list(sound.stretch(start, count)))


def cuts_in_track(plan, cuts=None):
    """The time in the music's own track that is heard at each cut, the plan's by default."""
    passages = [passage for _, passage in plan.music.sourced_passages()]
    cuts = np.array(plan.cuts[1:-1]) / float(plan.fps) if cuts is None else cuts
    heard = np.searchsorted([passage.at for passage in passages], cuts, "right") - 1
    return cuts + np.array([passage.start - passage.at for passage in passages])[heard]
