"""Timelines, read back by OpenTimelineIO's adapters, against what the renderer shows."""

import json
from fractions import Fraction
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree

import av
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from opentimelineio import adapters, opentime, schema
from PIL import Image

from promovid import InputError, Plan, export_plan, load_plan, save_plan
from promovid.render.compositor import pictures_at
from tests import commands
from tests.generated_plans import plans, write_files, write_track

FILM, NTSC = Fraction(24000, 1001), Fraction(30000, 1001)
FORMATS = ("otio", "xml", "edl")
BITS = 8


def write_counter(path, fps, timecode=None):
    """Each frame shows its number, as black and white bars."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", fps, options={"preset": "ultrafast"})
        stream.codec_context.width, stream.codec_context.height = 64, 32
        if timecode:
            container.metadata["timecode"] = timecode
        sound = container.add_stream("aac", 8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), "fltp", "mono")
        silence.sample_rate, silence.pts = 8000, 0
        container.mux([*sound.encode(silence), *sound.encode()])
        for number in range(200):
            bars = (255 * (number >> np.arange(BITS) & 1)).astype(np.uint8).repeat(8)
            frame = av.VideoFrame.from_ndarray(np.tile(bars, (32, 1)), "gray")
            frame.pts = number
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def shown_at(plan, frame):
    (picture,) = pictures_at(plan, [frame])
    return int((picture[16, 4::8, 0] > 128) @ (1 << np.arange(BITS)))


def write_plan(path, fps, clips, **more):
    return commands.write_plan(path, clips, fps=str(fps), width=64, height=32, **more)


def read_back(plan_file, suffix):
    exported = export_plan(plan_file, plan_file.with_suffix(f".{suffix}"), force=True)
    text = exported.output.read_text(encoding="utf-8")
    if suffix == "edl":
        timeline = adapters.read_from_string(text, "cmx_3600", rate=load_plan(plan_file).fps)
    else:
        timeline = adapters.read_from_string(text, {"otio": "otio_json", "xml": "fcp_xml"}[suffix])
    return timeline, text, exported.not_carried


def sources(timeline):
    """The tracks of sound that are not stems."""
    tracks = timeline.audio_tracks()
    return [t for t in tracks if "-media/" not in t.find_clips()[0].media_reference.target_url]


def events(track, fps):
    """(file, first frame, frames, half the dissolve), with each cut in its dissolve's middle."""
    rows, handle = [], 0
    # An EDL's track that starts late has an offset rather than a gap.
    at = round(-track.source_range.start_time.to_seconds() * fps) if track.source_range else 0
    for item in track:
        frames = item.duration().to_seconds() * fps
        assert frames == pytest.approx(round(frames), abs=1e-6)
        if isinstance(item, schema.Transition):
            handle = round(frames) // 2
            lead = handle - round(item.in_offset.to_seconds() * fps)
            rows[-1][2] += lead
            continue
        if isinstance(item, schema.Clip):
            url = getattr(item.media_reference, "target_url", None)
            lead = lead if handle else 0
            file = url and Path(unquote(urlparse(url).path))
            rows.append([file, at + lead, round(frames) - lead, handle])
        at, handle = at + round(frames), 0
    return [tuple(row) for row in rows]


