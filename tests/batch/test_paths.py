"""Catalogues as people have them: their paths, their encodings and the settings around them."""

import sys
import unicodedata
from pathlib import Path, PureWindowsPath

import pytest

from promovid import load_plan
from promovid.batch.catalogue import read_catalogue
from promovid.batch.sources import Sources
from promovid.batch.state import State
from tests.commands import promovid
from tests.tiny_product import SAMPLES, TINY, words, write_product

pytestmark = pytest.mark.usefixtures("batch_in_process")
CAFE_ON_A_MAC = unicodedata.normalize("NFD", "Café")


@pytest.fixture(autouse=True)
def _desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def entries(cell, files):
    for name in files:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()
    Path("c.csv").write_text(f"source\n{cell}\n", encoding="utf-8")
    return read_catalogue(Path("c.csv"), Sources(Path.cwd(), Path("out"), lambda _: False), {})


@pytest.mark.parametrize(
    ("cell", "files"),
    [
        ("photos/sku1_*.jpg", ["photos/SKU1_3.JPG", "photos/sku1_1.jpg", "photos/sku1_2.JPG"]),
        ("Photos\\sku1_?.jpg", ["photos/sku1_1.jpg"]),
        ("Lamp [new]/*.jpg", ["Lamp [new]/1.jpg"]),
        ("lamp [2] *.jpg", ["Lamp [2] a.jpg"]),
        ("Café/*", [f"{CAFE_ON_A_MAC}/1.jpg"]),
        ("café_*", [f"{CAFE_ON_A_MAC}_1.jpg"]),
        ("a/1.jpg|A/2.jpg", ["a/1.jpg", "a/2.JPG"]),
        ("**/lamp*.jpg", ["a/b/lamp.jpg"]),
    ],
)
def test_a_pattern_finds_every_photo_as_a_file_manager_would(cell, files):
    (entry,) = entries(cell, [*files, "a/#recycle/lamp.jpg"])
    assert entry.fault is None
    assert [path.relative_to(Path.cwd()).as_posix() for path in entry.only] == files


@pytest.mark.parametrize("cell", ["Café", "CAFÉ", "café/", ".\\Café"])
def test_a_folder_is_found_in_any_case_and_unicode_form(cell):
    (entry,) = entries(cell, [f"{CAFE_ON_A_MAC}/1.jpg"])
    assert (entry.fault, entry.source.name) == (None, CAFE_ON_A_MAC)


def test_a_name_that_two_folders_nearly_have_is_not_guessed():
    (entry,) = entries("LAMP", ["lamp/1.jpg", "Lamp/1.jpg"])
    assert "no such file or folder" in entry.fault


def test_systems_own_folders_are_no_products():
    for name in ("lamp", "#recycle/old", "@Recycle/old", "#snapshot", "lost+found", "RECYCLER"):
        write_product(Path("share", name), 0)
    assert promovid("batch", "share", "-o", "out", "--dry-run").out.endswith("\n1 pending\n")


@pytest.mark.parametrize("name", ["Recycled", "RECYCLED", "Recycler", "recycler"])
def test_a_product_whose_name_is_near_a_bin_s_is_rendered(name):
    for folder in ("lamp", name):
        write_product(Path("share", folder), 0)
    assert promovid("batch", "share", "-o", "out", "--dry-run").out.endswith("\n2 pending\n")


def test_a_sheet_s_encoding_is_not_that_of_the_products():
    write_product(Path("lamp"), 0, 3, settings="title: Lampe à poser")
    Path("c.csv").write_text("source;price\r\nlamp;49,90 €\r\n", encoding="cp1252")
    result = promovid("batch", "c.csv", "-o", "out")
    assert result.code == 2
    assert "--encoding" in result.err and "CSV UTF-8" in result.err
    options = ("--encoding", "windows-1252", "--variants", "2", *TINY)
    assert promovid("batch", "c.csv", "-o", "out", *options).code == 0
    assert words(load_plan("out/lamp-v1.json")) == {"Lampe à poser", "49,90 €"}


