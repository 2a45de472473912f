import random

import numpy as np
import pytest

from workbench.engine.errors import ModelError
from workbench.engine.network.edits.table_draft import Sheet
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable
from workbench.gui.tables import blocks
from workbench.gui.tables.numbers import cell_text, exact_text, read_interval, read_mass
from workbench.gui.tables.pasting import Area, pasted

RAIN, WIND = Variable("Rain", ("true", "false")), Variable("Wind", ("0", "1"))
GRASS = Variable("Grass", ("wet", "damp", "dry"))
BLANK = Sheet.of(Table.vacuous(GRASS, [RAIN, WIND]))
FULL = [[0.1, 0, 0.5], [0.2, 0, 0.5], [0.3, 0, 0.5], [0.4, 0, 0.5]]


def paste(text, rows=(0,), columns=(0,), sheet=BLANK):
    return pasted(sheet, blocks.read_block(text), Area(rows, columns))[0]


@pytest.mark.parametrize(
    "text", ["0.25", "0,25", "25%", "25 %", "25\u00a0%", "1/4", " .25 ", "2.5E-01", "=1/4"]
)
def test_a_quarter_however_it_is_typed(text):
    assert read_mass(text) == 0.25


def test_no_digit_is_lost():
    assert (read_mass("7%"), read_mass("0.00015"), read_mass("1/3")) == (0.07, 0.00015, 1 / 3)
    for mass in np.random.default_rng(0).random(200) ** 40:
        assert read_mass(exact_text(mass)) == mass
    assert [cell_text(each) for each in (0.00015, 1e-30, 1 / 3, 1e-9 / 3)] == [
        "0.00015",
        "1e-30",
        "0.3333",
        "3.33e-10",
    ]


@pytest.mark.parametrize(
    "text", ["abc", "-0.1", "1/0", "nan", "1e999", "1e-999", "0.1.2", "1,000.5", "-"]
)
def test_what_is_not_a_mass_is_refused(text):
    with pytest.raises(ModelError):
        read_mass(text)


@pytest.mark.parametrize(
    "text",
    [
        "0.01..0.03",
        "1%-3%",
        "1-3%",
        "[0.01, 0.03]",
        "[0.01,0.03]",
        "0,01; 0,03",
        "1e-2-3e-2",
        "1% to 3%",
    ],
)
def test_an_interval_however_it_is_typed(text):
    assert read_interval(text) == (0.01, 0.03)


def test_a_number_is_not_an_interval():
    assert [read_interval(each) for each in ("1e-3", "0,25", "-0.5", "1/4", "0, 25")] == [None] * 5


@pytest.mark.parametrize(
    "text",
    [
        "0.1\t\t0.5\r\n0.2\t0\t0.5\r\n30%\t\t0,5\r\n0.4\t\t1/2\r\n",
        "0.1\t0\t0.5\t0.4\n0.2\t0\t0.5\t0.3\n0.3\t0\t0.5\t0.2\n0.4\t0\t0.5\t0.1",
        "dry\twet\n0.5\t0.1\n0.5\t0.2\n0.5\t0.3\n0.5\t0.4\n",
        "wet\t0.1\t0.2\t0.3\t0.4\ndry\t0.5\t0.5\t0.5\t0.5\n",
        "WIND\train\twet\tdry\n1\tTRUE\t.2\t.5\n\tFALSE\t.4\t.5\n \n"
        "0\tTRUE\t0.1\t0.5\n\tFALSE\t0.3\t0.5",
        "Rain\ttrue\t\tfalse\t\nWind\t0\t1\t0\t1\nwet\t.1\t.2\t.3\t.4\ndry\t.5\t.5\t.5\t.5\n",
        "\t\t\nwet\tdry\t\n0.1\t0.5\t\n0.2\t0.5\t\n0.3\t0.5\t\n0.4\t0.5\t\n\t\t\n",
        "0.1\t0\t0.5\n0.2\t0\t0.5\n0.3\t0\t0.5\n0.4\t0\t0.5\n\n",
    ],
)
def test_blocks_as_spreadsheets_copy_them(text):
    assert paste(text).masses.tolist() == FULL


