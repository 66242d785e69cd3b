import pytest

from promovid.errors import InputError
from promovid.formats.preset import builtin_presets, gather


def settings_of(folder, files, **options):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return gather(folder, "promo", options).settings


@pytest.mark.parametrize("name", builtin_presets())
def test_each_bundled_preset_loads_for_one_kind_only(tmp_path, name):
    loaded = []
    for kind in ("promo", "trailer"):
        try:
            loaded.append(gather(tmp_path, kind, {"preset": name}).settings.kind)
        except InputError as error:
            assert f"not a {kind}" in str(error)
    assert loaded in (["promo"], ["trailer"]) or name == "default"


def test_options_beat_the_folder_which_beats_the_preset(tmp_path):
    files = {
        "brand/shop.yaml": "extends: shoes\ntitle: a\ncta: a\nprice: a\nlogo: logo.png",
        "promovid.yaml": "preset: brand/shop.yaml\ntitle: b\ncta: b",
    }
    settings = settings_of(tmp_path, files, title="c")
    assert (settings.title, settings.cta, settings.price) == ("c", "b", "a")
    assert settings.logo == tmp_path / "brand" / "logo.png"
    assert settings.moves == gather(tmp_path / "none", "promo", {"preset": "shoes"}).settings.moves


def test_keys_and_the_file_s_name_may_be_spelt_freely(tmp_path):
    settings = settings_of(tmp_path, {"Promovid.YML": "Music Start: 2\ntext-color: red\nTITLE:"})
    assert (settings.music_start, settings.text_colour, settings.title) == (2, "#ff0000", None)


def test_an_aspect_replaces_an_earlier_size(tmp_path):
    settings = settings_of(tmp_path, {"promovid.yaml": "size: 720x1280"}, aspect="1:1")
    assert (settings.size, settings.aspect) == (None, ((1, 1),))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"promovid.yaml": "preset: clothng"}, "promovid.yaml: .* Did you mean 'clothing'"),
        ({"promovid.yaml": "color: red\ncolour: blue"}, "'colour' is given twice"),
        ({"promovid.yaml": "", "promovid.yml": ""}, "has both"),
        ({"promovid.yaml": "preset: a.yaml", "a.yaml": "extends: a.yaml"}, "leads back to it"),
        ({"promovid.yaml": "preset: teaser"}, "a preset for a trailer, not a promo"),
        ({"promovid.yaml.txt": "title: a"}, "promovid.yaml.txt: .* Rename it"),
    ],
)
def test_a_wrong_preset_is_explained(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        settings_of(tmp_path, files)