@pytest.mark.parametrize(
    ("header", "shop"),
    [
        ("Handle,Title,Variant Price,Image Src", "Shopify"),
        ("ID,Type,SKU,Name,Regular price,Images", "WooCommerce"),
        ("id\ttitle\timage link\tprice", "Google Merchant"),
    ],
)
def test_a_shop_s_export_is_named(header, shop):
    Path("c.csv").write_text(f"{header}\nlamp\n")
    result = promovid("batch", "c.csv", "-o", "out")
    assert result.code == 2
    assert shop in result.err and "promovid import" in result.err


@pytest.mark.parametrize("catalogue", ["shop", "shop/c.csv"])
def test_the_settings_above_a_job_lie_under_its_own(catalogue):
    write_product(Path("shop/lamp"), 0, 3, settings="title: Lamp")
    Path("shop/c.csv").write_text("source\nlamp\n")
    for cta in ("Buy", "Order"):
        Path("shop/promovid.yaml").write_text(f"title: Shop\ncta: {cta}\nvariants: 2")
        assert promovid("batch", catalogue, "-o", "out", *TINY).code == 0
        assert Path("out/lamp-v1.json").exists()
        assert words(load_plan("out/lamp-v1.json")) == {"Lamp", cta}


def test_the_settings_of_a_shop_s_promos_are_not_its_films():
    write_product(Path("shop/lamp"), 0)
    Path("shop/film.mp4").symlink_to(SAMPLES / "film.mp4")
    Path("shop/promovid.yaml").write_text("preset: clothing\nexclude: [internal]")
    assert promovid("batch", "shop", "-o", "out", "--dry-run").out.endswith("\n2 pending\n")


def test_a_storyboard_is_rendered_again_when_it_or_its_look_changes():
    write_product(Path("lamp"), 0, 3)
    Path("look.yaml").write_text("extends: plain\n")
    Path("a.yaml").write_text(
        "version: 1\nsource: lamp\nlook: look.yaml\nshots: [{source: lamp/1.jpg, text: Tall}]\n"
    )
    Path("c.csv").write_text("source\na.yaml\n")

    def causes():
        jobs = promovid("batch", "c.csv", "-o", "out", "--json", *TINY).json["jobs"]
        return [(job["outputs"], job["cause"]) for job in jobs]

    assert causes() + causes() == [(["a.mp4"], "new"), (["a.mp4"], None)]
    for path in (Path("a.yaml"), Path("look.yaml")):
        path.write_text(f"{path.read_text()}# edited\n")
        assert causes() == [(["a.mp4"], f"{path} changed")]


def test_a_folder_s_kind_comes_through_extends():
    write_product(Path("shop/film"), settings="preset: ../../mine.yaml")
    Path("mine.yaml").write_text("extends: teaser")
    assert "For a trailer, keep one film" in promovid("batch", "shop", "-o", "o", "--dry-run").out


@pytest.mark.parametrize("name", ['12" pan', "What?", "Lamp: blue", "AUX", "com1.old", "Ltd."])
def test_windows_refuses_its_forbidden_names_before_any_work(monkeypatch, name):
    write_product(Path("lamp"), 0)
    Path("c.csv").write_text('source,name\nlamp,"{}"\n'.format(name.replace('"', '""')))
    command = ("batch", "c.csv", "-o", "out", "--dry-run")
    assert promovid(*command).code == 0
    monkeypatch.setattr(sys, "platform", "win32")
    assert "Windows does not allow" in promovid(*command).out


def test_the_state_is_relative_to_a_catalogue_on_windows():
    state = State(Path("out"), PureWindowsPath(r"C:\Users\a\shop"))
    assert state.portable(PureWindowsPath(r"C:\Users\a\shop\lamp\1.jpg")) == "lamp/1.jpg"
