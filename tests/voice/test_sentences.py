import pytest

from promovid.voice.sentences import sentences


@pytest.mark.parametrize(
    "parts",
    [
        ["Only $59.90.", "No. 5 is back!", "Dr. Martens boots?"],
        ["A 16 oz. jar.", "A 16 oz. Mason jar.", "Holds 16 oz.", "Shop now."],
        ["new drop.", "two pockets, approx. ten colours, etc. and more.", "shop.example.com"],
        ["Go to example.com/?page=2 now.", "Really? 🔥"],
        ["Made in the U.S.A.", "Rich in vitamin C.", "Only 20 left.", "30% off."],
        ["Ab 3. Mai, z. B. Schuhe inkl. Versand.", "Neu."],
    ],
)
def test_sentences_end_where_a_reader_stops(parts):
    assert sentences(" ".join(parts)) == parts


def test_line_breaks_end_sentences_and_blank_lines_are_none():
    assert sentences("New\r\n\n Two pockets \n") == ["New", "Two pockets"]
    assert sentences("新しい。軽い。") == ["新しい。", "軽い。"]
    assert sentences(" ") == []
