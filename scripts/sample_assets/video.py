"""Encode RGB frames, and optionally mono sound, as H.264 and AAC."""

import av
import numpy as np

FPS, AUDIO_RATE = 24, 48_000
BT709 = 1


def write_video(path, frames, *, size, crf, sound=None):
    with av.open(path, "w", options={"movflags": "+faststart"}) as container:
        video = container.add_stream("libx264", FPS, options={"crf": str(crf), "threads": "1"})
        video.codec_context.width, video.codec_context.height = size
        codec = video.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        if sound is not None:
            audio = container.add_stream("aac", AUDIO_RATE, layout="mono", bit_rate=48_000)
            samples = sound[None].astype(np.float32)
            block = av.AudioFrame.from_ndarray(samples, format="fltp", layout="mono")
            block.sample_rate, block.pts = AUDIO_RATE, 0
            container.mux(audio.encode(block) + audio.encode(None))
        for pixels in frames:
            frame = av.VideoFrame.from_ndarray(pixels, format="rgb24")
            container.mux(video.encode(frame.reformat(format="yuv420p", dst_colorspace="ITU709")))
        container.mux(video.encode(None))
