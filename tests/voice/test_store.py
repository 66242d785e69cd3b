import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from huggingface_hub import constants

from promovid.cli import run
from promovid.errors import InputError, PromovidError
from promovid.voice import download, store
from promovid.voice.store import check_voice, prepare_voice
from tests import tiny_hub

NAME = "pt_PT-tugão-medium"
FILES = {"pt/tugao.onnx": b"graph" * 100, "pt/tugao.onnx.json": b"{}"}
LISTED = {
    path: {"size_bytes": len(content), "md5_digest": hashlib.md5(content).hexdigest()}
    for path, content in FILES.items()
}
CATALOGUE = json.dumps({NAME: {"files": LISTED}}).encode()


@pytest.fixture
def hub(monkeypatch, tmp_path):
    def serve(request):
        request.answer(200, {}, hub.files[request.path.partition(f"{store.REVISION}/")[2]])

    pinned = download.File("voices.json", len(CATALOGUE), hashlib.md5(CATALOGUE).hexdigest())
    monkeypatch.setattr(download, "CATALOGUE", pinned)
    monkeypatch.setattr(tiny_hub.Hub, "do_GET", serve)
    monkeypatch.setenv("PROMOVID_MODELS", str(tmp_path / "models"))
    with tiny_hub.as_the_hub(monkeypatch, tmp_path) as hub:
        hub.files = FILES | {"voices.json": CATALOGUE}
        yield hub


@pytest.mark.parametrize("name", ["kristin", "en_US-../a-low", "en_US-a-low\n", "en_US-a-best", ""])
def test_a_misshapen_name_is_refused(name):
    with pytest.raises(InputError, match="en_US-kristin-medium"):
        check_voice(name)


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(store, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r'pip install "\.\[voice\]"'):
        check_voice(NAME)


def test_a_voice_is_fetched_once_whatever_the_case_and_mended_after_damage(hub):
    with ThreadPoolExecutor() as pool:
        (graph, config), other = pool.map(prepare_voice, [NAME, NAME.upper()])
    assert other == [graph, config]
    assert hub.sent == sum(map(len, hub.files.values()))
    config.write_bytes(b"[]")
    assert prepare_voice(NAME)[1].read_bytes() == b"{}"


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("pt_PT-tugao-medium", f"Did you mean '{NAME}'"),
        ("pt_BR-tugão-x_low", f"Did you mean '{NAME}'"),
        ("pt_BR-nobody-low", f"Choose from: {NAME}"),
        ("xx_XX-nobody-low", "voices for: pt_PT"),
    ],
)
def test_an_unknown_voice_gets_advice(hub, name, advice):
    with pytest.raises(InputError, match=advice):
        prepare_voice(name)


def test_a_wrong_download_is_not_kept(hub):
    hub.files["pt/tugao.onnx"] = b"other" * 100
    with pytest.raises(PromovidError, match="wrong checksum"):
        prepare_voice(NAME)
    assert not list(store.folder().rglob("*.onnx"))


def test_offline_the_error_names_the_command(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(PromovidError, match=f"offline mode.*setup --voice {NAME}"):
        prepare_voice(NAME)


def test_setup_fetches_voices(hub, monkeypatch, capsys):
    monkeypatch.setattr("promovid.models.prepare_models", list)
    assert run(["setup", "--voice", NAME, "--voice", NAME.lower(), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["models"] == list(map(str, prepare_voice(NAME)))
