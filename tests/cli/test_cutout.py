"""`promovid cutout`, on the sample dress."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import promovid as api
from tests.commands import promovid
from tests.conftest import ROOT

FRONT = ROOT / "sample_assets" / "dress" / "01_front.jpg"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("dress").mkdir()
    with Image.open(FRONT) as photo:
        photo.thumbnail((600, 600))
        photo.save("dress/a.jpg", quality=92)
    return Path("dress")


def written(result):
    return {item["source"]: item["cutout"] for item in result.json["items"]}


def used(folder):
    return {str(item.source) for item in api.score(folder).items}


def test_a_photo_on_its_side_gives_an_upright_png_of_its_own_pixels(folder):
    upright = Image.open("dress/a.jpg")
    exif = Image.Exif()
    exif[0x0112] = 6
    upright.transpose(Image.Transpose.ROTATE_90).save("side.png", exif=exif)
    (item,) = api.cutout("side.png", "out").items
    pixels = np.asarray(Image.open(item.cutout))
    solid = pixels[..., 3] == 255
    assert item.cutout == Path("out/side.png")
    assert pixels.shape == (upright.height, upright.width, 4)
    assert solid[upright.height // 2, upright.width // 2]
    assert not pixels[:, [0, -1], 3].any()
    assert np.array_equal(pixels[solid][:, :3], np.asarray(upright)[solid])


def test_names_never_collide_and_what_is_not_cut_out_says_why(folder):
    Path("dress/more").mkdir()
    Image.open("dress/a.jpg").save("dress/a.png")
    Image.open("dress/a.jpg").save("dress/more/a.jpg", quality=80)
    Image.new("RGB", (400, 400), "grey").save("dress/blank.jpg")
    Path("dress/clip.mp4").write_bytes(b"never read")
    result = promovid("cutout", folder, "-o", "out", "--json")
    assert written(result) == {
        "dress/a.jpg": "out/a-jpg.png",
        "dress/a.png": "out/a-png.png",
        "dress/more/a.jpg": "out/more/a.png",
        "dress/blank.jpg": None,
        "dress/clip.mp4": None,
    }
    assert len(list(Path("out").rglob("*.*"))) == 3
    assert all(item["why"] for item in result.json["items"])


def test_cutouts_inside_the_folder_do_not_feed_back_but_alone_they_are_photos(folder):
    assert promovid("cutout", folder, "-o", "dress/cut").code == 0
    again = promovid("cutout", folder, "-o", "dress/cut", "--force", "--json")
    assert written(again) == {"dress/a.jpg": "dress/cut/a.png", "dress/cut/a.png": None}
    assert used("dress") == {"dress/a.jpg"}
    assert used("dress/cut") == {"dress/cut/a.png"}
    (item,) = api.cutout("dress/cut", "twice").items
    assert np.array_equal(Image.open(item.cutout), Image.open("dress/cut/a.png"))


def test_nothing_is_replaced_unasked_and_an_input_never(folder):
    Path("out").mkdir()
    Path("out/a.png").write_text("mine")
    assert "already exists" in promovid("cutout", folder, "-o", "out").err
    assert Path("out/a.png").read_text() == "mine"
    Image.open("dress/a.jpg").save("dress/b.png")
    before = Path("dress/b.png").read_bytes()
    assert "is also an input" in promovid("cutout", folder, "-o", folder, "--force").err
    assert Path("dress/b.png").read_bytes() == before
    assert not Path("dress/a.png").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dress", "-o", "a.png"], "Give -o a folder"),
        (["skirt", "-o", "out"], "no such file or folder"),
        (["film.mp4", "-o", "out"], "only photos can be cut out"),
    ],
)
def test_wrong_usage_says_what_to_do(folder, arguments, message):
    shutil.copy(ROOT / "sample_assets" / "film.mp4", ".")
    result = promovid("cutout", *arguments)
    assert (result.code, message in result.err) == (2, True)
