"""Product folders as people really keep them."""

import os
import shutil
from pathlib import Path

import av
import pytest
from PIL import Image

from promovid.formats.settings import PromoSettings
from promovid.jobs.product import list_product
from promovid.values import builtin_music
from tests.commands import promovid
from tests.generated_video import scene, write_video

SAMPLES = Path(__file__).parents[2] / "sample_assets"
FRONT, BACK = SAMPLES / "dress" / "01_front.jpg", SAMPLES / "dress" / "03_back.jpg"
SMALL = ("--size", "108x192", "--music", "none", "--duration", "3")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "dress").mkdir()
    shutil.copy(FRONT, tmp_path / "dress" / "front.jpg")
    return tmp_path / "dress"


def add_photo(path, level=0):
    path.parent.mkdir(exist_ok=True)
    Image.new("RGB", (32 + level, 32)).save(path, "JPEG")


def footage(folder, **settings):
    listing = list_product(folder, PromoSettings(**settings))
    return [path.relative_to(folder).as_posix() for path in listing.pictures]


def test_clutter_is_passed_over(folder):
    for name in (".DS_Store", "._front.jpg", "Thumbs.db", "spec.pdf", "notes.txt", "README"):
        (folder / name).write_bytes(b"\0\5\26\7 not a photo")
    for name in ("__MACOSX/a.jpg", ".trash/a.jpg", "@eaDir/a.jpg", "a.jpg.part", "a.jpg~"):
        add_photo(folder / name)
    os.mkfifo(folder / "pipe.jpg")
    assert footage(folder) == ["front.jpg"]


def test_subfolders_are_read_in_natural_order(folder):
    for level, name in enumerate(("more/10.JPG", "more/2.jpeg", "back.jpg")):
        add_photo(folder / name, level)
    assert footage(folder) == ["back.jpg", "front.jpg", "more/2.jpeg", "more/10.JPG"]


@pytest.mark.parametrize("name", ["image", "a.jpg_800x800", "dress v1.2"])
def test_a_photo_needs_no_extension(folder, name):
    add_photo(folder / name)
    assert name in footage(folder)


def test_exact_copies_count_once_unless_named(folder):
    shutil.copy(FRONT, folder / "front - Copy.jpg")
    shutil.copy(write_video(folder / "turn.mp4", scene(0, 5)), folder / "turn (1).mp4")
    assert footage(folder) == ["front.jpg", "turn.mp4"]
    assert "front - Copy.jpg" in footage(folder, first="front - Copy")


def test_a_live_photo_is_its_still(folder):
    write_video(folder / "front.MOV", scene(0, 50))
    write_video(folder / "turn.mov", scene(1, 50))
    write_video(folder / "turn.mp4", scene(2, 50))
    assert footage(folder) == ["front.jpg", "turn.mov", "turn.mp4"]


def test_a_logo_and_a_raw_twin_are_not_footage(folder):
    shutil.copy(SAMPLES / "logo.png", folder / "Shop Logo.png")
    add_photo(folder / "brand.jpg")
    (folder / "front.CR2").write_bytes(b"raw")
    assert footage(folder, logo=folder / "brand.jpg") == ["front.jpg"]


def test_links_are_followed_but_not_round_or_up(folder):
    add_photo(folder.parent / "shoot" / "a.jpg")
    add_photo(folder.parent / "other product" / "b.jpg", 1)
    for name, target in {"shoot": "../shoot", "self": ".", "shop": "..", "c.jpg": BACK}.items():
        (folder / name).symlink_to(target)
    assert footage(folder) == ["c.jpg", "front.jpg", "shoot/a.jpg"]


def test_a_video_file_with_only_sound_is_the_track(folder):
    with av.open(str(builtin_music()["calm"])) as ogg, av.open(folder / "song.webm", "w") as webm:
        stream = webm.add_stream_from_template(ogg.streams[0])
        packet = next(ogg.demux())
        packet.stream = stream
        webm.mux(packet)
    listing = list_product(folder, PromoSettings())
    assert [path.name for path in (*listing.pictures, *listing.tracks)] == [
        "front.jpg",
        "song.webm",
    ]


def test_one_photo_makes_a_video_that_is_never_footage(folder):
    assert promovid("render", folder, "-o", folder / "a.mp4", "--poster", *SMALL).code == 0
    with av.open(str(folder / "a.mp4")) as video:
        assert video.streams.video[0].frames == 90
    assert promovid("segment", folder / "a.mp4", "--sheet", folder / "sheet.png").code == 0
    (folder / "a.mp4").rename(folder / "renamed.mp4")
    assert footage(folder) == ["front.jpg"]


