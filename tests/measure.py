"""Reading answers off pictures and sound."""

import numpy as np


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
