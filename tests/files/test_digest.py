import os

from promovid.files import digest


def test_an_edit_between_the_samples_of_a_large_file_changes_its_key(tmp_path, monkeypatch):
    for name, value in {"WHOLE_FILE_BYTES": 100, "SAMPLED_BLOCKS": 2, "BLOCK_BYTES": 10}.items():
        monkeypatch.setattr(digest, name, value)
    path = tmp_path / "film"
    path.write_bytes(bytes(1000))
    os.utime(path, (0, 0))
    before = digest.file_digest(path), digest.file_key(path)
    path.write_bytes(bytes(500) + b"x" + bytes(499))
    assert digest.file_digest(path) == before[0] and digest.file_key(path) != before[1]