def dissolve(frames):
    return {"kind": "dissolve", "frames": frames}


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(
    ("plan_fps", "film_fps", "timecode"),
    [
        (FILM, FILM, "01:00:00:00"),
        (NTSC, NTSC, "00:58:58;10"),  # frames are dropped between the first clip and the second
        (NTSC, NTSC, "10:00:00:00"),
        (25, 25, None),
        (30, FILM, "02:00:00:05"),
        (25, 50, "03:00:00:00"),
        (FILM, NTSC, "01:00:00;00"),
    ],
)
def test_each_clip_starts_on_the_frame_that_is_rendered(
    tmp_path, suffix, plan_fps, film_fps, timecode
):
    film = write_counter(tmp_path / "film.mov", film_fps, timecode)
    clips = [
        {"source": film, "source_start": float(7 / film_fps), "frames": 11},
        {"source": film, "source_start": 2.519, "frames": 17},
        {"source": film, "source_start": 1.001, "frames": 13, "transition": dissolve(6)},
    ]
    line = {"source": film, "source_start": 2.519, "start_frame": 11, "frames": 17}
    path = write_plan(tmp_path / "plan.json", plan_fps, clips, sounds=[line])
    timeline, text, lost = read_back(path, suffix)
    track = timeline.video_tracks()[0]
    assert events(track, plan_fps) == [(film, 0, 11, 0), (film, 11, 17, 0), (film, 28, 13, 3)]
    if suffix != "edl":
        (sound,) = sources(timeline)
        assert events(sound, plan_fps) == [(film, 11, 17, 0)]
        assert sound[-1].source_range.start_time == track[1].source_range.start_time

    plan = load_plan(path)
    cuts = [clip.model_copy(update={"transition": None}) for clip in plan.clips]
    plan = plan.model_copy(update={"clips": cuts})
    origin = opentime.from_timecode(timecode or "00:00:00:00", float(film_fps))
    is_rounded = suffix == "edl" and plan_fps != film_fps
    for cut, read in zip(plan.cuts[:-1], track.find_clips(), strict=True):
        wanted = origin + opentime.RationalTime(shown_at(plan, cut), origin.rate)
        found = read.source_range.start_time
        if suffix == "edl" and cut == 28:
            found += opentime.RationalTime(3, found.rate)
        if suffix == "edl" and plan_fps != film_fps:
            drops = ";" in timecode
            label = found.to_timecode(found.rate, False)
            wanted_label = wanted.to_timecode(wanted.rate, drops)
            assert label[:8] == wanted_label[:8]
            share = int(wanted_label[9:]) / round(film_fps)
            assert abs(int(label[9:]) - share * round(plan_fps)) <= 0.5
        elif suffix == "xml":  # counted in the sequence's frames, which may pass over the film's
            late = round(found.value_rescaled_to(origin.rate) - wanted.value, 3)
            assert 0 <= late < 1 if film_fps <= plan_fps else abs(late) <= 1
            is_rounded |= not 0 <= late < 1
        else:
            assert round(found.value_rescaled_to(origin.rate)) == wanted.value
    assert bool(lost) == is_rounded
    if suffix == "edl" and plan_fps == film_fps:
        assert ("FCM: DROP FRAME" in text) == (";" in text) == (";" in (timecode or ""))
    if suffix == "xml":
        sequence = ElementTree.fromstring(text).find(".//sequence")
        assert sequence.findtext(".//file/timecode/string") == (timecode or "00:00:00:00")
        assert sequence.findtext("duration") == "41"
        for item, frames in zip(
            sequence.iterfind("media/video//clipitem"), (11, 20, 16), strict=True
        ):
            used = int(item.findtext("out")) - int(item.findtext("in"))
            assert used == frames
        assert sequence.findtext(".//format/samplecharacteristics/width") == "64"


