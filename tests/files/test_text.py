import pytest

from promovid.errors import InputError
from promovid.files.documents import read_json
from promovid.files.table import read_table
from promovid.files.text import read_bytes, read_text
from promovid.formats.settings import Settings


def saved(folder, data):
    (folder / "a").write_bytes(data)
    return folder / "a"


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_decides(tmp_path, codec):
    assert read_text(saved(tmp_path, "\ufeffCafé\r\n".encode(codec))) == "Café\n"


@pytest.mark.parametrize(
    ("name", "codec", "text"),
    [
        *((name, "cp1252", "5 € café") for name in ("CP1252", "Windows-1252", "latin-1", "latin1")),
        *((name, "cp932", "①表示") for name in ("shift-jis", "sjis", "cp932")),
        ("gbk", "gbk", "水壶"),
        ("mac-roman", "mac-roman", "café"),
        ("cp850", "cp850", "café"),
        ("utf-8-sig", "utf-8", "café"),
        ("utf-16-be", "utf-16-be", "café"),
    ],
)
def test_an_encoding_goes_by_the_names_that_people_use(tmp_path, name, codec, text):
    encoding = Settings(encoding=name).encoding
    assert read_text(saved(tmp_path, text.encode(codec)), encoding=encoding) == text


@pytest.mark.parametrize("name", ["ansi-ish", "base64", ""])
def test_other_names_are_refused(name):
    with pytest.raises(ValueError, match="is not an encoding"):
        Settings(encoding=name)


@pytest.mark.parametrize("text", ["a: b", "a: é"])
@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
def test_wide_text_that_no_mark_explains_is_named(tmp_path, codec, text):
    with pytest.raises(InputError, match="UTF-32, or UTF-16 without a byte-order mark"):
        read_text(saved(tmp_path, text.encode(codec)))


def test_a_stray_nul_and_padding_are_dropped(tmp_path):
    assert read_text(saved(tmp_path, b"a\0\nb\n\0\0\0")) == "a\nb\n"


def test_a_named_encoding_is_strict(tmp_path):
    with pytest.raises(InputError, match="line 2 is not WINDOWS-1252"):
        read_text(saved(tmp_path, b"a\r\x81"), encoding="windows-1252")


def test_the_option_and_excel_are_offered_only_where_they_help(tmp_path):
    path = saved(tmp_path, "source\ncafé".encode("cp1252"))
    with pytest.raises(InputError, match=r'line 2 is not UTF-8.*"CSV UTF-8".*--encoding'):
        read_table(path, required=["source"], encoding=None)
    with pytest.raises(InputError, match=r"line 2 is not UTF-8 text\. Save it as UTF-8\.$"):
        read_json(path)


def test_a_file_in_a_locked_folder_is_not_called_missing(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch, pytest.raises(InputError, match="Permission denied"):
        patch.setattr("os.stat", refuse)  # root, who may run the tests, is locked out of nothing
        read_bytes(tmp_path / "words.txt")
