import json

import pytest

from promovid.errors import InputError
from promovid.formats.settings import PromoSettings
from promovid.jobs.models import load_curve
from promovid.planning.curve_model import CurveModel
from promovid.planning.model_card import ModelCard
from promovid.planning.wundt import PRIOR
from promovid.training.model_file import load_model, save_model
from promovid.training.shipped import load_attention


def test_a_model_survives_saving_and_says_when_it_showed_no_gain(tmp_path, caplog):
    card = ModelCard(data="[\n1,\n2]", rows=8, groups=8, unit="rating", held_out=(), gain=False)
    model = CurveModel(curve=PRIOR.model_copy(update={"weights": (1, 0, 0)}), card=card)
    save_model(model, tmp_path / "m.json")
    assert load_model(CurveModel, tmp_path / "m.json") == model
    assert load_curve(PromoSettings(curve=tmp_path / "m.json")) == model.curve
    assert "did not beat" in caplog.text


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ([], "is no attention model"),
        ({"kind": "curve"}, "is no attention model"),
        ({"kind": "attention", "version": 2}, "version 2"),
        ({"kind": "attention", "gamma": 1}, "either 'regression' or 'nearest'"),
    ],
)
def test_a_wrong_file_is_refused(tmp_path, document, message):
    (tmp_path / "m.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=message):
        load_attention(tmp_path / "m.json")
