import pytest

from racer.files.csv_table import parse_csv
from racer.files.errors import InputError
from racer.files.text import read_text


def read(tmp_path, text):
    path = tmp_path / "sheet.csv"
    path.write_bytes(text.encode())
    table = parse_csv(read_text(path), path)
    columns = table.numeric_columns()
    return [table.header[c] for c in columns if table.header], [row for _, row in table.numbers(columns)]


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n0.5,1\n-2,3.25\n",
        "\ufeffA, B\r\n0.5, 1\r\n-2, 3.25",
        "a;b\n0,5;1\n-2;3,25\n",
        "a\tb\n0,5\t1\n−2\t3,25\n",
        'a,b\n"0,5","1"\n"-2","3,25"\n',
        "My runs, 2026\n\na,b\n\n0.5,1\n,\n-2,3.25\n",
        "sep=;\na;b;;\n0.5;1;;\n-2;3.25;;\n",
        "# a,b\n0.5,1\n# a note\n-2,3.25\n",
        "a,,b,remarks\n[-],,[m],\n0.5,,1,checked\n-2,,3.25,\n",
        ",a,b\n,0.5,1\n,-2,3.25\n",
    ],
)
def test_respellings_read_the_same(tmp_path, text):
    assert read(tmp_path, text) == (["a", "b"], [[0.5, 1], [-2, 3.25]])


def test_one_column_of_decimal_commas(tmp_path):
    assert read(tmp_path, "throttle\n0,5\n1\n0,25\n")[1] == [[0.5], [1], [0.25]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,b\n1,2\n3,x\n", "line 3: b: expected a plain number"),
        ("a,b\n1,x\n3,4\n", "line 2: b: expected a plain number"),
        ("a,b\nx,1\n3,4\n", "line 2: a: expected a plain number"),
        ("a,b\n1,nan\n2,3\n", "line 2"),
        ("a,b\n1,2\n3,1_000\n", "line 3: b: expected a plain number"),
        ("a,b\n1,2\n3,1e999\n", "line 3: b: expected a plain number"),
        ("a,b\n1,2\n#DIV/0!,3\n", "line 3: a"),
        ("a,b\n1,2\n3\n", "line 3: b: expected a plain number"),
        ("a,b\n1,2\n3,4,5\n", "line 3: expected 2 values, found 3"),
        ('a,b\n"1,250",2\n', "could mean 1250 or 1.250"),
        ("a;b\n1;2\n1.250,5;2\n", "line 3: a: expected a plain number such as 1250.5, not '1.250,5'; leave"),
        ("a;b\n1.250;2,5\n", "line 2: a: '1.250' has a point where other numbers have a decimal comma"),
        ("a,b\n", "no row of numbers"),
    ],
)
def test_doubt_is_refused(tmp_path, text, words):
    with pytest.raises(InputError) as error:
        read(tmp_path, text)
    assert words in str(error.value)


@pytest.mark.parametrize("header", ["", "rpm;nm;kw\n"])
def test_a_column_with_thousands_marks_is_refused_and_never_skipped(tmp_path, header):
    with pytest.raises(InputError, match="leave thousands marks out"):
        read(tmp_path, header + "1 000;150;36\n3 000;400;126\n")
