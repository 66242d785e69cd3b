import numpy as np
import pytest

from promovid.errors import InputError
from promovid.jobs.ratings_sheet import write_ratings_sheet
from promovid.training.ratings import read_ratings

RATED = [f"{n}.json,{n}" for n in range(8)]
CLICKED = [f"{n}.json,{100 + 20 * n},10000" for n in range(8)]


@pytest.fixture
def read(tmp_path):
    for n in range(9):
        (tmp_path / f"{n}.json").touch()

    def read(*lines):
        (tmp_path / "r.csv").write_text("\n".join(lines))
        return read_ratings(tmp_path / "r.csv")

    return read


def test_several_rows_are_several_raters(read):
    ratings = read("source,rating", *RATED, "./0.json,4", "8.json,")
    assert ratings.values.tolist() == [2, 1, 2, 3, 4, 5, 6, 7]
    assert ratings.weights[0] > 1.5 * ratings.weights[1]


def test_clicks_weigh_by_their_evidence(read):
    ratings = read("source,clicks,impressions", *CLICKED, "8.json,1,2", "0.json,0,0")
    assert np.exp(ratings.values[:8]) == pytest.approx(0.01 + 0.002 * np.arange(8), rel=0.01)
    assert ratings.weights[8] < ratings.weights[0] / 20


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["source,rating", *RATED[:7]], "too few rows: 7 .* line 8"),
        (["source,rating"], "too few rows: 0"),
        (["source,clicks,impressions", "0.json,,"], "too few rows: 0"),
        (["source,stars", *RATED], "line 2 has no column 'rating'"),
        (["source,clicks", *RATED], "no column 'impressions'"),
        (["source,rating", *RATED, "gone.mp4,3"], "line 10: .*gone.mp4: no such file"),
        (["source,rating", "https://example.com/a.mp4,3"], "line 2: .*URL"),
        (["source,rating", *RATED, "8.json,good"], "line 10: 'rating' should be a number"),
        (["source,rating", *(f"{n}.json,3" for n in range(8))], "same result"),
        (["source,clicks,impressions", *CLICKED, "8.json,9,2"], "line 10: .*swapped"),
        (["source,rating,clicks,impressions", "0.json,1", "1.json,,1,9"], "line 3: .*one kind"),
    ],
)
def test_a_bad_sheet_names_its_row(read, lines, message):
    with pytest.raises(InputError, match=message):
        read(*lines)


def test_a_new_sheet_can_be_filled_in_and_is_then_never_overwritten(tmp_path):
    plans, sheet = [tmp_path / f"=v{n}.json" for n in range(8)], tmp_path / "ratings.csv"
    for plan in plans:
        plan.touch()
    write_ratings_sheet(sheet, plans[:5])
    write_ratings_sheet(sheet, plans[3:])
    header, *rows = sheet.read_text(encoding="utf-8").splitlines()
    filled = [row.replace(",", f",{n}", 1) for n, row in enumerate(rows)]
    sheet.write_text("\n".join([header, *filled]), encoding="utf-8")
    write_ratings_sheet(sheet, plans[:1])
    ratings = read_ratings(sheet)
    assert (ratings.sources, ratings.values.tolist()) == (plans, list(range(8)))