@pytest.mark.parametrize("suffix", ["otio", "xml"])
def test_stills_cards_layers_and_sound(tmp_path, suffix):
    photo, film = tmp_path / "a photo.png", write_counter(tmp_path / "film.mp4", 25)
    Image.new("RGB", (40, 40), "red").save(photo)
    music, voice = write_track(tmp_path / "music.wav", 4), write_track(tmp_path / "voice.wav", 3)
    inset = {"source": film, "source_start": 2, "box": [0.5, 0, 1, 1]}
    clips = [
        {"source": photo, "frames": 10},
        {"source": photo, "frames": 10, "layers": [inset]},
        {"source": film, "frames": 10, "transition": dissolve(4)},
        {"source": photo, "frames": 10, "transition": {"kind": "slide", "frames": 5}},
        {"source": None, "frames": 20, "transition": dissolve(8), "background": "navy"},
    ]
    sounds = [
        {"source": voice, "source_start": 1, "start_frame": start, "frames": 12}
        for start in (5, 10, 55)
    ]
    title = {"text": "The End", "start_frame": 42, "frames": 9, "box": [0, 0, 1, 1]}
    more = {"music": {"source": music, "start": 1.21}, "sounds": sounds, "texts": [title]}
    timeline, _, lost = read_back(write_plan(tmp_path / "p.json", 25, clips, **more), suffix)

    media = tmp_path / f"p-{suffix}-media" if suffix == "xml" else Path("p-otio-media")
    lowest = [(photo, 0, 10, 0), (photo, 10, 10, 0), (film, 20, 10, 0), (photo, 30, 10, 2)]
    assert [events(track, 25) for track in timeline.video_tracks()] == [
        [*lowest, (media / "p-05-card.mov", 40, 20, 4)],
        [(film, 10, 10, 0)],
        [(media / "p-02-overlay.mov", 10, 10, 0), (media / "p-05-overlay.mov", 42, 9, 0)],
        # The film has no frames before its first, and an editor has no such slide.
        [(media / "p-03-dissolve-in.mov", 18, 4, 0), (media / "p-04-slide-in.mov", 28, 4, 0)],
    ]
    assert [events(track, 25) for track in sources(timeline)] == [
        [(music, 0, 60, 0)],
        [(voice, 5, 12, 0), (voice, 55, 5, 0)],
        [(voice, 10, 12, 0)],
    ]
    starts = [track.find_clips()[0].source_range.start_time for track in sources(timeline)]
    assert [start.value for start in starts[:2]] == [30.25 if suffix == "otio" else 30, 25]
    assert timeline.tracks[0][-1].name == "The End"
    too_loud = "levels above +12 dB on the muted source tracks (the stems have them)"
    assert lost == [too_loud] * (suffix == "xml")
    (marker,) = timeline.tracks.markers
    assert (marker.name, marker.marked_range.start_time.value) == ("The End", 42)


def write_layered(folder, clips, **more):
    plan = {"version": 2, "fps": 25, "width": 64, "height": 32, "clips": clips, **more}
    (folder / "p.json").write_text(json.dumps(plan, default=str))
    return folder / "p.json"


@pytest.mark.parametrize("suffix", ["otio", "xml"])
def test_passages_and_sounds_that_reach_beyond_their_clips(tmp_path, suffix):
    one, two = (write_track(tmp_path / f"{name}.wav", 4) for name in ("one", "two"))
    early = {"source": two, "source_start": 1, "start_frame": -5, "frames": 9}
    late = {"source": two, "start_frame": 6, "frames": 99}
    clips = [{"frames": 20, "sounds": [early]}, {"frames": 30, "sounds": [late]}]
    passages = [{"at": 0.4, "start": 3}, {"at": 1.18, "start": 1.98, "source": two}]
    path = write_layered(tmp_path, clips, music={"source": one, "passages": passages})
    music, sounds = sources(read_back(path, suffix)[0])
    assert events(music, 25) == [(one, 0, 10, 0), (one, 10, 20, 0), (two, 30, 20, 0)]
    assert events(sounds, 25) == [(two, 0, 4, 0), (two, 26, 24, 0)]
    starts = [c.source_range.start_time.value for t in (music, sounds) for c in t.find_clips()]
    assert starts == [0, 75, 50, 30, 0]


def test_words_have_one_marker_for_as_long_as_they_show(tmp_path):
    across = {"kind": "text", "text": "Across", "frames": 12}
    clips = [
        {"frames": 10, "layers": [across | {"start_frame": 4}]},
        {"frames": 10, "layers": [across | {"start_frame": -6}, {"kind": "text", "text": "Own"}]},
        {"frames": 10, "layers": [across], "transition": dissolve(4)},
    ]
    markers = read_back(write_layered(tmp_path, clips), "otio")[0].tracks.markers
    found = [
        (m.name, m.marked_range.start_time.value, m.marked_range.duration.value) for m in markers
    ]
    assert found == [("Across", 4, 12), ("Own", 10, 10), ("Across", 20, 10)]


