"""Which loudspeaker each channel is meant for, and how they fold into stereo.

A role is FFmpeg's name for a loudspeaker, such as FL for front left. A channel with the role
`UNUSED` is left out.
"""

from collections.abc import Sequence

import av
import numpy as np

from promovid.arrays import Flags, Floats

Roles = tuple[str, ...]

UNUSED = ""
HALF_POWER = 0.5**0.5
# ITU-R BS.775: the centre and the surrounds are 3 dB down, and the subwoofer is left out.
GAINS = {
    **dict.fromkeys(["FL", "FLC", "DL", "BIL"], (1, 0)),
    **dict.fromkeys(["FR", "FRC", "DR", "BIR"], (0, 1)),
    **dict.fromkeys(["BL", "SL", "SSL", "SDL", "WL", "TFL", "TSL", "TBL"], (HALF_POWER, 0)),
    **dict.fromkeys(["BR", "SR", "SSR", "SDR", "WR", "TFR", "TSR", "TBR"], (0, HALF_POWER)),
    **dict.fromkeys(["BC", "TC", "TFC", "TBC"], (0.5, 0.5)),
    **dict.fromkeys(["LFE", "LFE2"], (0, 0)),
    "FC": (HALF_POWER, HALF_POWER),
    # Ambisonics in ACN order, heard by two cardioids that face left and right.
    "AMBI0": (HALF_POWER, HALF_POWER),
    "AMBI1": (HALF_POWER, -HALF_POWER),
}
SMPTE_ORDER = ("FL", "FR", "FC", "LFE", "BL", "BR", "SL", "SR")
FILM_ORDER = ("FL", "FC", "FR", "BL", "BR", "LFE")
USUAL_ORDERS = {
    4: ("FL", "FR", "FC", "BC"),
    5: ("FL", "FR", "FC", "BL", "BR"),
    7: ("FL", "FR", "FC", "LFE", "BC", "SL", "SR"),
}

# Dialogue is mixed to the centre. The rest is only turned down, since a centre may be empty.
BESIDE_DIALOGUE_GAIN = 0.25

# A spare track holds zeros, dither or an idle input's hiss: 50 dB under the loudest, or more.
SPARE_POWER_SHARE = 1e-5
# A subwoofer's channel is cut off at 120 Hz, though not always steeply.
DEEP_HERTZ, DEEP_POWER_SHARE = 180, 0.95
# The two sides of a stereo mix share most of their sound; a centre and a subwoofer do not.
PAIR_CORRELATION = 0.3


def stated_roles(layout: av.AudioLayout) -> Roles | None:
    """None if the file does not say."""
    roles = tuple(channel.name for channel in layout.channels)
    return roles if any(role in GAINS for role in roles) else None


def downmixed(frame: av.AudioFrame, roles: Roles | None) -> av.AudioFrame:
    """The frame in stereo, or as it is if FFmpeg's resampler knows how to mix it.

    `roles` stand in for the frame's own labels.
    """
    count = frame.layout.nb_channels
    if roles is None:
        if count <= 2:
            return frame
        stated = stated_roles(frame.layout)
        roles = first_mix(stated or SMPTE_ORDER)
        if roles == stated and set(roles) <= set(SMPTE_ORDER):
            return frame  # it follows the mixing levels that an AC-3 stream states
    return _mixed(frame, roles, [1] * len(roles))


def centre_foremost(frame: av.AudioFrame, roles: Roles | None) -> av.AudioFrame:
    """`downmixed`, with all but the centre of a surround mix 12 dB down."""
    if roles is None and frame.layout.nb_channels <= 2:
        return frame
    roles = roles or first_mix(stated_roles(frame.layout) or SMPTE_ORDER)
    return _mixed(frame, roles, [1 if role == "FC" else BESIDE_DIALOGUE_GAIN for role in roles])


