from promovid.voice.letters import plain


def spell_out(words: list[str], locale: str) -> list[str]:
    return [plain(word) for word in words]