@pytest.mark.parametrize(
    ("change", "is_drawn"),
    [
        ({}, False),
        ({"keys": [{"frame": 0, "scale": 2}]}, False),
        ({"path": [{"frame": 2, "crop": [0, 0, 0.5, 0.5]}]}, False),
        ({"keys": [{"frame": 0, "rotation": 5}]}, True),
        ({"mask": {"form": "arch"}}, True),
        ({"matte": "a.png"}, True),
        ({"fades": [{"edge": "top"}]}, True),
        ({"box": [0, 0, 0.2, 1], "backdrop": "red"}, True),
        ({"logo": True}, True),
        ({"source": "a.webp"}, True),
    ],
)
def test_a_photo_is_drawn_only_if_an_editor_could_not_show_it(tmp_path, change, is_drawn):
    for name in ("a.png", "a.webp"):
        Image.new("RGB", (64, 32), "grey").save(tmp_path / name)
    clips = [{"frames": 5, "layers": [{"kind": "picture", "source": "a.png"} | change]}]
    timeline, _, lost = read_back(write_layered(tmp_path, clips), "otio")
    (clip,) = timeline.find_clips()
    assert (clip.name.endswith(".mov"), lost) == (is_drawn, [])


def test_each_kind_of_transition_is_named_and_a_pattern_has_no_marker(tmp_path):
    layers = [{"kind": "text", "text": "Sale", "tiled": True}]
    clips = [
        {"frames": 8, "transition": {"kind": k, "frames": 6}} for k in ("whip", "iris", "whip")
    ]
    path = write_layered(tmp_path, [{"frames": 8, "layers": layers}, *clips])
    assert read_back(path, "edl")[2] == ["whips (now dissolves)", "irises (now dissolves)"]
    assert not read_back(path, "otio")[0].tracks.markers


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("files"))


@settings(max_examples=3, derandomize=True, deadline=None, suppress_health_check=HealthCheck)
@given(data=st.data(), fps=st.sampled_from([FILM, 25, NTSC, 60]))
def test_any_plan_reads_back_without_a_gap(files, tmp_path, data, fps):
    plan = Plan(**dict(data.draw(plans(files)), fps=fps))
    save_plan(plan, tmp_path / "any.json")
    for suffix in FORMATS:
        timeline, _, _ = read_back(tmp_path / "any.json", suffix)
        rows = events(timeline.tracks[0], fps)
        edges = [0, *(start + frames for _, start, frames, _ in rows)]
        assert [row[1] for row in rows] == edges[:-1]
        assert edges[-1] == plan.frames
        # In a list, a fade is a dissolve, which is read as having its cut in the middle.
        assert suffix == "edl" or set(plan.cuts) <= set(edges)


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("<script> & é #1 100%", "<script> & é #1 100%"),
        ("=1+1", "=1+1"),
        ("a\n002  BL V C\x01", "a 002 BL V C\ufffd"),
    ],
)
def test_names_stay_text(tmp_path, suffix, name, shown):
    photo = tmp_path / f"{name}.png"
    Image.new("RGB", (40, 40)).save(photo)
    path = write_plan(tmp_path / f"{name}.json", 25, [{"source": photo, "frames": 5, "why": name}])
    timeline, _, _ = read_back(path, suffix)
    assert (timeline.name, timeline.tracks[0][0].name) == (shown, f"{shown}.png")
    assert events(timeline.tracks[0], 25) == [(photo, 0, 5, 0)]


