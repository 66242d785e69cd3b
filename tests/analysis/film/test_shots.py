import tracemalloc

import numpy as np
import pytest

from promovid.analysis.film import shots, skim
from promovid.analysis.film.shots import ShotDetector, SourceShot, find_shots
from promovid.errors import InputError
from promovid.media.video import Video
from tests.generated_video import FPS, blank, dissolve, flash, scene, write_video
from tests.measure import of_kind

SMALL = (64, 36)
CUTS = [21, 50, 67, 100]
X, Y = np.meshgrid(*(np.linspace(-1, 1, side) for side in SMALL))
WIPES = {"edge": X, "doors": abs(Y), "clock": np.arctan2(X, Y), "blinds": (4 * X) % 1}


def small(seed, frames, speed=0.2):
    return scene(seed, frames, size=SMALL, speed=speed)


def detect(pictures, fps=FPS):
    """The shots' edges in frames, in one flat list."""
    detector = ShotDetector(fps)
    for index, picture in enumerate(pictures):
        detector.push(index / fps, picture)
    return edges(detector.shots(len(pictures) / fps), fps)


def edges(found, fps=FPS):
    return [round(edge * fps) for shot in found for edge in shot]


def near(*frames, within=2):
    return pytest.approx(list(frames), abs=within)


@pytest.fixture(scope="module")
def film():
    lengths = np.diff([0, *CUTS, 130])
    return [picture for seed, length in enumerate(lengths) for picture in scene(seed, length)]


@pytest.fixture
def decoded(monkeypatch):
    """Grows by one for each frame that any decoder gives out."""
    frames, decode = [], Video._decode

    def counting(video, packet):
        for frame in decode(video, packet):
            frames.append(frame.pts)
            yield frame

    monkeypatch.setattr(Video, "_decode", counting)
    return frames


@pytest.mark.parametrize("speed", [0, 0.2, 4])
def test_cuts_are_exact_and_pans_are_not_cuts(speed):
    pictures = small(1, 30, speed) + small(2, 4, speed) + small(3, 30, speed)
    assert detect(pictures) == [0, 30, 30, 34, 34, 64]


def test_repeated_frames_are_not_cuts():
    pictures = [p for p in small(1, 12, 4) + small(2, 12, 4) for _ in range(5)]
    assert detect(pictures, fps=60) == [0, 60, 60, 120]