def test_a_name_that_is_not_utf8_survives_in_a_plan(folder):
    (folder / "front.jpg").rename(folder / os.fsdecode(b"caf\xe9.jpg"))
    assert promovid("plan", folder, "-o", folder / "a.json", *SMALL).code == 0
    assert promovid("render", folder / "a.json", "-o", folder).code == 0


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("empty.jpg", Path.touch),
        ("half.jpg", lambda path: path.write_bytes(BACK.read_bytes()[:9000])),
        ("page.mp4", lambda path: path.write_text("<html>Not found</html>")),
        ("gone.png", lambda path: path.symlink_to("nowhere")),
        ("only.dng", lambda path: path.write_bytes(b"raw")),
    ],
)
def test_an_unreadable_file_is_named_or_skipped(folder, name, make):
    make(folder / name)
    result = promovid("score", folder, *SMALL)
    assert result.code == 2
    assert f"{name}: " in result.err and "--skip-unreadable" in result.err
    result = promovid("score", folder, "--skip-unreadable", "--json", *SMALL)
    assert [Path(item["source"]).name for item in result.json["passed_over"]] == [name]
    assert f"note: skipped {folder / name}" in result.err


def test_a_folder_without_footage_says_what_it_holds(folder):
    (folder / "front.jpg").unlink()
    shutil.copy(SAMPLES / "logo.png", folder)
    result = promovid("render", folder, "-o", folder)
    assert result.code == 2
    assert "has no photos or clips (passed over: a logo)" in result.err


@pytest.mark.parametrize(
    "name",
    [
        "acme-logo-white.png",
        "AcmeLogo_2x.png",
        "acme wordmark RGB.png",
        "Logo Files/a.png",
        "acmelogo.png",
        "logo-no-background.png",
        "公司logo.png",
    ],
)
def test_a_logo_is_known_by_any_usual_name(folder, name):
    (folder / name).parent.mkdir(exist_ok=True)
    shutil.copy(SAMPLES / "logo.png", folder / name)
    assert footage(folder) == ["front.jpg"]
    assert name in footage(folder, include=[name])


def test_a_large_opaque_logo_is_known_by_its_flat_colours(folder):
    page, logo = Image.new("RGB", (2000, 1000), "white"), Image.open(SAMPLES / "logo.png")
    page.paste(logo, (200, 200), logo)
    page.save(folder / "acme-logo-for-print.jpg", quality=92)
    assert footage(folder) == ["front.jpg"]


@pytest.mark.parametrize(
    "name", ["t-shirt-with-logo.jpg", "logo-socks-1.jpg", "acme-logo-sweater.jpg", "catalogo.jpg"]
)
def test_a_product_with_a_logo_is_footage(folder, name):
    Image.open(BACK).resize((600, 800)).save(folder / name)
    assert name in footage(folder)


def test_excluding_a_file_never_promotes_its_copy(folder):
    for name in ("costs.jpg", "costs (1).jpg", "old/side.jpg"):
        add_photo(folder / name, "side" in name)
    shutil.copy(folder / "old/side.jpg", folder / "the side view.jpg")
    assert footage(folder, exclude=[str(folder / "costs.jpg"), "old"]) == [
        "front.jpg",
        "the side view.jpg",
    ]


@pytest.mark.parametrize(
    ("original", "edited"),
    [
        ("IMG_1.jpg", "IMG_1-edited.jpg"),
        ("IMG_1(1).HEIC", "IMG_1-edited(1).jpg"),
        ("IMG_1.jpg", "IMG_1-bearbeitet.jpg"),
        ("IMG_1.jpg", "IMG_1-modifie\u0301.jpg"),
        ("IMG_0412.JPG", "IMG_E0412.JPG"),
        ("DSC_7.jpg", "DSC_7-Edit-2.tif"),
    ],
)
def test_an_edited_photo_replaces_its_original(folder, original, edited):
    add_photo(folder / original)
    add_photo(folder / edited, 1)
    assert set(footage(folder)) == {"front.jpg", edited}
    assert original in footage(folder, first=original)
    assert footage(folder, exclude=[edited]) == ["front.jpg"]
    assert edited in footage(folder, exclude=[original])