def write_master(path, *layouts):
    """Two seconds, with a tone of its own on each channel of each track."""
    with av.open(str(path), "w") as container:
        picture = container.add_stream("mjpeg", 25, width=64, height=32, pix_fmt="yuvj420p")
        tracks = [container.add_stream("pcm_s16le", 8000, layout=layout) for layout in layouts]
        for _ in range(50):
            container.mux(picture.encode(av.VideoFrame.from_image(Image.new("RGB", (64, 32)))))
        for number, track in enumerate(tracks):
            pitches = 0.3 + number + np.arange(track.codec_context.channels)[:, None] / 7
            tones = np.sin(pitches * np.arange(16000)).astype(np.float32) / 4
            samples = av.AudioFrame.from_ndarray(tones, "fltp", track.codec_context.layout.name)
            samples.rate, samples.pts = 8000, 0
            container.mux([*track.encode(samples), *track.encode()])
    return path


def write_sounds(folder, *sounds):
    """Each is (file, track, first frame), and lasts 10 frames."""
    placed = [{"source": f, "track": t, "start_frame": at, "frames": 10} for f, t, at in sounds]
    return write_plan(folder / "p.json", 25, [{"source": None, "frames": 40}], sounds=placed)


@pytest.mark.parametrize(
    ("layouts", "track", "heard", "count"),
    [
        (["mono"], None, [1], 1),
        (["stereo"], None, [1, 2], 2),
        (["5.1"], None, [1, 2, 3, 4, 5, 6], 6),
        (["FL", "FR"], None, [1, 2], 2),
        (["5.1", "stereo"], "1", [7, 8], 8),
        (["stereo", "mono"], "1", [3], 3),
    ],
)
def test_each_channel_that_is_heard_is_laid(tmp_path, layouts, track, heard, count):
    film = write_master(tmp_path / "film.mov", *layouts)
    path = write_sounds(tmp_path, (film, track, 0), (film, track, 20))
    timeline, text, _ = read_back(path, "xml")
    root = ElementTree.fromstring(text)
    assert root.findtext(".//file[name='film.mov']/media/audio/channelcount") == str(count)
    tracks = root.findall(".//sequence/media/audio/track[enabled='FALSE']")
    laid = [[int(e.text) for e in t.iterfind("clipitem/sourcetrack/trackindex")] for t in tracks]
    assert laid == [[channel] * 2 for channel in heard]
    for read in sources(timeline):
        assert events(read, 25) == [(film, 0, 10, 0), (film, 20, 10, 0)]
    seconds = [each.findall("clipitem")[1] for each in tracks]
    for clip in seconds * (len(heard) > 1):
        linked = [link.findtext("linkclipref") for link in clip.iterfind("link")]
        assert linked == [other.get("id") for other in seconds]
        assert (clip.find("link/groupindex") is not None) == (len(heard) == 2)
    (read,) = sources(read_back(path, "otio")[0])
    assert list(read[0].metadata["promovid"]["channels"]) == heard


def test_xml_counts_a_clip_of_another_rate_in_the_sequences_frames(tmp_path):
    clip = {"source": write_counter(tmp_path / "film.mov", 25), "source_start": 4, "frames": 60}
    _, text, _ = read_back(write_plan(tmp_path / "p.json", 30, [clip]), "xml")
    item = ElementTree.fromstring(text).find(".//clipitem")
    fields = ("in", "out", "rate/timebase", "file/rate/timebase", "file/duration")
    assert [item.findtext(field) for field in fields] == ["120", "180", "30", "25", "200"]
    assert [element.text for element in item.findall("duration")] == ["240"]


def test_a_rate_without_timecode_exports_only_to_otio(tmp_path):
    path = write_plan(tmp_path / "p.json", 15, [{"source": None, "frames": 5}])
    assert read_back(path, "otio")[0].duration() == opentime.RationalTime(5, 15)
    for suffix in ("edl", "xml"):
        with pytest.raises(InputError, match="15 fps has no timecode"):
            read_back(path, suffix)
        assert not path.with_suffix(f".{suffix}").exists()
