import json
import tomllib
from pathlib import Path

import numpy as np
import pytest

from promovid.analysis import cache
from promovid.analysis.picture import perception
from promovid.analysis.picture.perception import ModelFeatures, dino_features, perceive, squash
from promovid.media.stills import read_still


@pytest.fixture(scope="module")
def reference():
    """Made by scripts/make_reference_outputs.py: a dress, a sunset and credits."""
    with np.load(Path(__file__).parents[2] / "data" / "reference_outputs.npz") as stored:
        return dict(stored)


@pytest.fixture(scope="module")
def seen(reference):
    return perceive(list(reference["pictures"]))


def cosine(a, b):
    a, b = np.asarray(a, float), np.asarray(b, float)
    return (a * b).sum(axis=-1) / np.linalg.norm(a, axis=-1) / np.linalg.norm(b, axis=-1)


def test_both_models_match_the_reference_implementation(reference, seen):
    dinos = [one.dino for one in seen]
    diagonals = [one.patches[range(16), range(16)] for one in dinos]
    assert cosine([one.meaning for one in seen], reference["meaning"]).min() > 0.975
    assert cosine([one.embedding for one in dinos], reference["embedding"]).min() > 0.98
    assert cosine(diagonals, reference["diagonal_patches"]).mean(axis=1).min() > 0.97
    assert cosine([one.attention.ravel() for one in dinos], reference["attention"]).min() > 0.95


def test_vectors_are_unit_and_attention_sums_to_one(seen):
    for vectors in (seen[0].meaning, seen[0].dino.embedding, seen[0].dino.patches):
        np.testing.assert_allclose(np.linalg.norm(vectors.astype(float), axis=-1), 1, atol=1e-3)
    assert seen[0].dino.attention.sum() == pytest.approx(1)


def test_a_result_does_not_depend_on_its_batch(reference, seen):
    (alone,) = perceive([reference["pictures"][2]])
    np.testing.assert_array_equal(alone.meaning, seen[2].meaning)
    np.testing.assert_array_equal(
        dino_features([reference["pictures"][1]])[0].patches, seen[1].dino.patches
    )
    assert perceive([]) == []


def test_survives_the_cache(seen):
    cache.store(("perception",), seen[0])
    loaded = cache.load(ModelFeatures, ("perception",))
    np.testing.assert_array_equal(loaded.dino.patches, seen[0].dino.patches)
    assert loaded.aesthetics == seen[0].aesthetics


def test_only_the_credits_are_text(seen):
    assert [one.text > 0.5 for one in seen] == [False, False, True]


@pytest.mark.parametrize("shape", [(1, 1), (3, 4000), (900, 100), (224, 224)])
def test_squashes_any_shape(shape):
    square = squash(np.full((*shape, 3), (10, 120, 250), np.uint8)[:, ::-1])
    assert square.shape == (224, 224, 3)
    assert (square == (10, 120, 250)).all()


def test_squashing_keeps_the_ends():
    picture = np.zeros((100, 1000, 3), np.uint8)
    picture[:, :50] = 255
    assert squash(picture)[:, :10].min() == 255


def test_prompt_vectors_were_made_from_the_present_prompts():
    prompts = tomllib.loads(perception.PROMPT_VECTORS.with_suffix(".toml").read_text("utf-8"))
    with np.load(perception.PROMPT_VECTORS) as stored:
        assert json.loads(stored["source"].item()) == prompts


def test_tells_kinds_of_listing_photo_apart(shared_media):
    names = ["supplement/31afd5f5", "supplement/844a1cce", "jacket/wj04-red_main"]
    paths = [shared_media / f"products/{name}.jpg" for name in [*names, "jacket/wj04-white_alt1"]]
    panel, bottle, model, collar = perceive([read_still(path).rgb for path in paths])
    assert panel.text > 0.5 > bottle.text
    assert model.person > 0.5 > bottle.person
    assert model.character > 0.5 > bottle.character
    assert collar.detail > 0.5 > model.detail
