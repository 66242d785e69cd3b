from collections import Counter

import pytest

from promovid import InputError, run_batch
from promovid.batch.catalogue import read_catalogue, shard_of
from promovid.batch.sources import Sources


@pytest.fixture
def shop(tmp_path):
    photos = ["a/1.jpg", "b/1.jpg", "photos/sku1_1.jpg", "photos/sku1_2.jpg", "photos/sku10_1.jpg"]
    for name in [*photos, "films/x.mp4", "films/y.mkv", "films/notes.txt", "brand.yaml"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


def read(shop, text, **options):
    (shop / "c.csv").write_text(text)
    return read_catalogue(shop / "c.csv", Sources(shop, shop / "out", lambda path: False), options)


def test_a_row_wins_over_options_and_its_paths_start_at_the_sheet(shop):
    text = (
        "Source;Title;Points;Logo;Aspect;Captions;Preset;#sku\n"
        "a;A;x, y|z;l.png;1:1|4:5;1.jpg=Front;brand.yaml;7\nb\n"
    )
    a, b = (e.options for e in read(shop, text, title="All", size="64x64", preset="shoes"))
    assert (a["title"], a["points"], a["logo"]) == ("A", ("x, y", "z"), shop / "l.png")
    assert (a["aspect"], a.get("size"), a["captions"]) == (
        ((1, 1), (4, 5)),
        None,
        {"1.jpg": "Front"},
    )
    assert a["preset"] == shop / "brand.yaml"
    assert b == {"title": "All", "size": (64, 64), "preset": "shoes"}


@pytest.mark.parametrize(
    ("row", "names", "only"),
    [
        ("photos/sku1_*.jpg,", ["sku1"], ["sku1_1.jpg", "sku1_2.jpg"]),
        ("photos/sku10_1.jpg|photos/sku1_2.jpg,two", ["two"], ["sku10_1.jpg", "sku1_2.jpg"]),
        ("[ab],", ["a", "b"], []),
        ("films/*,", ["x-trailer", "y-trailer"], []),
        ("**/*.m??,sale", ["sale-x-trailer", "sale-y-trailer"], []),
        ("films\\x.mp4,cut.mp4", ["cut"], []),
    ],
)
def test_photos_are_one_product_and_folders_or_films_a_job_each(shop, row, names, only):
    entries = read(shop, f"source,name\n{row}\n")
    assert [(entry.name, entry.fault) for entry in entries] == [(name, None) for name in names]
    assert [path.name for path in entries[0].only] == only


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source,duraton\na,5\n", "Did you mean 'duration'"),
        ("folder\na\n", "no column 'source'"),
        ("source\n", "nothing to render"),
        ("source,name\na,Dress\nb,dress\n", "lines 2 and 3 are both named 'dress'"),
        ("source\na\n./a/\n", "both named 'a'"),
    ],
)
def test_a_fault_of_the_sheet_stops_all_before_any_work(shop, text, message):
    (shop / "c.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        run_batch(shop / "c.csv", shop / "out")
    assert not (shop / "out").exists()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        *(
            (f"a,{name},", "plain file name")
            for name in ("../x", "/x", "..\\x", "C:x", ".promovid")
        ),
        (f"a,{'é' * 101},", "longer than"),
        ("a,,soon", "not a time"),
        ("missing,,", "no such file"),
        ("z*,,", "matches no"),
        (",x,", "'source' is empty"),
    ],
)
def test_a_bad_row_fails_alone(shop, row, message):
    bad, good = read(shop, f"source,name,duration\n{row}\nb,,5\n")
    assert message in bad.fault
    assert good.fault is None


def test_a_folder_is_its_subfolders_and_films_without_the_output(shop):
    (shop / "out").mkdir()
    (shop / "z.mov").touch()
    batch = run_batch(shop, shop / "out", dry_run=True)
    assert [result.name for result in batch.results] == ["a", "b", "films", "photos", "z-trailer"]
    assert not list((shop / "out").iterdir())


