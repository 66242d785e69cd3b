import pytest

from promovid.errors import InputError
from promovid.formats.preset import gather, kind_of_preset
from promovid.formats.settings import PromoSettings
from promovid.values import builtin_presets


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


def write(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.yaml").write_text(text, encoding="utf-8")


def test_own_settings_alone_give_the_same_settings_again(tmp_path):
    write(
        tmp_path,
        brand="extends: shoes\nsize: 720x1280\nexclude: a",
        promovid="preset: brand.yaml\ncta: b",
    )
    request = gather(tmp_path, "promo", {"aspect": "1:1", "exclude": "b"})
    written = request.own.model_dump(mode="json", exclude_unset=True, context=tmp_path)
    assert written == {"preset": "shoes", "aspect": "1:1", "cta": "b", "exclude": ["a", "b"]}
    write(tmp_path, promovid="title: not read")
    assert gather(tmp_path, "promo", {}, kept=request.own).settings == request.settings
    assert gather(tmp_path / "film.mp4", "trailer", {"preset": "default"}).own.given == {}


def test_kept_settings_beat_all_but_options_and_a_preset_file_among_them(tmp_path):
    write(tmp_path, brand="title: brand\ncta: brand", shop="title: shop\nprice: shop\npreset: food")
    kept = PromoSettings(preset="shoes", title="kept", cta="kept", motion=0.3, duration=90)

    def gathered(**options):
        return gather(tmp_path, "promo", options, shared=[tmp_path / "shop.yaml"], kept=kept)

    plain, home = gathered().settings, gathered(preset="home").settings
    assert (plain.title, plain.price, plain.shot_seconds) == ("kept", "shop", 1.2)
    assert (home.motion, home.shot_seconds) == (0.3, 2.5)
    branded = gathered(preset=str(tmp_path / "brand.yaml"), cta="option").settings
    assert (branded.title, branded.cta, branded.motion) == ("brand", "option", 0.3)
    assert gathered().options.duration is None


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("cta: a", None),
        ("extends: default", None),
        ("extends: shoes", "promo"),
        ("Kind: Trailer", "trailer"),
    ],
)
def test_a_preset_s_kind_is_what_its_lineage_states(tmp_path, text, kind):
    write(tmp_path, base=text, mine="extends: base.yaml")
    assert kind_of_preset("mine.yaml", tmp_path) == kind


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("trailer", {"price": "5"}, "^price: is a setting for promos only"),
        ("trailer", {"preset": "brand.yaml"}, "^brand.yaml: first: is a setting for promos only"),
        ("promo", {}, "promovid.yaml: cards: is a setting for trailers only"),
        ("trailer", {"kind": "promo"}, "kind: is promo, but this job is a trailer"),
    ],
)
def test_a_setting_of_the_other_job_is_an_error(tmp_path, monkeypatch, kind, options, message):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, brand="first: a.jpg", promovid="card: Soon")
    with pytest.raises(InputError, match=message):
        gather(tmp_path, kind, options)


def test_a_shared_file_gives_each_kind_what_fits_it(tmp_path):
    write(
        tmp_path, brand="price: '5'", shop="preset: brand.yaml\ncard: Soon\nexclude: [a.jpg, 3-4]"
    )
    promo, trailer = (
        gather(tmp_path / "a", kind, {}, shared=[tmp_path / "shop.yaml"]).own.given
        for kind in ("promo", "trailer")
    )
    assert promo == {"price": "5", "exclude": ("a.jpg", "3-4")}
    assert trailer == {"cards": ("Soon",), "exclude": ((3, 4),)}