def _mixed(frame: av.AudioFrame, roles: Roles, weights: Sequence[float]) -> av.AudioFrame:
    each = [np.multiply(GAINS.get(r, (0, 0)), w) for r, w in zip(roles, weights, strict=True)]
    gains = np.array(each[: frame.layout.nb_channels], np.float32)
    stereo = av.AudioFrame.from_ndarray(gains.T @ floats_of(frame)[: len(gains)], "fltp", "stereo")
    stereo.sample_rate = frame.sample_rate
    return stereo


def first_mix(roles: Sequence[str]) -> Roles:
    """The roles up to where another mix starts: at a repeat, or at the edge of a stereo downmix."""
    kept: list[str] = []
    for role in roles:
        is_downmix = role in ("DL", "DR")
        if kept and ((role in kept and role in GAINS) or is_downmix != (kept[0] in ("DL", "DR"))):
            break
        kept.append(role)
    return tuple(kept)


def floats_of(frame: av.AudioFrame) -> Floats:
    """Shape (channels, samples), from -1 to 1. FFmpeg's resampler refuses many layouts."""
    stored = frame.to_ndarray()
    if not frame.format.is_planar:
        stored = stored.reshape(frame.samples, -1).T
    samples = stored.astype(np.float32)
    if stored.dtype.kind in "iu":
        samples = samples / 2 ** (frame.format.bits - 1) - (stored.dtype.kind == "u")
    return np.nan_to_num(samples, posinf=0, neginf=0)


def guess_channel_roles(samples: Floats, rate: int) -> Roles:
    """For one track's unlabelled channels: a player's order, unless the subwoofer is elsewhere."""
    count = len(samples)
    usual = USUAL_ORDERS.get(count, SMPTE_ORDER[:count])
    return _by_subwoofer(_heard(samples), _deep(samples, rate)) or usual


def guess_track_roles(samples: Floats, rate: int) -> Roles:
    """For unlabelled mono tracks: 5.1 where they sound like it, else the first pair with sound.

    The other tracks of a master are further mixes, stems or spares (EBU R 123).
    """
    heard, deep = _heard(samples), _deep(samples, rate)
    if roles := _by_subwoofer(heard, deep):
        return roles
    if len(heard) == 5 and heard.all() and not _is_pair(samples[2:4]):
        return USUAL_ORDERS[5]
    if len(heard) >= 6 and heard[2:6].any() and (len(heard) == 6 or heard[2] & heard[3:6].any()):
        has_second_pair = heard[6:].any() or _is_pair(samples[2:4])
        if deep[3] or not has_second_pair:
            return SMPTE_ORDER[:6]
    return _first_pair(heard)


def _by_subwoofer(heard: Flags, deep: Flags) -> Roles | None:
    """Two layouts have it sixth: 5.1 in film order, and stereo followed by 5.1."""
    if len(heard) < 6 or deep[3] or not deep[5]:
        return None
    if len(heard) == 6:
        return FILM_ORDER if heard[5] else None
    return _first_pair(heard) if heard[4] and heard[:2].all() else None


def _first_pair(heard: Flags) -> Roles:
    first = int(heard.argmax()) // 2 * 2
    pair = heard[first : first + 2]
    # One microphone belongs in the middle. Its neighbour may be silent only where we listened.
    roles = ("FC",) * len(pair) if sum(pair) == 1 else ("FL", "FR")
    return (UNUSED,) * first + roles


def _heard(samples: Floats) -> Flags:
    power = samples.var(axis=1)
    heard: Flags = power > SPARE_POWER_SHARE * power.max()
    return heard


def _deep(samples: Floats, rate: int) -> Flags:
    """Which channels could be a subwoofer's: those with only bass, and silent ones."""
    power = np.abs(np.fft.rfft(samples)) ** 2
    bass = power[:, : round(DEEP_HERTZ * samples.shape[1] / rate)]
    deep: Flags = bass.sum(axis=1) > DEEP_POWER_SHARE * power.sum(axis=1)
    return deep | ~_heard(samples)


def _is_pair(samples: Floats) -> bool:
    left, right = samples
    return bool(left @ right > PAIR_CORRELATION * np.linalg.norm(left) * np.linalg.norm(right))
