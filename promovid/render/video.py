"""A plan becomes an MP4, whose pictures are compressed only once."""

import gc
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import av
from av.video.frame import PictureType
from PIL import Image

from promovid import progress
from promovid.errors import InputError, PromovidError
from promovid.files.atomic import write_output
from promovid.formats.plan import Plan
from promovid.formats.plan_file import plan_digest
from promovid.formats.platforms import find_platform, least_kbps
from promovid.formats.storyboard import OWN_TITLE, SLATE, TITLE
from promovid.media.container import open_container
from promovid.media.provenance import SIGNATURE, photo_signature
from promovid.render import aac, encoders
from promovid.render.compositor import Compositor, frame_size, pictures_at
from promovid.render.levels import OverLevel
from promovid.render.mix import mix
from promovid.render.rate_floors import AAC_PACKETS_A_SECOND, RateFloor
from promovid.render.sources import check_sources

DRAFT_SHORT_SIDE = 360
# Holds the digest of the plan. MP4 takes only standard tags, and players do not show this one.
PLAN_TAG = "episode_id"
# No edit lists, which some platforms refuse; negative offsets keep the picture on time without.
MP4_OPTIONS = {"movflags": "+faststart+negative_cts_offsets", "use_editlist": "0"}
# Picture packets wait for the sound to be ready, but only this many.
MAX_WAITING_PACKETS = 300
# x264 takes frames in bursts, a group of B-frames at a time, and would wait for each to be drawn.
FRAMES_AHEAD = 4
# PyAV's filter graphs lie in reference cycles and hold megabytes, which Python takes for a few
# small objects. They are collected this often, and after each video.
COLLECT_EVERY_FRAMES = 500


def render_plan(plan: Plan, path: Path, *, quality: str = "standard", replace: bool = True) -> None:
    tuning = tuning_for(plan, quality)
    size = frame_size(plan, DRAFT_SHORT_SIDE if quality == "draft" else None)
    with write_output(path, replace=replace) as partial:
        try:
            _write(plan, partial, size, tuning, path)
        except OverLevel:  # rare, and a limit from the start would slow every promo
            _write(plan, partial, size, tuning.limited(), path)
    gc.collect()


def _write(
    plan: Plan, partial: Path, size: tuple[int, int], tuning: encoders.Tuning, path: Path
) -> None:
    try:
        with av.open(
            f"file:{partial.absolute()}", "w", "mp4", container_options=MP4_OPTIONS
        ) as mp4:
            mp4.metadata.update({"comment": SIGNATURE, PLAN_TAG: plan_digest(plan)})
            _encode(plan, mp4, size, tuning, f"Rendering {path.name}")
    except av.FFmpegError as error:
        if isinstance(error, OSError):
            raise
        raise PromovidError(f"{path}: encoding failed ({error.strerror}).") from error


def rendered_plan_digest(video: Path) -> str | None:
    """Which plan a video shows, if it says."""
    try:
        with open_container(video) as container:
            return container.metadata.get(PLAN_TAG)
    except InputError:
        return None


def tuning_for(plan: Plan, quality: str) -> encoders.Tuning:
    """The encoder's settings for what the plan mostly shows. Its sources are checked on the way."""
    is_footage = 2 * check_sources(plan) > plan.frames
    return (encoders.FOOTAGE_TUNINGS if is_footage else encoders.PHOTO_TUNINGS)[quality]


def render_poster(plan: Plan, path: Path, *, replace: bool) -> None:
    (picture,) = pictures_at(plan, [poster_frame(plan)])
    with write_output(path, replace=replace) as partial:
        Image.fromarray(picture).save(partial, "JPEG", quality=92, **photo_signature())


def poster_frame(plan: Plan) -> int:
    """The last shot that names a film, or else the last of all, once its words are in."""
    titles = (
        number
        for number, clip in enumerate(plan.clips)
        if clip.scene == OWN_TITLE
        or (clip.scene in (TITLE, SLATE) and any(text.role == "card" for text in clip.texts))
    )
    index = max(titles, default=len(plan.clips) - 1)
    clip = plan.clips[index]
    return plan.cuts[index] + (clip.frames - clip.fade_out) * 3 // 4


def _encode(
    plan: Plan,
    mp4: av.container.OutputContainer,
    size: tuple[int, int],
    tuning: encoders.Tuning,
    label: str,
) -> None:
    platform = find_platform(plan.platform) if plan.platform else None
    picture = encoders.add_picture_stream(mp4, plan, size, tuning, platform)
    least = least_kbps(platform)
    floor = RateFloor(least.video, plan.fps)
    meter = encoders.level_meter(plan, size, tuning, platform)
    cuts = {cut for cut, clip in zip(plan.cuts, plan.clips, strict=False) if not clip.transition}

    def encode(frame: av.VideoFrame | None) -> list[av.Packet[Any]]:
        packets = [floor.padded_picture(packet) for packet in picture.encode(frame)]
        if meter:
            for packet in packets:
                meter.add(packet.size)
        return packets

    with (
        ThreadPoolExecutor(1) as background,
        ThreadPoolExecutor(1) as encoding,
        Compositor(plan, *size) as compositor,
        progress.task(label, plan.frames) as advance,
    ):
        muxer = _Muxer(mp4, background.submit(_sound_packets, plan, least.audio))
        queued: deque[Future[list[av.Packet[Any]]]] = deque()
        for number in range(plan.frames):
            frame = av.VideoFrame.from_numpy_buffer(compositor.frame(number).data, "yuv420p")
            frame.pts = number
            frame.pict_type = PictureType.I if number in cuts else PictureType.NONE
            queued.append(encoding.submit(encode, frame))
            if len(queued) > FRAMES_AHEAD:
                muxer.add(queued.popleft().result())
            advance(1)
            if (number + 1) % COLLECT_EVERY_FRAMES == 0:
                gc.collect()
        queued.append(encoding.submit(encode, None))
        muxer.add([packet for packets in queued for packet in packets.result()], last=True)


def _sound_packets(plan: Plan, kbps: int) -> list[av.Packet[Any]]:
    floor = RateFloor(kbps, AAC_PACKETS_A_SECOND)
    with mix(plan) as samples:
        return [floor.padded_sound(packet) for packet in aac.encode_sound(samples)]


class _Muxer:
    """Interleaves the picture with sound that is encoded beside it."""

    def __init__(
        self, mp4: av.container.OutputContainer, sound: Future[list[av.Packet[Any]]]
    ) -> None:
        self._mp4, self._encoding = mp4, sound
        self._stream = aac.add_sound_stream(mp4)
        self._picture: deque[av.Packet[Any]] = deque()
        self._sound: deque[av.Packet[Any]] | None = None

    def add(self, packets: list[av.Packet[Any]], *, last: bool = False) -> None:
        self._picture.extend(packets)
        if self._sound is None:
            if not (last or self._encoding.done() or len(self._picture) > MAX_WAITING_PACKETS):
                return
            self._sound = deque(self._encoding.result())
        while self._picture or (last and self._sound):
            if self._sound and (
                not self._picture or _time(self._sound[0]) < _time(self._picture[0])
            ):
                packet = self._sound.popleft()
                packet.stream = self._stream
            else:
                packet = self._picture.popleft()
                packet.duration = 1
            self._mp4.mux(packet)


def _time(packet: av.Packet[Any]) -> float:
    return float((packet.dts or 0) * packet.time_base)
