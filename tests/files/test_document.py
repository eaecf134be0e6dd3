import os
import tomllib

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from racer.files.errors import InputError
from racer.files.text import saving
from racer.files.toml_document import TomlDocument
from racer.files.toml_lines import line_of

TEXT = 'format = 1\nname = "Forêt"\n'
TRICKY = '''a = "# [not] a comment"  # [b]
text = """
x = 1
"""
[t."u.v"]
list = [
    [1, 2.5],  # one
    { k = 1979-05-27 07:32:00, m.n = 2 },
]
[[rows]]
x = 1
[[rows]]
[rows.inner]
x = 2
'''


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    path = tmp_path / os.fsdecode("été.toml".encode())
    path.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert TomlDocument.read(path).data == {"name": "Forêt"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name = 1", "must start with 'format = 1'"),
        ("format = 2", "line 1: format: format 2 is from a newer Difflock"),
        ("format = true", "expected 1, not true"),
        ("format = nan", "expected 1, not nan"),
        ("format = 1\n\nx = 1,5", "line 3: not valid TOML (write decimals with a point"),
        ("format = 1\nx = “a”", "straight quotes"),
        ("format = 1\nx = " + "[" * 30 + "]" * 30, "nested deeper"),
        ("format = 1\nx = " + "[" * 5000, "nested deeper"),
        ("\0\0\0", "not text"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_text_is_refused(tmp_path, text, words):
    path = tmp_path / "bad.toml"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InputError) as error:
        TomlDocument.read(path)
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("path", "line"),
    [
        (("a",), 1),
        (("x",), None),
        (("t", "u.v", "list", 0, 1), 7),
        (("t", "u.v", "list", 1, "m", "n"), 8),
        (("t", "u.v", "missing"), 5),
        (("rows", 0, "x"), 11),
        (("rows", 1, "inner", "x"), 14),
    ],
)
def test_a_key_is_found_on_its_line(path, line):
    assert tomllib.loads(TRICKY)
    assert line_of(TRICKY, path) == line


values = st.recursive(
    st.one_of(st.text(max_size=8), st.floats(), st.booleans()),
    lambda inner: st.one_of(
        st.lists(inner, max_size=3), st.dictionaries(st.text(max_size=4), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(values)
def test_no_value_hides_the_key_after_it(value):
    text = tomli_w.dumps({"before": value}, multiline_strings=True) + "[last]\n"
    assert line_of(text, ("last",)) == text.count("\n")


def test_a_failed_save_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "kept.toml"
    path.write_text("old")
    with pytest.raises(InputError, match="No space left"), saving(path) as draft:
        draft.write_text("half of the n")
        raise OSError(28, "No space left on device")
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_a_message_cannot_command_the_terminal():
    assert "\x1b" not in str(InputError("bad \x1b[2J", key="\x1b]0;x"))
