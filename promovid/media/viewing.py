"""Video that decodes, but that needs a special player to look right."""

import struct

import av

from promovid.media.foreign import Kind
from promovid.media.headers.header import UNSPECIFIED, Header

# FFmpeg's AVStereo3DType and AVSphericalProjection.
FRAME_SEQUENCE, PACKED_STEREO, RECTILINEAR = 3, range(1, 8), 4
# Code points of ITU-T H.273 for matrices that work on linear light.
NONLINEAR_MATRICES = {
    10: "BT.2020 constant-luminance",
    11: "SMPTE ST 2085",
    13: "constant-luminance",
    14: "ICtCp",
    15: "IPT-C2",
    16: "YCgCo-R",
    17: "YCgCo-R",
}
# Profile 5, and its like for AV1 and MV-HEVC where they state no compatible signal.
DOLBY_ONLY_PROFILES = (5, 10, 20)
ORDINARY_COLOUR = "Give an SDR, HDR10 or HLG version."


def special_kind(first: av.VideoFrame, stream: av.VideoStream, header: Header) -> Kind | None:
    """`first` carries the container's colour tags."""
    if _first_number(first, "SPHERICAL") not in (None, RECTILINEAR):
        return Kind("360-degree or VR video", "Export a flat, reframed version of it.")
    stereo = _first_number(first, "STEREO3D")
    # In Matroska this is a Blu-ray's second view, which the decoder passes over.
    is_laced = stereo == FRAME_SEQUENCE and "stereo_mode" in stream.metadata
    if stereo in PACKED_STEREO and not is_laced:
        # Files do not say reliably whether each eye's picture is squeezed.
        return Kind("stereo 3D video, with a picture for each eye", "Give a 2D version.")
    if _is_dolby_only(first, header.dolby_vision):
        return Kind("Dolby Vision with no ordinary picture under it (profile 5)", ORDINARY_COLOUR)
    if name := NONLINEAR_MATRICES.get(first.colorspace):
        return Kind(f"in {name} colour, which promovid cannot convert", ORDINARY_COLOUR)
    return None


def _first_number(frame: av.VideoFrame, name: str) -> int | None:
    stated = frame.side_data.get(name)
    return None if stated is None else struct.unpack_from("i", bytes(stated))[0]


def _is_dolby_only(first: av.VideoFrame, record: bytes) -> bool:
    if len(record) > 4:
        profile, compatibility = record[2] >> 1, record[4] >> 4
        return profile in DOLBY_ONLY_PROFILES and not compatibility
    # Every other profile states the matrix of its ordinary picture.
    return first.side_data.get("DOVI_METADATA") is not None and first.colorspace == UNSPECIFIED
