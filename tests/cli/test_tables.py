"""Tables line up, and fit the output without losing text."""

from contextlib import redirect_stdout
from io import StringIO

from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from racer.cli import tables
from racer.cli.tables import print_table


def test_columns_line_up_whatever_the_width_of_their_characters(capsys):
    print_table(("Car", ">Time"), [("漢字", 1.5), ("a\x1bb", 12.25)], "Results")
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "Results"
    assert len({cell_len(line) for line in lines[1:]}) == 1
    assert lines[2].endswith("  1.5") and "\x1b" not in lines[3]


def test_the_widest_column_wraps_between_words(capsys, monkeypatch):
    monkeypatch.setattr(tables, "PIPED_WIDTH", 20)
    print_table(("id", "description"), [("wrc", "An active centre differential")])
    assert capsys.readouterr().out.splitlines() == [
        "id   description",
        "wrc  An active",
        "     centre",
        "     differential",
    ]


@given(st.lists(st.tuples(*[st.text("ab 漢", max_size=200)] * 3), max_size=3))
def test_a_table_fits_the_output_and_loses_no_text(rows):
    with redirect_stdout(StringIO()) as output:
        print_table(("x", ">y", "z"), rows)
    text = output.getvalue()
    assert max(map(cell_len, text.splitlines())) <= tables.PIPED_WIDTH
    for letter in "ab漢":
        assert text.count(letter) == sum(cell.count(letter) for row in rows for cell in row)
