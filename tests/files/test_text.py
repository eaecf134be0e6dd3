import io
import zipfile
from unicodedata import normalize

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from racer.files.errors import InputError
from racer.files.text import decode_text, read_text

CHARACTERS = st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")


@settings(max_examples=300)
@given(st.text(CHARACTERS), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.sampled_from([1, 1, 500]))
@example("", "utf-8-sig", 1)
@example("", "utf-16", 1)
@example("+/v8 é", "utf-8", 1)
@example("# coding: cp1252\nÃ©°±", "utf-8", 1)
@example("\x1b\x01\x02§", "utf-8", 1)
def test_any_unicode_is_read_as_it_was_written(text, encoding, times):
    assert decode_text((text * times).encode(encoding)) == normalize("NFC", text * times)


@settings(max_examples=300)
@given(st.binary(max_size=12))
def test_any_bytes_are_utf_8_if_they_can_be_and_else_windows_1252(raw):
    raw, expected = b"a" + raw.replace(b"\r", b"").replace(b"\0", b""), None
    for encoding in ("cp1252", "utf-8"):
        if "\ufffd" not in raw.decode(encoding, "replace"):
            expected = normalize("NFC", raw.decode(encoding))
    assert decode_text(raw) == expected


def test_a_file_that_is_not_unicode_is_reported_once(tmp_path, capsys):
    (tmp_path / "old").write_bytes("Nürburg".encode("cp1252"))
    (tmp_path / "new").write_bytes("Nürburg".encode())
    assert {read_text(tmp_path / name) for name in ("old", "new", "old")} == {"Nürburg"}
    (warning,) = capsys.readouterr().err.splitlines()
    assert "old: it is not Unicode" in warning


def test_a_zip_is_called_a_zip(tmp_path):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    (tmp_path / "a.csv").write_bytes(packed.getvalue())
    with pytest.raises(InputError, match="this is a zip") as error:
        read_text(tmp_path / "a.csv")
    assert "UTF-8" not in str(error.value)