def test_a_block_repeats_over_a_selection_that_it_divides():
    assert paste("0.1\n0.2", range(4), [1, 2]).masses[:, 1:].tolist() == [[0.1] * 2, [0.2] * 2] * 2


def test_a_heading_adds_its_set():
    assert dict(paste("wet|damp\n0.4").table.row(0).items()) == {0b011: 0.4, 0b111: 0.6}


def test_odd_names_go_out_as_text_and_come_back():
    parent, child = Variable("=A1", ("+x", 'q"\t')), Variable("C", ("@y", "unknown", "a,=b"))
    sheet = Sheet.of(Table.vacuous(child, [parent]))
    headings = [blocks.heading(child, mask) for mask in (*sheet.sets, child.whole)]
    numbers = [["0.1", "0.2", "0.3", "0.4"], ["0", "1", "0", "0"]]
    cells = list(blocks.with_headings(sheet.table, headings, numbers))
    assert not any(cell.startswith(("=", "+", "@")) for row in cells for cell in row)
    assert paste(blocks.block_text(cells), sheet=sheet).masses.tolist() == [
        [0.1, 0.2, 0.3],
        [0, 1, 0],
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no text"),
        ("0.1\t0.2\n0.3\tx", "row 2, column 2, 'x': this is not a number"),
        ("0\n" * 5, "5 × 1 cells do not fit"),
        ("0.1\t0\t0.5\t0.9", "gives unknown 0.9, but the row leaves 0.4"),
        ("wet\tdyr\n0.1\t0.2", "heading 'dyr'"),
        ("wet\twet\n0.1\t0.2", "repeated"),
        ("Rain\twet\ntrue\t0.1", "but not Wind"),
        ("Rain\tWind\twet\nmaybe\t0\t0.1", "no row for Rain=maybe"),
        ("Rain\tWind\twet\ntrue\t0\t0.1\ntrue\t0\t0.2", "this row twice"),
        ("wet\n" + "0\n" * 5, "5 rows do not fit"),
    ],
)
def test_a_block_that_is_unclear_is_refused(text, message):
    with pytest.raises(ModelError, match=message):
        paste(text)


def test_mutated_blocks_are_pasted_or_refused():
    rng, pasted = random.Random(3), 0
    for _ in range(600):
        text = list("Rain\tWind\twet|dry\tunknown\ntrue\t0\t25%\t0.75\nfalse\t1\t1/4\t\n")
        for _ in range(rng.randint(1, 4)):
            text[rng.randrange(len(text))] = rng.choice(
                ["", "\t", "\n", '"', "\0", "9", "*", "e", "["]
            )
        try:
            pasted += paste("".join(text)).masses.any()
        except ModelError as error:
            assert error.where and error.what
    assert pasted > 10


def test_a_count_with_a_thousands_comma_is_not_taken_for_a_decimal():
    with pytest.raises(ModelError, match=r"column 2, '1,234': this could be 1234 or 1\.234"):
        paste("567\t1,234")
    assert paste("1,000\t0,125\t1,25").masses[0].tolist() == [1, 0.125, 1.25]


def test_a_paste_into_unknown_alone_is_refused_even_if_it_is_near():
    with pytest.raises(ModelError, match="whatever the other columns leave"):
        paste("0.999", columns=(3,))


def test_digits_that_calc_does_not_display_are_pasted():
    cells = blocks.read_block("TRUE\t1.0\t0.33\t0.33\n01/04/27\t\t0.00%\t1,234\n")
    markup = """<table><tr>
        <td sdval="1" sdnum="1033;0;BOOLEAN">TRUE</td><td sdval="1">1.0</td>
        <td align="left">0.33</td><td sdval="0.333333333333333"><b>0.33</b></td></tr><tr>
        <td sdval="46391" sdnum="1033;0;MM/DD/YY">01/04/27</td><td align="left"><br></td>
        <td align="right" sdval="0.00003" sdnum="1033;0;0.00%">0.00%</td>
        <td sdval="1234" sdnum="1033;0;#,##0">1,234</td></tr></table>"""
    assert blocks.unrounded(cells, markup) == [
        ("TRUE", "1.0", "0.33", "0.333333333333333"),
        ("01/04/27", "", "0.00003", "1234"),
    ]
    assert blocks.unrounded(cells[:1], markup) == cells[:1]
