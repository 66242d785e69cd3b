from promovid.voice.alignment import word_spans


def test_joined_split_changed_and_silent_words_find_their_phonemes():
    sentence = "fera wail, fifti nain nau."
    spans = word_spans(sentence, ["fo", "ei", "wail,", "", "fifti nain", "nau."])
    heard = [sentence[span.start : span.stop] for span in spans]
    assert heard[0] + heard[1] == "fera" and all(heard[:2])
    assert heard[2:] == ["wail", "", "fifti nain", "nau"]
