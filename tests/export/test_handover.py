"""What an editor gets: timelines, played by a simulated program, against the renderer."""

import json
import wave
from fractions import Fraction

import av
import numpy as np
import pytest
from opentimelineio import adapters
from PIL import Image

from promovid import export_plan, load_plan
from promovid.export.keyframes import key_places
from promovid.render.compositor import pictures_at
from promovid.render.mix import mix
from promovid.render.stems import within_full_scale
from tests.generated_plans import write_track
from tests.timeline_player import Player, decoded_sound, residual_db

SIZE = (72, 128)
BARRED = [0, 0.125, 1, 0.875]


def write_film(path, width=192, pixel_shape=Fraction(1)):
    """Shown at 192 by 96, with bars. Red runs across it, green down it, and blue with time."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", 25, options={"preset": "ultrafast", "crf": "8"})
        codec = stream.codec_context
        codec.width, codec.height, codec.sample_aspect_ratio = width, 96, pixel_shape
        codec.colorspace = codec.color_primaries = codec.color_trc = 1
        for number in range(50):
            planes = np.linspace(30, 230, width), np.linspace(30, 230, 96)[:, None], 30 + 4 * number
            rgb = np.stack(np.broadcast_arrays(*planes), axis=2).astype(np.uint8)
            rgb[:12] = rgb[84:] = 0
            container.mux(stream.encode(av.VideoFrame.from_ndarray(rgb, "rgb24")))
        container.mux(stream.encode())
    return path


def write_plan(folder, clips, **more):
    plan = {"version": 2, "fps": 25, "width": SIZE[0], "height": SIZE[1], "clips": clips, **more}
    (folder / "p.json").write_text(json.dumps(plan, default=str))
    return folder / "p.json"


def shot(source, **more):
    return {"kind": "picture", "source": source, "source_start": 0.4, "content": BARRED, **more}


def upright(left, height=0.75):
    """A crop that fills the frame, or with half the height fills half of it."""
    return [left, 0.125, left + 0.75 * 96 * 72 / 128 / 192, 0.125 + height]


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return write_film(tmp_path_factory.mktemp("film") / "film.mp4")


@pytest.fixture(scope="module")
def trailer(tmp_path_factory, film):
    """Every way in which a clip is handed over, each six frames long."""
    folder = tmp_path_factory.mktemp("trailer")
    Image.new("RGB", (40, 40), "teal").save(folder / "photo.png")
    words = {"kind": "text", "text": "Soon", "size": 0.3, "colour": "gold"}
    rising = {"keys": [{"frame": 0, "opacity": 0, "y": 0.2}, {"frame": 4, "opacity": 1, "y": 0}]}
    veil = {"kind": "shape", "colour": "red", "box": [0, 0.5, 1, 1]}
    veil["keys"] = [{"frame": 0, "opacity": 0.5}]
    full, dissolve = shot(film, crop=upright(0.1)), {"kind": "dissolve", "frames": 2}
    halves = [
        shot(film, crop=upright(0.1, 0.375), box=[0, 0, 1, 0.5]),
        shot(film, crop=upright(0.7, 0.375), box=[0, 0.5, 1, 1]),
    ]
    in_turn = [full, shot(film, crop=upright(0.6), start_frame=3)]
    quote, slide = {"background": "navy", "scene": "../quote"}, {"kind": "slide", "frames": 4}
    clips = [
        {"layers": [shot(film, crop=upright(0), crop_end=upright(0.7))], "fade_in": 3},
        {"layers": [words | rising], "transition": dissolve, **quote},
        {"layers": [full, veil, words | {"floating": True}], "fade_out": 3},
        {"layers": halves},
        {"layers": in_turn, "transition": dissolve},
        {"layers": [shot(film, fill="blur"), words]},
        {"layers": [full | {"keys": [{"frame": 0, "scale": 1}, {"frame": 5, "scale": 1.5}]}]},
        {"layers": [shot(film, mask={"form": "ellipse"})], "transition": slide},
        {"layers": [{"kind": "picture", "source": "photo.png", "start_frame": 2}]},
    ]
    return write_plan(folder, [{"frames": 6, **clip} for clip in clips])


@pytest.mark.parametrize("suffix", [".xml", ".otio"])
def test_every_frame_plays_as_it_is_rendered(trailer, film, suffix):
    exported, plan = export_plan(trailer, trailer.with_name(f"cut{suffix}")), load_plan(trailer)
    player = Player(exported.output, SIZE)
    rendered = pictures_at(plan, list(range(plan.frames)))
    errors = [np.abs(player.picture(n) - wanted).mean() for n, wanted in enumerate(rendered)]
    # An editor's dissolve is linear, and the renderer's is eased.
    assert [n for n, error in enumerate(errors) if error > 3] == [5, 6]
    assert (max(errors) < 12, exported.not_carried) == (True, [])
    lowest = [player.file(clip) for clip in player.timeline.video_tracks()[0].find_clips()]
    assert [file and (file == film or file.name) for file in lowest] == [
        *(True, "cut-02-quote.mov", *[True] * 6, "cut-08-scene.mov", None, "photo.png")
    ]
    codecs = {}
    for path in exported.media:
        with av.open(str(path)) as movie:
            codecs[path.stem[4:]] = movie.streams.video[0].codec_context.codec_tag
    assert codecs == {
        **{"02-quote": "apcn", "03-overlay": "ap4h", "06-overlay": "ap4h"},
        **dict.fromkeys(["05-dissolve-in", "08-scene", "08-slide-in"], "avc1"),
    }


def test_a_list_dips_to_black_and_remarks_on_the_rest(trailer):
    exported = export_plan(trailer, trailer.with_name("cut.edl"))
    text = exported.output.read_text(encoding="utf-8")
    rows = [" ".join(line.split()) for line in text.splitlines()]
    assert adapters.read_from_string(text, "cmx_3600", rate=25).duration().value == 54
    assert {
        "002 BL V C 00:00:00:00 00:00:00:00 00:00:00:01 00:00:00:01",
        "002 AX V D 002 00:00:00:11 00:00:00:15 00:00:00:01 00:00:00:05",
        "* TO CLIP NAME: cut-02-quote.mov",
        "005 AX V C 00:00:00:13 00:00:00:13 00:00:00:15 00:00:00:15",
        "005 BL V D 003 00:00:00:00 00:00:00:03 00:00:00:15 00:00:00:18",
        "* OVERLAYS: 00:00:00:12 TO 00:00:00:18 IS cut-03-overlay.mov FROM 00:00:00:00",
        "* V2: 00:00:00:18 TO 00:00:00:24 IS film.mp4 FROM 00:00:00:10",
        "* FRAMING AT 00:00:00:12 IS 10% 12.5% 31.1% 87.5% OF THE SOURCE IN 0% 0% 100% 100% OF "
        "THE FRAME",
    } < set(rows)
    assert exported.not_carried == [
        "framing and camera moves (now comments)",
        "layers above the first (now comments)",
        "overlays (rendered, and named in comments)",
        "slides (now dissolves)",
    ]


@pytest.mark.parametrize("suffix", [".xml", ".otio"])
@pytest.mark.parametrize(("width", "pixel_shape"), [(192, Fraction(1)), (96, Fraction(2))])
def test_a_crop_s_corners_land_on_its_box(tmp_path, suffix, width, pixel_shape):
    film = write_film(tmp_path / "film.mov", width, pixel_shape)
    start, end = upright(0.1, 0.375), [0.5, 0.125, 0.921875, 0.875]
    layers = [shot(film, crop=start, crop_end=end, box=[0, 0.5, 1, 1])], [shot(film)]
    path = write_plan(tmp_path, [{"frames": 20, "layers": each} for each in layers])
    player = Player(export_plan(path, tmp_path / f"cut{suffix}").output, SIZE)
    moving, whole = player.timeline.find_clips()

    def landing(clip, frame, part):
        first, last = player.corners(clip, frame, (192, 96))
        return (first + np.reshape(part, (2, 2)) * (last - first)).ravel()

    for frame, crop in ((0, start), (19, end)):
        assert landing(moving, frame, crop) == pytest.approx([0, 64, 72, 128], abs=0.01)
    # Only the edge inside the frame is cropped, besides the bars.
    assert player.margins(moving, 0) == pytest.approx([0, 0.125, 0, 0.125], abs=1e-4)
    assert landing(whole, 0, BARRED) == pytest.approx([0, 50.5, 72, 77.5], abs=0.01)
    assert player.margins(whole, 0) == pytest.approx([0, 0.125, 0, 0.125], abs=1e-4)


@pytest.mark.parametrize(("top", "is_lost"), [(0.5, False), (0.25, True)])
def test_a_fade_of_pictures_that_overlap_is_named(tmp_path, film, top, is_lost):
    boxes = [0, 0, 1, 0.5], [0, top, 1, top + 0.5]
    layers = [shot(film, crop=upright(0.1, 0.375), box=box) for box in boxes]
    path = write_plan(tmp_path, [{"frames": 6, "layers": layers, "fade_in": 3}])
    lost = export_plan(path, tmp_path / "cut.otio").not_carried
    assert lost == ["a clean fade of pictures that overlap (the lower shows through)"] * is_lost


def write_tone(path, hertz, level):
    tone = level * np.sin(2 * np.pi * hertz * np.arange(4 * 48_000) / 48_000)
    with wave.open(str(path), "wb") as wav:
        wav.setparams((2, 2, 48_000, 0, "NONE", ""))
        wav.writeframes((32767 * tone).astype("<i2").repeat(2).tobytes())
    return path


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    """Music at 200 Hz that stops; a line at 1 kHz that starts before its cut; an effect at 3."""
    folder = tmp_path_factory.mktemp("scored")
    music, line, effect = (
        write_tone(folder / f"{hertz}.wav", hertz, 0.2) for hertz in (200, 1000, 3000)
    )
    said = {"role": "speech", "source": line, "start_frame": -5, "frames": 20, "level_db": -2}
    said |= {"text": "Go now.", "gain_db": [[0, -30], [0.2, 0]]}
    sounds = [said, {"source": effect, "start_frame": 30, "level_db": -6}]
    stop = {"at": 2, "until": 2.4}
    return write_plan(
        folder,
        [{"frames": 25}, {"frames": 55, "sounds": sounds}],
        music={"source": music, "stops": [stop], "fade_out": 0.6, "gain_db": [[0, -6], [0.5, 0]]},
    )


@pytest.mark.parametrize("suffix", [".xml", ".otio"])
def test_the_stems_play_the_mix_and_the_muted_sources_come_near(scored, suffix):
    exported = export_plan(scored, scored.with_name(f"cut{suffix}"))
    with mix(load_plan(scored)) as samples:
        mixed = samples[:]
    player = Player(exported.output, SIZE)
    assert residual_db(player.sound(), mixed) < -110
    assert residual_db(player.sound(muted=True), mixed) < -15  # a stop lies between frames
    files = {path.name: path for path in exported.media}
    for name, hertz in (("music", 200), ("speech", 1000), ("effects", 3000)):
        with wave.open(str(files[f"cut-{name}.wav"])) as wav:
            assert wav.getparams()[:4] == (2, 3, 48_000, 153_600)
        power = np.abs(np.fft.rfft(decoded_sound(files[f"cut-{name}.wav"])[0])) ** 2
        assert (
            power[round(3.2 * (hertz - 100)) : round(3.2 * (hertz + 100))].sum()
            > 0.99 * power.sum()
        )
    assert files["cut.srt"].read_text() == "1\n00:00:00,800 --> 00:00:01,800\nGo now.\n\n"


def test_a_list_plays_the_mix_through_the_limiter(tmp_path):
    clicks = write_track(tmp_path / "clicks.wav", 2)
    spike = {"source": clicks, "role": "effect", "gain_db": [[0.5, -40], [0.51, 30], [0.52, -40]]}
    path = write_plan(tmp_path, [{"frames": 50, "sounds": [spike]}], music={"source": clicks})
    exported = export_plan(path, tmp_path / "cut.edl")
    sounds = {file.stem[4:]: decoded_sound(file) for file in exported.media}
    with mix(load_plan(path)) as samples:
        assert np.abs(samples[:]).max() > 0.7  # at the limiter's ceiling
        assert residual_db(sounds.pop("mix"), samples[:]) < -110
        assert residual_db(sum(sounds.values()), samples[:]) < -110
    text = exported.output.read_text(encoding="utf-8")
    (track,) = adapters.read_from_string(text, "cmx_3600", rate=25).audio_tracks()[:1]
    assert ([clip.name for clip in track], text.count(" AA ")) == (["cut-mix.wav"], 1)
    assert "* MUSIC SOURCE 1: 00:00:00:00 TO 00:00:02:00 IS clicks.wav FROM 00:00:00:00" in text


def test_a_peak_that_another_stem_cancels_is_not_clipped_away():
    parts = np.array([[[1.25, 0.5]], [[-0.5, 0.1]], [[0, 0]]], np.float32)
    assert within_full_scale(parts)[:, 0] == pytest.approx(
        np.array([[1, 0.5], [-0.25, 0.1], [0, 0]])
    )


def test_key_frames_lie_at_the_bends():
    ramp = np.interp(np.arange(40), [10, 20, 30], [0, 50, 0])
    assert key_places(ramp[:, None]) == [0, 10, 20, 30, 39]
    assert key_places(np.full((5, 2), 7.0)) == [0]