def test_cuts_are_found_in_the_dark_and_between_bars():
    pictures = small(1, 20) + small(2, 20)
    assert detect([picture // 5 for picture in pictures]) == [0, 20, 20, 40]
    barred = [np.pad(picture, ((12, 12), (0, 0), (0, 0))) for picture in pictures]
    assert detect(barred) == [0, 20, 20, 40]


def test_a_fade_to_white_is_found_between_bars_that_drift():
    out = dissolve(small(1, 50), blank(40, size=SMALL, level=255), 15)
    pictures = np.pad(dissolve(out, small(2, 50), 15), ((0, 0), (12, 12), (0, 0), (0, 0)))
    pictures[20:25, -12:] = 19
    assert detect(pictures) == near(0, 35, 75, 110)


def test_new_colours_are_a_cut_and_new_lighting_is_not():
    shot = [(picture * [1, 0.6, 0.3]).astype(np.uint8) for picture in small(1, 40)]
    assert detect(shot[:20] + [p[..., ::-1] for p in shot[20:]]) == [0, 20, 20, 40]
    assert detect(shot[:20] + [p // 2 for p in shot[20:]]) == [0, 40]


@pytest.mark.parametrize("strengths", [(1,), (1, 1), (0.5,), (0.9, 0.5, 0.2), (0.8, 0, 0.8)])
def test_a_flash_is_ignored(strengths):
    assert detect(flash(small(1, 50), 25, strengths)) == [0, 50]


@pytest.mark.parametrize("length", [4, 12, 50])
def test_a_dissolve_belongs_to_neither_shot(length):
    pictures = dissolve(small(1, 40 + length), small(2, 40 + length), length)
    assert detect(pictures) == near(0, 40, 40 + length, 80 + length, within=max(length // 6, 1))


@pytest.mark.parametrize("length", [10, 40])
@pytest.mark.parametrize("shape", WIPES)
def test_a_wipe_belongs_to_neither_shot(shape, length):
    old, new = small(1, 40 + length), small(2, 40 + length)
    order = (WIPES[shape] - WIPES[shape].min()) / np.ptp(WIPES[shape])
    shares = np.linspace(0, 1, length + 2)[1:-1]
    wiped = [np.where(order[..., None] < s, new[i], old[40 + i]) for i, s in enumerate(shares)]
    found = detect(old[:40] + wiped + new[length:])
    assert found == near(0, 40, 40 + length, 80 + length, within=4)


def test_a_long_dissolve_between_moving_shots():
    pictures = dissolve(small(1, 120, speed=1), small(2, 120, speed=0.6)[::-1], 75)
    assert detect(pictures) == near(0, 45, 120, 165, within=12)


def test_a_dip_to_a_colour_under_a_logo():
    colour = [np.full((36, 64, 3), (200, 40, 90), np.uint8)] * 24
    pictures = np.array(dissolve(dissolve(small(1, 50), colour, 12), small(2, 50), 12))
    pictures[:, 3:8, 52:60] = 255
    assert detect(pictures) == near(0, 38, 62, 100, within=3)


def test_someone_who_crosses_the_lens_is_no_wipe():
    pictures, coat = small(1, 80), small(2, 1)[0] // 3
    for index, place in enumerate(np.linspace(-1.6, 1.6, 25), 30):
        is_hidden = abs(X - place) < 0.45 + 0.1 * Y
        pictures[index] = np.where(
            is_hidden[..., None], np.roll(coat, 4 * index, 1), pictures[index]
        )
    assert detect(pictures) == [0, 80]


def test_a_slide_show_is_left_to_the_rules():
    pictures = [picture for seed in (1, 2) for picture in small(seed, 6, speed=3)]
    assert detect(pictures, fps=2) == [0, 6, 6, 12]


@pytest.mark.parametrize("level", [0, 255])
def test_a_fade_and_its_blank_belong_to_neither_shot(level):
    out = dissolve(small(1, 50), blank(40, size=SMALL, level=level), 15)
    assert detect(dissolve(out, small(2, 50), 15)) == near(0, 35, 75, 110, within=1)


@pytest.mark.parametrize("shown", [5, 10, 16])
@pytest.mark.parametrize("other", [small(2, 40), blank(40, size=SMALL)], ids=["dissolve", "fade"])
def test_a_transition_over_a_window_s_edge_is_left_out(other, shown):
    window = dissolve(small(1, 60), other, 20)[: 40 + shown]
    assert detect(window) == near(0, 40)
    assert detect(window[::-1]) == near(shown, 40 + shown)


def test_windows_with_few_frames_or_none():
    assert detect([]) == detect(blank(9, size=SMALL)) == []
    assert detect(small(1, 1)) == [0, 1]


def test_blocks_change_nothing(monkeypatch):
    pictures = dissolve(small(1, 200), small(2, 170), 20) + small(3, 100)
    pictures = dissolve(dissolve(pictures, blank(400, size=SMALL), 20), small(4, 100), 20)
    at_once = detect(pictures)
    assert at_once == near(0, 180, 200, 350, 350, 430, 830, 910)
    monkeypatch.setattr(shots, "BLOCK_FRAMES", 90)
    assert detect(pictures) == at_once


def test_memory_is_flat(monkeypatch):
    monkeypatch.setattr(shots, "BLOCK_FRAMES", 200)
    (picture,) = small(1, 1)

    def peak(frames):
        detector = ShotDetector(FPS)
        tracemalloc.start()
        for index in range(frames):
            detector.push(index / FPS, picture.copy())
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(2400) < 1.1 * peak(800)


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("fixed.mp4", "libx264", {"x264-params": "keyint=16:scenecut=0:b-adapt=0"}),
        ("open.mkv", "libx264", {"x264-params": "keyint=16:scenecut=0:b-adapt=0:open-gop=1"}),
        ("long.mkv", "libx264", {"x264-params": "keyint=infinite:scenecut=0:b-adapt=0"}),
        ("broadcast.ts", "libx264", {"x264-params": "keyint=16:scenecut=0:b-adapt=0"}),
        ("hevc.mp4", "libx265", {"g": "16"}),
        ("vp9.webm", "libvpx-vp9", {"g": "16"}),
        ("mpeg2.mpg", "mpeg2video", {"g": "15", "bf": "2"}),
        ("intra.mov", "mjpeg", {}),
    ],
)
@pytest.mark.parametrize("hints", [True, False], ids=["hinted", "going back"])
def test_cuts_are_exact_whatever_the_gop(tmp_path, monkeypatch, film, name, codec, options, hints):
    monkeypatch.setenv("PROMOVID_CACHE", str(tmp_path))
    monkeypatch.setenv("PROMOVID_THREADS", "2")
    monkeypatch.setattr(skim, "PART_SECONDS", 1)
    if not hints:
        monkeypatch.setattr(skim, "SIZE_JUMP", 1e9)
    found = find_shots(write_video(tmp_path / name, film, codec=codec, options=options))
    assert edges(found.shots) == [0, *np.repeat(CUTS, 2), 130]


def test_less_is_decoded_than_the_whole_and_only_once(tmp_path, decoded):
    path = write_video(tmp_path / "one.mp4", scene(7, 200), options={"x264-params": "b-adapt=0"})
    found = find_shots(path)
    assert found.shots == (SourceShot(0, 8),)
    assert 0 < len(decoded) < 0.6 * 200
    decoded.clear()
    assert find_shots(path) == found
    assert not decoded


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
def test_the_number_of_cores_changes_nothing(tmp_path, monkeypatch, film, suffix):
    options = {"x264-params": "keyint=16:scenecut=0:open-gop=1"}
    path = write_video(tmp_path / f"open.{suffix}", film, options=options)
    monkeypatch.setattr(skim, "PART_SECONDS", 1)

    def read(threads):
        monkeypatch.setenv("PROMOVID_THREADS", threads)
        with Video(path, rough=True) as video:
            return [(time, rgb.tobytes()) for time, rgb in skim.Skim(video, SMALL).thumbnails()]

    assert read("1") == read("3")


def test_a_variable_frame_rate(tmp_path, film):
    ticks = np.cumsum([0, *np.random.default_rng(0).choice([1, 1, 2, 3], len(film) - 1)]).tolist()
    found = find_shots(write_video(tmp_path / "phone.mkv", film, ticks=ticks))
    assert edges(found.shots)[:-1] == [0, *np.repeat([ticks[cut] for cut in CUTS], 2)]


def test_recordings_joined_end_to_end(tmp_path):
    parts = [write_video(tmp_path / f"{seed}.ts", scene(seed, 40)) for seed in (1, 2)]
    (path := tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert edges(find_shots(path).shots) == [0, 40, 40, 80]


def test_damage_loses_no_cut_beyond_it(tmp_path, monkeypatch, film):
    monkeypatch.setattr(skim, "PART_SECONDS", 1)
    path = write_video(tmp_path / "damaged.ts", film, options={"g": "10"})
    data = bytearray(path.read_bytes())
    data[len(data) // 4 : len(data) // 4 + 2000] = bytes(2000)
    path.write_bytes(data)
    assert edges(find_shots(path).shots)[-5:] == [67, 67, 100, 100, 130]


def test_a_file_that_is_no_video_is_named(tmp_path):
    (path := tmp_path / "notes.mp4").write_text("not a video")
    with pytest.raises(InputError, match=r"notes\.mp4"):
        find_shots(path)


def test_awkward_videos(awkward):
    for path, answer in of_kind(awkward, "video"):
        found = find_shots(path)
        wanted = [0, *np.repeat(answer["cuts"], 2), found.duration]
        assert np.ravel(found.shots) == pytest.approx(wanted, abs=0.002), path.name
