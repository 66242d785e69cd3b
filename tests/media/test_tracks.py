"""Each channel holds a tone of its own, so the output shows where every channel went."""

import av
import numpy as np
import pytest

from promovid.errors import InputError
from promovid.media.audio import RATE, Audio
from promovid.media.tracks import choose_track
from tests.commands import promovid, write_plan
from tests.measure import samples_at

L, R, C, LFE, LS, RS, OTHER_L, OTHER_R = 300, 2000, 700, 60, 1100, 1500, 2600, 3200
SILENT = 0
FIVE_ONE = [L, R, C, LFE, LS, RS]
STEREO, FOLDED = ({L}, {R}), ({L, C, LS}, {R, C, RS})


def tones(*hertz):
    return 0.2 * np.sin(2 * np.pi * np.outer(hertz, np.arange(RATE)) / RATE)


def write_master(path, streams, *, codec="pcm_s16le"):
    """A second of video. A stream is a tone, a list of tones, or a dict that adds its tags."""
    with av.open(str(path), "w") as file:
        video = file.add_stream("mpeg2video", rate=25, width=32, height=32)
        sounds = [_add_sound(file, stream, codec) for stream in streams]
        for number in range(25):
            picture = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))
            picture.pts = number
            file.mux(video.encode(picture))
            for stream, samples in sounds:
                part = samples[:, number * RATE // 25 :][:, : RATE // 25].T.reshape(1, -1)
                frame = av.AudioFrame.from_ndarray(
                    part.astype(np.float32), "flt", stream.codec_context.layout
                )
                frame.sample_rate, frame.pts = RATE, number * RATE // 25
                file.mux(stream.encode(frame))
        for stream in file.streams:
            file.mux(stream.encode())
    return path


def _add_sound(file, described, codec):
    tags = dict(described) if isinstance(described, dict) else {"hertz": described}
    samples = tones(*np.atleast_1d(tags.pop("hertz")))
    layout = tags.pop("layout", "mono" if len(samples) == 1 else f"{len(samples)} channels")
    stream = file.add_stream(codec, RATE, layout=layout)
    stream.disposition = tags.pop("disposition", 0)
    stream.metadata.update(tags)
    return stream, samples


def each(key, values, hertz):
    return [{"hertz": h, key: value} for value, h in zip(values.split(","), hertz, strict=True)]


def tones_in(stereo):
    """Those on the left, and those on the right."""
    levels = np.abs(np.fft.rfft(stereo[:, RATE // 4 :][:, : RATE // 2]))
    return tuple(set(2 * np.flatnonzero(side > 0.1 * levels.max())) for side in levels)


def played(path, track=None):
    with Audio(path, track) as sound:
        return tones_in(samples_at(sound, 0, RATE))


def test_a_mono_pair_is_rendered_left_and_right(tmp_path):
    master = write_master(tmp_path / "master.mxf", [L, R], codec="pcm_s24le")
    sounds = [{"source": master, "start_frame": 0, "frames": 25}]
    plan = write_plan(tmp_path / "plan.json", [{"source": None, "frames": 25}], sounds=sounds)
    assert promovid("render", plan, "-o", tmp_path / "out.mp4").code == 0
    assert played(tmp_path / "out.mp4") == STEREO


@pytest.mark.parametrize("suffix", ["mxf", "mov"])
@pytest.mark.parametrize(
    ("streams", "heard", "channels"),
    [
        ([L, R], STEREO, 2),
        ([L, R, *[SILENT] * 6], STEREO, 2),
        ([L, R, *[SILENT] * 4], STEREO, 2),
        ([SILENT, SILENT, L, R], STEREO, 2),
        ([L, R, OTHER_L, OTHER_R], STEREO, 2),
        ([L, R, OTHER_L, OTHER_L, OTHER_R, OTHER_R], STEREO, 2),
        ([SILENT, C], ({C}, {C}), 1),
        (FIVE_ONE, FOLDED, 6),
        ([L, R, C, SILENT, LS, RS, SILENT, SILENT], FOLDED, 6),
        ([L, C, R, LS, RS, LFE], FOLDED, 6),
        ([*FIVE_ONE, OTHER_L, OTHER_R], FOLDED, 6),
        ([OTHER_L, OTHER_R, *FIVE_ONE], ({OTHER_L}, {OTHER_R}), 2),
    ],
)
def test_unlabelled_mono_tracks_play_as_one_mix(tmp_path, suffix, streams, heard, channels):
    master = write_master(tmp_path / f"master.{suffix}", streams)
    assert played(master) == heard
    with av.open(master) as container:
        assert choose_track(master, container, None).channels == channels


@pytest.mark.parametrize(
    ("name", "streams", "heard"),
    [
        ("a.mov", each("layout", "FR,FL", [R, L]), STEREO),
        ("a.mov", each("layout", "FC,FL,FR,BL,BR,LFE", [C, L, R, LS, RS, LFE]), FOLDED),
        ("a.mov", each("layout", "DL,DR,FL,FR,FC", [L, R, OTHER_L, OTHER_R, C]), STEREO),
        ("a.mov", each("layout", "FL,FR,FL,FR,FC", [L, R, OTHER_L, OTHER_R, C]), STEREO),
        ("a.mov", each("layout", "FL,FR,FC,LFE,SL,SR,DL", [*FIVE_ONE, OTHER_L]), FOLDED),
        (
            "a.mov",
            [{"hertz": L, "layout": "FL", "language": "eng"}, *each("layout", "FR", [R])],
            STEREO,
        ),
        ("a.mov", each("handler_name", "Mix R,Mix L", [R, L]), STEREO),
        ("a.mov", each("handler_name", "A1,A2", [L, R]), STEREO),
        ("a.mkv", each("title", "Left,Right,Center,LFE,Left Surround,Rs", FIVE_ONE), FOLDED),
    ],
)
def test_labels_place_mono_tracks(tmp_path, name, streams, heard):
    assert played(write_master(tmp_path / name, streams)) == heard


@pytest.mark.parametrize(
    ("name", "codec", "streams"),
    [
        ("a.mov", "pcm_s16le", each("language", "eng,fra", [L, R])),
        ("a.mov", "pcm_s16le", each("title", "Main,Commentary", [L, R])),
        ("a.mov", "pcm_s16le", each("handler_name", "Main,Director's commentary", [L, R])),
        ("a.mp4", "pcm_s16le", [L, {"hertz": R, "disposition": av.stream.Disposition.comment}]),
        ("a.mp4", "aac", [L, R]),
        ("a.mkv", "pcm_s16le", [L, R]),
    ],
)
def test_other_programmes_are_not_joined(tmp_path, name, codec, streams):
    assert played(write_master(tmp_path / name, streams, codec=codec)) == ({L}, {L})


def test_a_language_takes_its_pair_and_a_number_one_unlabelled_track(tmp_path):
    streams = each("language", "eng,eng,ita,ita", [OTHER_L, OTHER_R, L, R])
    master = write_master(tmp_path / "master.mov", streams)
    assert played(master, "ita") == STEREO
    assert played(master, "3") == ({R}, {R})
    with pytest.raises(InputError, match="--audio-track one of: 0"):
        Audio(master, "4")


def test_a_number_takes_the_whole_of_a_labelled_mix(tmp_path):
    streams = each("layout", "DL,DR,FL,FR,FC,LFE,BL,BR", [OTHER_L, OTHER_R, *FIVE_ONE])
    assert played(write_master(tmp_path / "master.mov", streams), "2") == FOLDED


@pytest.mark.parametrize(
    ("hertz", "heard"),
    [
        ([L, R, C], ({L, C}, {R, C})),
        (FIVE_ONE, FOLDED),
        ([L, C, R, LS, RS, LFE], FOLDED),
        ([OTHER_L, OTHER_R, *FIVE_ONE], ({OTHER_L}, {OTHER_R})),
        ([*FIVE_ONE, SILENT, SILENT, SILENT], FOLDED),
    ],
)
def test_unlabelled_channels_keep_their_centre(tmp_path, hertz, heard):
    assert played(write_master(tmp_path / "master.mkv", [hertz])) == heard


def test_ambisonics_is_heard_to_the_left_and_right(tmp_path):
    left, right = tones(L, R)
    field = np.stack([left + right, left - right, 0 * left, 0 * left], axis=1).astype(np.float32)
    with av.open(str(tmp_path / "field.opus"), "w") as file:
        stream = file.add_stream("libopus", RATE, {"mapping_family": "2"}, layout="ambisonic 1")
        frame = av.AudioFrame.from_ndarray(field.reshape(1, -1), "flt", "ambisonic 1")
        frame.sample_rate = RATE
        file.mux([*stream.encode(frame), *stream.encode()])
    assert played(tmp_path / "field.opus") == STEREO


def test_a_stretch_of_joined_tracks_is_in_step(tmp_path):
    with Audio(write_master(tmp_path / "master.mxf", [L + 1, R + 1])) as sound:
        for start in (0.5, 0.25):
            wanted = tones(L + 1, R + 1)[:, round(start * RATE) :][:, :1000]
            assert np.abs(samples_at(sound, start, 1000) - wanted).max() < 0.001