def test_shards_are_even_and_cover_each_job_once(shop):
    counts = Counter(shard_of(f"sku{number}", 8) for number in range(4000))
    assert sorted(counts) == list(range(1, 9))
    assert min(counts.values()) > 400
    parts = [run_batch(shop, shop / "out", dry_run=True, shard=f"{k}/3") for k in (1, 2, 3)]
    assert sorted(r.name for part in parts for r in part.results) == ["a", "b", "films", "photos"]


@pytest.mark.parametrize(
    "option",
    [
        {"shard": "0/2"},
        {"shard": "3/2"},
        {"jobs": 0},
        {"timeout": 0},
        {"scheduler": ""},
        {"fps": 0},
    ],
)
def test_a_bad_option_stops_all(shop, option):
    with pytest.raises(InputError, match=next(iter(option))):
        run_batch(shop, shop / "out", **option)


def test_each_option_goes_to_the_jobs_that_it_fits(shop):
    (shop / "b/film.mp4").touch()
    (shop / "b/promovid.yaml").write_text("kind: trailer")
    (shop / "cut.yaml").write_text("source: films/x.mp4\nshots: [{start: 1}]")
    options = {"cta": "Go", "price": "5", "cards": "Soon", "exclude": ["1.jpg", "3-4"]}
    entries = read(shop, "source\na\nfilms/x.mp4\nb\ncut.yaml\n", **options)
    promo, *trailers = (entry.options for entry in entries)
    assert promo == {"cta": "Go", "price": "5", "exclude": ("1.jpg",)}
    assert trailers == [{"cta": "Go", "cards": ("Soon",), "exclude": ("3-4",)}] * 3
    entries = read(shop, "source\na\nfilms/x.mp4\n", preset="shoes")
    assert [entry.options for entry in entries] == [{"preset": "shoes"}, {}]


def test_among_promos_an_exclude_is_a_name_whatever_it_looks_like(shop):
    assert read(shop, "source\na\n", exclude="2023-2024")[0].options == {"exclude": ("2023-2024",)}


@pytest.mark.parametrize(
    ("source", "options", "shared", "message"),
    [
        ("a", {"spoiler_guard": 0.2}, "", "--spoiler-guard: is for trailers, but the jobs are all"),
        ("a", {"preset": "teaser"}, "", "--preset: is for trailers"),
        ("films/*", {"price": "5"}, "", "--price: is for promos"),
        ("films/*", {}, "price: 5", "promovid.yaml: price: is for promos"),
    ],
)
def test_a_setting_that_fits_no_job_stops_all(shop, source, options, shared, message):
    (shop / "promovid.yaml").write_text(shared)
    with pytest.raises(InputError, match=message):
        read(shop, f"source\n{source}\n", **options)


def test_a_cell_of_the_other_job_fails_its_row(shop):
    (shop / "c.csv").write_text("source,price,card\nfilms/x.mp4,5,\na,,Soon\n")
    film, product = run_batch(shop / "c.csv", shop / "out", dry_run=True).results
    assert (film.line, film.cause) == (2, "price: is a setting for promos only. Leave it out.")
    assert (product.line, product.cause.startswith("cards: is a setting for trailers")) == (3, True)


def test_a_start_is_for_every_row_s_track_unless_it_came_with_one(shop):
    sheet = "source,music\na,own.mp3\n"
    assert read(shop, sheet, music_start=0)[0].options["music_start"] == 0
    assert "music_start" not in read(shop, sheet, music_start=0, music="all.mp3")[0].options


def test_only_a_cell_that_says_yaml_stands_for_storyboards(shop):
    for name in ("films/cut.yaml", "films/promovid.yaml"):
        (shop / name).touch()
    assert [e.name for e in read(shop, "source\nfilms/*.yaml\n")] == ["cut"]
    assert [e.name for e in read(shop, "source\nfilms/*\n")] == ["x-trailer", "y-trailer"]
