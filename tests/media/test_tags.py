"""Tags that are not UTF-8, as old taggers and rippers write them."""

import av
import pytest

from promovid.media.video import Video
from tests.commands import promovid
from tests.media.test_video import write

LATIN_1 = b"Caf\xe9 Noir".decode(errors="surrogateescape")


def tagged(path, text):
    def prepare(stream):
        stream.container.metadata.update(title=text, timecode=text, artist="Zoë")
        for each in stream.container.streams:
            each.metadata.update(title=text, language=text)

    return write(path, tracks=[("aac", 48_000, "mono")], prepare=prepare)


@pytest.mark.parametrize(("text", "read"), [("Café Noir", "Café Noir"), (LATIN_1, None)])
def test_only_a_tag_that_can_be_read_counts(tmp_path, text, read):
    with av.open(path := tagged(tmp_path / "a.mkv", text)) as container:
        assert container.metadata["title"] == text
    with Video(path) as video:
        assert (video.tags.get("title"), video.timecode) == (read, read)
        assert video.tags["artist"] == "Zoë"


def test_a_language_that_cannot_be_read_is_unknown(tmp_path):
    result = promovid("trailer", tagged(tmp_path / "a.mkv", LATIN_1), "--audio-track", "deu")
    assert result.code == 2 and "one of: 0 (und)." in result.err
